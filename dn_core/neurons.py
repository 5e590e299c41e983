"""What an area has learned, and which lesson owns each part of it."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from .genome import MAX_CAPACITY
from .patches import Tracked
from .rules import Ids
from .table import Arrays, Layout

SUMMED = "values"  # the one column in which lessons add up. In the rest the latest stands


class Neurons(Tracked):
    """Each row belongs to the `lesson` that bore it, so a lesson's rows lie together.

    When a lesson changes an older row, `replaced` keeps what was there, in a table for each
    column. Exchanging the two takes the change out, and exchanging them again puts it back.
    """

    def __init__(self, layout: Layout, capacity: int) -> None:
        super().__init__(layout | {"lesson": (np.int32, ())}, capacity)
        whose: Layout = {"lesson": (np.int32, ()), "neuron": (np.int64, ())}
        self.replaced = {
            name: Tracked(
                whose | {"was": (np.float64 if name == SUMMED else kind, shape)}, MAX_CAPACITY
            )
            for name, (kind, shape) in layout.items()
        }
        self.lesson = self.first = 0  # the one that is learning, and its first row
        self._kept: dict[str, set[int]] = {}  # by column: the older rows that it has changed
        self._asked: int | None = None

    def enter(self, lesson: int) -> None:
        """Learn for this lesson, or for a later one that has already been here."""
        if lesson == self._asked:
            return
        tables = [self, *self.replaced.values()]
        self.lesson = max([lesson, *(int(it["lesson"][-1]) for it in tables if it.count)])
        self._asked, self.first = lesson, int(self["lesson"].searchsorted(self.lesson))
        self._kept = {
            name: set(table["neuron"][table["lesson"] == self.lesson].tolist())
            for name, table in self.replaced.items()
        }

    def bear(self) -> None:
        self.resize(self.count + 1)
        self["lesson"][-1] = self.lesson

    def touch(self, rows: Ids, *columns: str) -> None:
        super().touch(rows, *columns)
        if not self.first or not (older := {row for row in rows.tolist() if row < self.first}):
            return
        for name in columns or self.replaced:
            if new := sorted(older - self._kept[name]):
                table = self.replaced[name]
                table.resize((start := table.count) + len(new))
                table["lesson"][start:], table["neuron"][start:] = self.lesson, new
                table["was"][start:] = self[name][new]
                table.touch(np.arange(start, table.count))
                self._kept[name].update(new)

    def switch(self, lesson: int, forgotten: Collection[int], *, out: bool) -> Ids:
        """Take a lesson's changes to older rows out, or put them back. Returns those rows.

        Later lessons' changes lie on top, so they are lifted first and laid down again after.
        """
        changed = [np.zeros(0, np.int64)]
        for name, table in self.replaced.items():
            later = {it for it in np.unique(table["lesson"]).tolist() if it > lesson}
            layers = sorted(later.difference(forgotten))
            for number in reversed([lesson] * out + layers):
                changed.append(self._exchange(name, number, out=True))
            for number in [lesson] * (not out) + layers:
                changed.append(self._exchange(name, number, out=False))
        return np.unique(np.concatenate(changed))

    def retract(self) -> None:
        """Give up what the present lesson has changed in older rows."""
        for name, table in self.replaced.items():
            self._exchange(name, self.lesson, out=True)
            table.resize(int(table["lesson"].searchsorted(self.lesson)))
            table.touch(np.array([table.count]))  # so that the next patch has its new count
        self._asked = None

    def living(self, forgotten: Collection[int]) -> NDArray[np.bool_]:
        return ~np.isin(self["lesson"], list(forgotten))

    def purge(self, forgotten: Collection[int]) -> None:
        """Drop forgotten lessons' rows, and all that refers to them."""
        living = self.living(forgotten)
        for table in self.replaced.values():
            kept = living[table["neuron"]] & ~np.isin(table["lesson"], list(forgotten))
            table.keep_only(np.flatnonzero(kept))
            table["neuron"][:] = renumbering(living)[table["neuron"]]
        self.keep_only(np.flatnonzero(living))
        self._asked = None

    def apply(self, patch: Arrays) -> None:
        super().apply(patch)
        self._asked = None

    def tables(self) -> Mapping[str, Tracked]:
        """Itself and what was replaced, by the prefix that each has in a patch."""
        return {"": self} | {f"replaced/{name}/": table for name, table in self.replaced.items()}

    def _exchange(self, name: str, lesson: int, *, out: bool) -> Ids:
        table, column = self.replaced[name], self[name]
        slots = np.flatnonzero(table["lesson"] == lesson)
        rows, kept = table["neuron"][slots], table["was"][slots]
        now = column[rows]
        if name != SUMMED:
            column[rows], table["was"][slots] = kept, now
        elif out:
            column[rows], table["was"][slots] = kept, now - kept
        else:
            column[rows], table["was"][slots] = np.clip(now + kept, -1, 1), now
        table.touch(slots)
        super().touch(rows, name)
        return np.asarray(rows)


def renumbering(living: NDArray[np.bool_]) -> Ids:
    """Each row's number once the others have gone."""
    return np.asarray(np.maximum(np.cumsum(living) - 1, 0))
