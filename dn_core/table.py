"""Per-neuron arrays that grow together."""

import mmap
import os
import sys
from contextlib import suppress
from typing import Any

import numpy as np
import psutil
from numpy.typing import DTypeLike, NDArray

Arrays = dict[str, NDArray[Any]]
Layout = dict[str, tuple[DTypeLike, tuple[int, ...]]]

LENDS_PAGES = os.name == "posix"  # Windows counts a mapping as used from the start
QUICK_TO_COPY = 4 * 2**20  # bytes
NO_RESERVE = 0x4000  # Linux's flag. Without it, a process with large mappings cannot fork


class Table:
    """Named columns with one row a neuron.

    Its room doubles while it is small. Then, where the system lends a page of memory only when it
    is first written, it reserves addresses for all the rows that could fit, and never copies again.
    """

    def __init__(self, layout: Layout, capacity: int) -> None:
        self.columns = {name: np.zeros((0, *shape), kind) for name, (kind, shape) in layout.items()}
        self.count, self.capacity = 0, capacity
        self.row_bytes = sum(map(_row_bytes, self.columns.values()))
        self._store: Arrays = {}
        self._room = 0

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column]

    @property
    def most(self) -> int:
        """The rows that it could ever have on this machine."""
        return min(self.capacity, int(psutil.virtual_memory().total) // max(self.row_bytes, 64))

    def resize(self, count: int) -> None:
        """Drop the youngest rows, or add rows of zeros."""
        if count == self.count:
            return
        if not 0 <= count <= self.capacity:
            raise ValueError(f"{count} neurons do not fit in a capacity of {self.capacity}")
        if max(count, self.count) > self._room:
            self._make_room(max(count, self.count))
        if count < self.count:
            for store in self._store.values():
                store[count : self.count] = 0
        self.columns = {name: store[:count] for name, store in self._store.items()}
        self.count = count

    def __getstate__(self) -> dict[str, Any]:
        """A copy takes only the rows in use, and reserves its own when it next grows."""
        return vars(self) | {"_store": {}, "_room": 0}

    def _make_room(self, count: int) -> None:
        for_good = LENDS_PAGES and count * self.row_bytes > QUICK_TO_COPY
        for room in (self.most if for_good else 0, min(2 * count, self.capacity), count):
            if room >= count:
                with suppress(OSError, OverflowError):  # as under `ulimit -v`
                    self._store = {name: _moved(it, room) for name, it in self.columns.items()}
                    self._room = room
                    return
        raise MemoryError


def under(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays whose names start with `prefix`, without it."""
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {prefix + key: array for key, array in arrays.items()}


def _moved(column: NDArray[Any], room: int) -> NDArray[Any]:
    size = room * _row_bytes(column) or 1
    if sys.platform == "linux":
        pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE | NO_RESERVE)
    else:
        pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    store: NDArray[Any] = np.ndarray((room, *column.shape[1:]), column.dtype, pages)
    store[: len(column)] = column
    return store


def _row_bytes(column: NDArray[Any]) -> int:
    return column.itemsize * int(np.prod(column.shape[1:]))
