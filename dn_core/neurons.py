"""What an area has learned, and the patches that copy or take back a part of it."""

import numpy as np

from .rules import Ids
from .table import Arrays, Layout, Table


class Neurons(Table):
    """A table that knows which of its rows have changed.

    A patch is a `count`, the numbers of some `rows`, and those rows of every column. That one
    form holds a whole area, its latest changes, or the way back to an earlier state.
    """

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._changed: set[int] = set()
        self._marked_count = 0
        self._originals: dict[int, Arrays] = {}

    def touch(self, rows: Ids) -> None:
        """Say that rows are about to change."""
        for row in rows.tolist():
            self._changed.add(row)
            if row < self._marked_count and row not in self._originals:
                self._originals[row] = {name: np.array(c[row]) for name, c in self.columns.items()}

    def whole(self) -> Arrays:
        """A patch of every row. It shares this table's memory."""
        return self._patch(self.count, np.arange(self.count), self.columns)

    def take_changes(self) -> Arrays:
        """A patch of the rows that changed since the last call."""
        rows = np.array(sorted(row for row in self._changed if row < self.count), np.int64)
        self._changed.clear()
        return self._patch(self.count, rows, {name: c[rows] for name, c in self.columns.items()})

    def mark(self, way_back: Arrays | None = None) -> None:
        """Remember the present, or where a patch leads. Each row that then changes is copied."""
        self._marked_count, self._originals = self.count, {}
        if way_back is not None:
            self._marked_count = int(way_back.get("count", 0))
            for i, row in enumerate(way_back.get("rows", ())):
                self._originals[int(row)] = {name: way_back[name][i] for name in self.columns}

    def way_back(self) -> Arrays:
        """A patch that returns to the mark."""
        rows = sorted(self._originals)
        columns = {
            name: np.array([self._originals[row][name] for row in rows], column.dtype).reshape(
                len(rows), *column.shape[1:]
            )
            for name, column in self.columns.items()
        }
        return self._patch(self._marked_count, np.array(rows, np.int64), columns)

    def apply(self, patch: Arrays) -> None:
        """Take on a patch's count and rows."""
        count, rows = int(patch["count"]), patch["rows"]
        if count > self.count + len(rows):
            raise ValueError(f"a patch of {len(rows)} rows cannot make {count} neurons")
        self.resize(count)
        self.touch(rows)
        for name, column in self.columns.items():
            if patch[name].shape != (len(rows), *column.shape[1:]):
                raise ValueError(f"{name!r} has the wrong shape for its genome")
            column[rows] = patch[name]

    @staticmethod
    def _patch(count: int, rows: Ids, columns: Arrays) -> Arrays:
        return {"count": np.array(count, np.int64), "rows": rows, **columns}
