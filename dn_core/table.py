"""Per-neuron arrays that grow together."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Arrays = dict[str, NDArray[Any]]
Layout = dict[str, tuple[DTypeLike, tuple[int, ...]]]

GROWTH = 1.25


class Table:
    """Named columns with one row a neuron. Memory is taken as neurons are born."""

    def __init__(self, layout: Layout) -> None:
        self._store = {name: np.zeros((0, *shape), kind) for name, (kind, shape) in layout.items()}
        self.columns: Arrays = dict(self._store)
        self.count = 0

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column]

    def resize(self, count: int) -> None:
        """Drop the youngest rows, or add rows of zeros."""
        for name, store in self._store.items():
            if count > len(store):
                room = max(count, int(len(store) * GROWTH) + 16)
                self._store[name] = np.zeros((room, *store.shape[1:]), store.dtype)
                self._store[name][: self.count] = store[: self.count]
            else:
                store[self.count : count] = 0
        self.columns = {name: store[:count] for name, store in self._store.items()}
        self.count = count
