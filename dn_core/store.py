"""A network on disk: one safetensors file, checked by a hash and replaced atomically."""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from .genome import Area, Genome, GenomeError, Zone
from .network import Network, under
from .rules import Rules
from .table import Arrays

FORMAT, VERSION = "toddle-brain", 1


class BrainError(ValueError):
    """A brain cannot be opened or used as asked. Its file is as it was."""


class Stored(NamedTuple):
    network: Network
    notes: dict[str, Any]  # the caller's own, such as the settings of its senses
    attachments: Arrays


def save(network: Network, path: str | Path, notes: dict[str, Any] | None = None) -> None:
    """Write the network, context included. Rules of your own are code, so they are only named."""
    own = {"own_rules": sorted(network.rules)} if network.rules else {}
    write(Path(path), network.genome, network.whole(), (notes or {}) | own, {})


def write(
    path: Path, genome: Genome, whole: Arrays, notes: dict[str, Any], attachments: Arrays
) -> None:
    """Whenever the process dies, `path` holds either all of the old file or all of the new."""
    arrays = {f"network/{name}": array for name, array in whole.items()}
    arrays |= {f"attached/{name}": array for name, array in attachments.items()}
    about = json.dumps({"genome": asdict(genome), "notes": notes}, default=np.generic.item)
    checksum = _checksum(about, arrays)
    header = {"format": FORMAT, "version": str(VERSION), "about": about, "checksum": checksum}
    with replacing(path) as draft:
        try:
            safetensors.numpy.save_file(arrays, draft, header)
        except SafetensorError as error:
            raise OSError(errno.EIO, str(error), str(path)) from error


@contextmanager
def replacing(path: Path, like: Path | None = None) -> Iterator[Path]:
    """Lends the path of a draft, which takes the file's place once it is whole.

    It gets the permissions of `like`, or of the file. Drafts have a folder of their own, so
    that whatever a crash leaves there is swept away by the next.
    """
    path = path.resolve()
    drafts, like = path.with_name(f"{path.name}.saving"), like or path
    drafts.mkdir(0o700, exist_ok=True)
    try:
        (draft := drafts / "draft").touch()
        mode = (like if like.exists() else draft).stat().st_mode
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.chmod(mode)
        draft.replace(path)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
    if os.name == "posix":  # the rename lasts through a power cut once its folder is synced
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def load(path: str | Path, rules: Mapping[str, Rules] | None = None) -> Stored:
    """Read what `save` wrote. The file holds only arrays and JSON, so no code runs."""
    if not Path(path).is_file():
        raise BrainError(f"{path}: there is no brain here. Check the path; teaching creates one")
    try:
        with safe_open(path, framework="numpy") as file:
            header = file.metadata() or {}
            _check_format(path, header)
            arrays: Arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
        if _checksum(header["about"], arrays) != header["checksum"]:
            raise ValueError("its checksum does not match")
        about = json.loads(header["about"])
        genes = about["genome"]
        zones = {name: Zone(**zone) for name, zone in genes["z"].items()}
        areas = {name: Area(**area) for name, area in genes["y"].items()}
        if lacking := {*about["notes"].get("own_rules", ())} - {*(rules or {})}:
            raise BrainError(
                f"{path}: area {lacking.pop()!r} has rules of its own. Give them to `load`"
            )
        network = Network(Genome(genes["x"], zones, areas), rules=rules)
        network.apply(under("network/", arrays))
    except BrainError:
        raise
    except GenomeError as error:
        raise BrainError(f"{path}: {error}") from error
    except (SafetensorError, LookupError, TypeError, ValueError) as error:
        raise BrainError(
            f"{path}: not a Toddle brain, or a damaged one ({error}). "
            "Restore it from a copy, or give another path"
        ) from error
    return Stored(network, about["notes"], under("attached/", arrays))


def _check_format(path: str | Path, header: dict[str, str]) -> None:
    if header.get("format") != FORMAT:
        raise BrainError(f"{path}: a safetensors file, but not a Toddle brain. Give another path")
    if int(header["version"]) > VERSION:
        raise BrainError(
            f"{path}: from a newer Toddle (format version {header['version']}; "
            f"this one reads up to {VERSION}). Upgrade Toddle to open it"
        )


def _checksum(about: str, arrays: Arrays) -> str:
    digest = hashlib.sha256(about.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype.str}{array.shape}".encode())
        digest.update(array.data)
    return digest.hexdigest()
