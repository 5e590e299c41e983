"""Samples from an `.npz` of any network. Sparse activations are never held whole in memory."""

import math
import zipfile
import zlib
from pathlib import Path

import numpy as np
from scipy import sparse

from ....sensors.senses import SourceError
from .samples import Array, Matrix, Samples

CHUNK = 2**22  # values
MAX_VALUES, MAX_KEPT = 2 * 10**10, 5 * 10**8  # in an array, and of those, not zero
SPARSE_BELOW = 0.15


def read(path: Path, target: str) -> Samples:
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name.removesuffix(".npy") for name in archive.namelist()]
            for needed in ("activations", target, "episode"):
                if needed not in names:
                    raise SourceError(
                        f"{path}: it has no array {needed!r}, only {', '.join(names) or 'none'}. "
                        "Save activations, target and episode, or name another target with --target"
                    )
            wide = {
                it: _matrix(archive, it)
                for it in ("activations", "inputs", "untrained")
                if it in names
            }
            narrow = {
                it: _narrow(archive, it) for it in (target, "episode", "position") if it in names
            }
    except SourceError:
        raise
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, KeyError) as error:
        raise SourceError(
            f"{path}: not a recording or a whole .npz ({error}). Save it with numpy.savez"
        ) from error
    if narrow["episode"].shape[1] != 1:
        raise SourceError(f"{path}: episode has several columns. Give one number for each sample")
    position = narrow.get("position")
    on_a_map = position is not None and position.shape[1] == 2 and position.dtype.kind in "fiu"
    return Samples(
        target=narrow[target],
        episode=narrow["episode"][:, 0],
        position=position if on_a_map else None,
        scored=None,
        **wide,
    )


def _narrow(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(f"{name}.npy") as file:
        shape, _, kind = _header(file)
    if (
        kind.kind not in "biufUS"
        or not 1 <= len(shape) <= 2
        or not 0 < math.prod(shape[1:]) <= 8
        or shape[0] > 10**8
    ):
        raise SourceError(
            f"{archive.filename}: {name} is {kind} of shape {shape}. "
            "Give plain numbers, or text through .astype(str), with one row a sample. "
            "Join episodes end to end"
        )
    with archive.open(f"{name}.npy") as file:
        return np.lib.format.read_array(file).reshape(shape[0], math.prod(shape[1:]))


def _matrix(archive: zipfile.ZipFile, name: str) -> Matrix:
    with archive.open(f"{name}.npy") as file:
        shape, by_column, kind = _header(file)
        if kind.kind not in "biuf" or not shape or not 0 < math.prod(shape) <= MAX_VALUES:
            raise SourceError(
                f"{archive.filename}: {name} is {kind} of shape {shape}. "
                f"Give from 1 to {MAX_VALUES:,} plain numbers, one row a sample"
            )
        lines, length = (shape[0], math.prod(shape[1:]))[:: -1 if by_column else 1]
        pieces: list[Matrix] = []
        at_once, kept = max(CHUNK // length, 1), 0
        for start in range(0, lines, at_once):
            count = min(at_once, lines - start)
            piece = np.frombuffer(file.read(count * length * kind.itemsize), kind).reshape(
                count, length
            )
            used = np.flatnonzero(piece != 0)
            if (kept := kept + len(used)) > MAX_KEPT:
                raise SourceError(
                    f"{archive.filename}: {name} has over {MAX_KEPT:,} values "
                    "that are not 0. Give fewer"
                )
            if len(used) < SPARSE_BELOW * piece.size:
                values = piece.ravel()[used].astype(np.float32)
                pieces.append(sparse.csr_array((values, np.divmod(used, length)), piece.shape))
            else:
                pieces.append(piece.astype(np.float32))
    if kept < SPARSE_BELOW * lines * length:
        thin = sparse.vstack([sparse.csr_array(piece) for piece in pieces], "csr")
        return thin.T.tocsr() if by_column else thin
    whole = np.vstack([piece.toarray() if sparse.issparse(piece) else piece for piece in pieces])
    return whole.T if by_column else whole


def _header(file: object) -> tuple[tuple[int, ...], bool, np.dtype]:
    npy = np.lib.format
    first = npy.read_magic(file) == (1, 0)  # type: ignore[arg-type]
    return (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(file)  # type: ignore[arg-type]
