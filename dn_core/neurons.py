"""What an area has learned, and the patches that copy or take back a part of it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from .rules import Ids
from .table import Arrays, Layout, Table


class Past(NamedTuple):
    """An earlier state: how many rows there were, and what those that changed since held."""

    size: int
    originals: dict[int, Arrays]

    def preserve(self, rows: Iterable[int], columns: Arrays) -> None:
        for row in rows:
            if row < self.size and row not in self.originals:
                self.originals[row] = {name: np.array(c[row]) for name, c in columns.items()}


class Neurons(Table):
    """A table that knows which of its rows have changed.

    A patch is a `count`, the numbers of some `rows`, and those rows of every column. That one
    form holds a whole area, its latest changes, or the way back to an earlier state.
    """

    def __init__(self, layout: Layout, capacity: int) -> None:
        super().__init__(layout, capacity)
        self._changed: set[int] = set()
        self._marked, self._copying = Past(0, {}), Past(0, {})

    def touch(self, rows: Ids) -> None:
        """Say that rows are about to change."""
        self._changed.update(numbers := rows.tolist())
        for past in (self._marked, self._copying):
            if past.size:
                past.preserve(numbers, self.columns)

    def whole(self) -> Arrays:
        """A patch of every row. It shares this table's memory."""
        return self._patch(self.count, np.arange(self.count), self.columns)

    def whole_later(self) -> Callable[[], Arrays]:
        """A way for another thread to copy the present, once, while learning goes on."""
        shared = self.whole()
        past = self._copying = Past(self.count, {})

        def copy() -> Arrays:
            patch = {name: array.copy() for name, array in shared.items()}
            self._copying = Past(0, {})
            for row, original in past.originals.copy().items():
                for name, values in original.items():
                    patch[name][row] = values
            return patch

        return copy

    def take_changes(self) -> Arrays:
        """A patch of the rows that changed since the last call."""
        rows = np.array(sorted(row for row in self._changed if row < self.count), np.int64)
        self._changed.clear()
        return self._patch(self.count, rows, {name: c[rows] for name, c in self.columns.items()})

    def mark(self, way_back: Arrays | None = None) -> None:
        """Remember the present, or where a patch leads. Each row that then changes is copied."""
        self._marked = Past(self.count if way_back is None else int(way_back.get("count", 0)), {})
        if way_back:
            for i, row in enumerate(way_back["rows"].tolist()):
                self._marked.originals[row] = {name: way_back[name][i] for name in self.columns}

    def way_back(self) -> Arrays:
        """A patch that returns to the mark."""
        count, originals = self._marked
        rows = sorted(originals)
        columns = {
            name: np.array([originals[row][name] for row in rows], column.dtype).reshape(
                len(rows), *column.shape[1:]
            )
            for name, column in self.columns.items()
        }
        return self._patch(count, np.array(rows, np.int64), columns)

    def apply(self, patch: Arrays) -> None:
        """Take on a patch's count and rows."""
        count, rows = int(patch["count"]), patch["rows"]
        if count > self.count + len(rows):
            raise ValueError(f"a patch of {len(rows)} rows cannot make {count} neurons")
        self._copying.preserve(range(count, self.count), self.columns)
        self.resize(count)
        self.touch(rows)
        for name, column in self.columns.items():
            if patch[name].shape != (len(rows), *column.shape[1:]):
                raise ValueError(f"{name!r} has the wrong shape for its genome")
            column[rows] = patch[name]

    @staticmethod
    def _patch(count: int, rows: Ids, columns: Arrays) -> Arrays:
        return {"count": np.array(count, np.int64), "rows": rows, **columns}
