"""Tables that know which of their rows have changed, so that saving costs only those."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from .rules import Ids
from .table import Arrays, Layout, Table, under

PIECE_BYTES = 4 * 2**20


class Tracked(Table):
    """A patch is a `count`, the numbers of some `rows`, and those rows of every column.

    Where only one column of a row has changed, it is under `only/COLUMN/rows` and `…/values`.
    """

    def __init__(self, layout: Layout, capacity: int) -> None:
        super().__init__(layout, capacity)
        self._changed: set[int] = set()
        self._partly: defaultdict[str, set[int]] = defaultdict(set)

    def touch(self, rows: Ids, *columns: str) -> None:
        """Say that these rows are about to change: in the given columns, or else in all."""
        numbers = rows.tolist()
        for changed in [self._partly[name] for name in columns] or [self._changed]:
            changed.update(numbers)

    def whole(self) -> Arrays:
        """A patch of every row. It shares this table's memory."""
        return {"count": np.array(self.count), "rows": np.arange(self.count), **self.columns}

    def pieces(self) -> Iterator[Arrays]:
        """Small patches that add up to all its rows, each copied when it is asked for."""
        step, count = max(PIECE_BYTES // self.row_bytes, 1), self.count
        for start in range(0, count, step):
            yield self._patch(np.arange(start, min(start + step, count, self.count)))

    def take_changes(self) -> Arrays:
        """A patch of what has changed since the last call, or nothing."""
        patch: Arrays = {}
        for name, changed in self._partly.items():
            if len(rows := self._numbers(changed - self._changed)):
                patch |= {f"only/{name}/rows": rows, f"only/{name}/values": self[name][rows]}
        if patch or self._changed:
            patch |= self._patch(self._numbers(self._changed))
        self.drop_changes()
        return patch

    def drop_changes(self) -> None:
        self._changed.clear()
        self._partly.clear()

    def apply(self, patch: Arrays) -> None:
        """Take on a patch's count and rows."""
        count, rows = int(patch["count"]), patch["rows"]
        if count > self.most:
            raise MemoryError
        self.resize(count)
        for name, column in self.columns.items():
            if patch[name].shape != (len(rows), *column.shape[1:]):
                raise ValueError(f"{name!r} has the wrong shape for its genome")
            column[rows] = patch[name]
            if part := under(f"only/{name}/", patch):
                column[part["rows"]] = part["values"]

    def keep_only(self, rows: Ids) -> None:
        """Close up the gaps, a piece at a time so that memory does not double."""
        step = max(PIECE_BYTES // self.row_bytes, 1)
        for start in range(0, len(rows), step):
            some = rows[start : start + step]
            for column in self.columns.values():
                column[start : start + len(some)] = column[some]
        self.resize(len(rows))

    def _numbers(self, rows: set[int]) -> Ids:
        return np.array(sorted(row for row in rows if row < self.count), np.int64)

    def _patch(self, rows: Ids) -> Arrays:
        columns = {name: column[rows] for name, column in self.columns.items()}
        return {"count": np.array(self.count), "rows": rows, **columns}
