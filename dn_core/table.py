"""Per-neuron arrays that grow together."""

import mmap
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Arrays = dict[str, NDArray[Any]]
Layout = dict[str, tuple[DTypeLike, tuple[int, ...]]]


class Table:
    """Named columns with one row a neuron.

    Addresses are reserved for all `capacity` rows, but the system lends a page of memory only
    when it is first written. So memory is taken as neurons are born, and growth never copies.
    """

    def __init__(self, layout: Layout, capacity: int) -> None:
        self.columns = {name: np.zeros((0, *shape), kind) for name, (kind, shape) in layout.items()}
        self.count, self.capacity = 0, capacity
        self._store: Arrays = {}

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column]

    @property
    def full_bytes(self) -> int:
        """What it will take at capacity."""
        return self.capacity * sum(map(_row_bytes, self.columns.values()))

    def resize(self, count: int) -> None:
        """Drop the youngest rows, or add rows of zeros."""
        if count == self.count:
            return
        if not 0 <= count <= self.capacity:
            raise ValueError(f"{count} neurons do not fit in a capacity of {self.capacity}")
        if not self._store:
            self._store = {name: self._reserved(column) for name, column in self.columns.items()}
        if count < self.count:
            for store in self._store.values():
                store[count : self.count] = 0
        self.columns = {name: store[:count] for name, store in self._store.items()}
        self.count = count

    def __getstate__(self) -> dict[str, Any]:
        """A copy takes only the rows in use, and reserves its own when it next grows."""
        return vars(self) | {"_store": {}}

    def _reserved(self, column: NDArray[Any]) -> NDArray[Any]:
        pages = mmap.mmap(-1, self.capacity * _row_bytes(column) or 1, access=mmap.ACCESS_COPY)
        store: NDArray[Any] = np.ndarray((self.capacity, *column.shape[1:]), column.dtype, pages)
        store[: len(column)] = column
        return store


def _row_bytes(column: NDArray[Any]) -> int:
    return column.itemsize * int(np.prod(column.shape[1:]))
