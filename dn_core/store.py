"""Saves and loads a network. docs/formats.md describes the file."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO, NamedTuple

import psutil
import safetensors.numpy
from safetensors import SafetensorError

from . import log, version1
from .files import replacing
from .genome import Area, Genome, GenomeError, Zone
from .log import Notes
from .network import Network
from .rules import Rules
from .table import Arrays

WITH_INDEX = 1.35  # memory for each byte of neurons


class BrainError(ValueError):
    """A brain cannot be opened or used as asked. Its file is as it was."""


class Stored(NamedTuple):
    network: Network
    notes: Notes  # the caller's own, such as the settings of its senses
    end: int  # where the file's next entry goes, or 0 if it is of an earlier version


def save(network: Network, path: str | Path, notes: Notes | None = None) -> None:
    """Write the network, context included. Rules of your own are code, so they are only named."""
    with replacing(Path(path)) as draft:
        end = log.append(draft, 0, about(network) | (notes or {}), {}, sync=False)
        for piece in network.pieces():
            end = log.append(draft, end, {}, piece, sync=False)


def about(network: Network) -> Notes:
    """The notes that it takes to build the network again."""
    own = {"own_rules": sorted(network.rules)} if network.rules else {}
    return {"genome": asdict(network.genome), **own}


def load(path: str | Path, rules: Mapping[str, Rules] | None = None) -> Stored:
    """Read what `save` wrote. The file holds only arrays and JSON, so no code runs."""

    def newborn(notes: Notes) -> Network:
        if lacking := {*notes.get("own_rules", ())} - {*(rules or {})}:
            raise BrainError(
                f"{path}: area {lacking.pop()!r} has rules of its own. Give them to `load`"
            )
        return Network(genome_in(notes), rules=rules)

    return read(Path(path), newborn)


def genome_in(notes: Notes) -> Genome:
    genes = notes["genome"]
    zones = {name: Zone(**zone) for name, zone in genes["z"].items()}
    return Genome(genes["x"], zones, {name: Area(**area) for name, area in genes["y"].items()})


def read(path: Path, newborn: Callable[[Notes], Network]) -> Stored:
    """`load`, into the network that `newborn` builds from the file's notes."""
    if not path.is_file():
        raise BrainError(f"{path}: there is no brain here. Check the path; teaching creates one")
    try:
        with path.open("rb") as file:
            notes, patches, end = _contents(path, file)
            (network := newborn(notes)).apply(patches)
            del notes["genome"]
    except BrainError:
        raise
    except GenomeError as error:
        raise BrainError(f"{path}: {error}") from error
    except MemoryError as error:
        raise BrainError(
            f"{path}: it needs about {WITH_INDEX * path.stat().st_size / 1e9:.1f} GB of "
            f"memory, and this machine has {psutil.virtual_memory().total / 1e9:.1f} GB. "
            "On a larger one, forget some lessons and purge them"
        ) from error
    except (SafetensorError, LookupError, TypeError, ValueError) as error:
        raise BrainError(
            f"{path}: not a Toddle brain, or a damaged one ({error}). "
            "Restore it from a copy, or give another path"
        ) from error
    return Stored(network, notes, end)


def _contents(path: Path, file: BinaryIO) -> tuple[Notes, Iterable[Arrays], int]:
    """The notes come first, from a pass of their own, since any entry may add to the genome."""
    if (head := log.read_head(file)) is None:
        notes, patch = version1.read(path)
        return notes, [patch], 0
    if head.version > log.VERSION:
        raise BrainError(
            f"{path}: from a newer Toddle (format version {head.version}; "
            f"this one reads up to {log.VERSION}). Upgrade Toddle to open it"
        )
    notes, end = Notes(), log.START
    for entry in log.entries(file, end, os.fstat(file.fileno()).st_size):
        notes |= entry.notes
        end = entry.end
    if end < head.whole:
        raise ValueError(f"only {end:,} of its {head.whole:,} bytes are whole")
    return (
        notes,
        (safetensors.numpy.load(it.patch) for it in log.entries(file, log.START, end)),
        end,
    )
