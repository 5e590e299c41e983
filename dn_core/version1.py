"""Reads format version 1, and gives the same brain in today's form.

That was one safetensors file, with a journal beside it while it was taught. Its lessons shared
their neurons, and each of the latest ten had a patch that led back to the state before it.
"""

import hashlib
import json
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import safe_open

from . import log
from .genome import MAX_CAPACITY
from .log import Notes
from .neurons import SUMMED
from .table import Arrays, Table, prefixed, under

logger = logging.getLogger(__name__)

CONTEXT = ("z/", "firing/", "last/", "trace/")


def journal_of(path: Path) -> Path:
    return Path(f"{path.resolve()}.journal")


def read(path: Path) -> tuple[Notes, Arrays]:
    """The notes, genome included, and the patch from a newborn."""
    with safe_open(path, framework="numpy") as file:
        header = file.metadata() or {}
        if (header.get("format"), header.get("version")) != ("toddle-brain", "1"):
            raise ValueError("it is a safetensors file of another kind or version")
        arrays: Arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
    checksum = hashlib.sha256(header["about"].encode())
    for name, array in sorted(arrays.items()):
        checksum.update(f"{name}{array.dtype.str}{array.shape}".encode())
        checksum.update(array.data)
    if checksum.hexdigest() != header["checksum"]:
        raise ValueError("its checksum does not match")

    about = json.loads(header["about"])
    old = _Old(about["notes"], arrays)
    if (journal := journal_of(path)).is_file():
        for event, patch in _journal(journal, about["notes"].get("checkpoint")):
            old.relive(event, patch)
    elif old.lessons and old.lessons[-1]["age"] == old.age:
        logger.warning(
            "%s was copied while it was being taught, and lacks its journal. Lessons from %s on "
            "are in that file. If you have it, put it at %s.",
            *(path, old.lessons[-1]["time"], journal),
        )
    return old.new_notes() | {"genome": about["genome"]}, old.new_patch()


def _journal(path: Path, checkpoint: str | None) -> Iterator[tuple[Notes, Arrays]]:
    with path.open("rb") as file:
        reached = False
        for event, patch, _ in log.entries(file, 0, path.stat().st_size):
            if event["event"] == "checkpoint":
                reached |= event["name"] == checkpoint
            elif reached:
                yield event, safetensors.numpy.load(patch)


class _Old:
    """A version 1 brain as plain tables."""

    def __init__(self, notes: Notes, arrays: Arrays) -> None:
        self._notes = dict(notes)
        self.lessons: list[Notes] = notes["lessons"] if "checkpoint" in notes else []
        self.age, self._context = 0, Arrays()
        self._tables: dict[str, Table] = {}
        # For each lesson that can be undone, by table: its rows then, and those that it changed.
        self._ways_back: list[dict[str, tuple[int, dict[int, Arrays]]]] = []
        self._apply(under("network/", arrays))
        for n in range(notes.get("undoable", 0)):
            parts = _by_table(under(f"attached/undo/{n}/", arrays))
            self._ways_back.append({name: (count, _rows(it)) for name, count, it in parts})

    def relive(self, event: Notes, patch: Arrays) -> None:
        notes = self._notes
        if event["event"] == "learned":
            notes["names"] = event["names"]
            self._apply(patch)
        elif event["event"] == "config":
            notes["config"] = event["config"]
        elif event["event"] == "lesson":
            counts = {name: table.count for name, table in self._tables.items()}
            neurons = {name[2:-1]: n for name, n in counts.items() if name.startswith("y/")}
            names = {zone: len(names) for zone, names in notes["names"].items()}
            self.lessons.append(event | {"age": self.age, "neurons": neurons, "names": names})
            self._ways_back.append({name: (count, {}) for name, count in counts.items()})
        elif event["event"] == "undo":
            lesson, way_back = self.lessons.pop(), self._ways_back.pop()
            for name, table in self._tables.items():
                count, rows = way_back.get(name, (0, {}))
                table.resize(count)
                for row, columns in rows.items():
                    for column, values in columns.items():
                        table[column][row] = values
            self.age, self._context = lesson["age"], {}
            notes["names"] = {z: notes["names"][z][:n] for z, n in lesson["names"].items()}

    def new_notes(self) -> Notes:
        gone = {"checkpoint", "undoable", "lessons"} if "checkpoint" in self._notes else set()
        notes = {key: value for key, value in self._notes.items() if key not in gone}
        for number, lesson in enumerate(self.lessons, 1):
            notes[f"lesson/{number}"] = {
                "time": lesson["time"],
                "source": lesson["source"],
                "names": self._names(number),
            }
        return notes

    def new_patch(self) -> Arrays:
        ages = [0, *(lesson["age"] for lesson in self.lessons), self.age]
        count = len(ages) - 1
        lessons = {"steps": np.diff(ages), "forgotten": np.zeros(count), "shared": np.ones(count)}
        patch = self._context | prefixed("lessons/", _whole(lessons))
        first = len(self.lessons) - len(self._ways_back) + 1
        for name, table in self._tables.items():
            if not table.count:
                continue
            patch |= prefixed(name, _whole(table.columns | {"lesson": self._owners(name)}))
            changes = [
                (number, row, columns)
                for number, way_back in enumerate(self._ways_back, first)
                for row, columns in way_back.get(name, (0, {}))[1].items()
            ]
            for column in table.columns if changes else ():
                whose = {"lesson": [it[0] for it in changes], "neuron": [it[1] for it in changes]}
                was = np.array([it[2][column] for it in changes], None if column != SUMMED else "d")
                replaced = {key: np.array(it) for key, it in whose.items()} | {"was": was}
                patch |= prefixed(f"{name}replaced/{column}/", _whole(replaced))
        return patch

    def _owners(self, name: str) -> np.ndarray:
        """Neurons are numbered by birth, and each lesson noted how many there were before it."""
        rows = np.arange(self._tables[name].count)
        if not name.startswith("y/"):
            return 0 * rows
        starts = [lesson["neurons"].get(name[2:-1], 0) for lesson in self.lessons]
        return np.searchsorted(starts, rows, "right")

    def _names(self, number: int) -> dict[str, list[str]]:
        """By zone, the names that a lesson brought in, or that its neurons vote for."""
        found = {}
        for zone, names in self._notes["names"].items():
            counts = [*(lesson["names"].get(zone, 0) for lesson in self.lessons), len(names)]
            used = np.zeros(len(names), bool)
            used[counts[number - 1] : counts[number]] = True
            for area, table in self._tables.items():
                if f"links/{zone}" in table.columns:
                    links = table[f"links/{zone}"][self._owners(area) == number]
                    used |= links.any(axis=0)[2 if zone == "word" else 0 :][: len(names)]
            if used.any():
                found[zone] = [name for name, it in zip(names, used, strict=True) if it]
        return found

    def _apply(self, patch: Arrays) -> None:
        self.age = int(patch["age"])
        self._context = {key: it for key, it in patch.items() if key.startswith(CONTEXT)}
        for name, count, part in _by_table(patch):
            rows = part.pop("rows")
            layout = {column: (it.dtype, it.shape[1:]) for column, it in part.items()}
            if name not in self._tables or not self._tables[name].count:
                self._tables[name] = Table({**layout}, MAX_CAPACITY)
            table = self._tables[name]
            then, originals = self._ways_back[-1].get(name, (0, {})) if self._ways_back else (0, {})
            for row in rows[rows < then].tolist():
                originals.setdefault(row, {it: table[it][row].copy() for it in part})
            table.resize(count)
            for column, values in part.items():
                table[column][rows] = values


def _by_table(patch: Arrays) -> Iterator[tuple[str, int, Arrays]]:
    for key in patch:
        if key.startswith(("y/", "habit/")) and key.split("/")[2:] == ["count"]:
            part = under(name := key.removesuffix("count"), patch)
            yield name, int(part.pop("count")), part


def _rows(part: Arrays) -> dict[int, Arrays]:
    rows = part.pop("rows").tolist()
    return {row: {name: it[n] for name, it in part.items()} for n, row in enumerate(rows)}


def _whole(columns: Arrays) -> Arrays:
    count = len(next(iter(columns.values())))
    return {"count": np.array(count), "rows": np.arange(count), **columns}
