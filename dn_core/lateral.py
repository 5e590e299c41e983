"""Sparse synapses from one Y area's firing to another's neurons, or to its own."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import kernels
from .genome import Vector
from .kernels import Doubles
from .neurons import renumbering
from .rules import Ids
from .table import Arrays, Layout, Table

SYNAPSES_PER_WINNER = 4


class Firing(NamedTuple):
    """An area's response: its winners, best first, and how strongly each fires."""

    neurons: Ids
    rates: Vector


QUIET = Firing(np.zeros(0, np.int64), np.zeros(0, np.float32))
QUIET.neurons.flags.writeable = QUIET.rates.flags.writeable = False


class LateralField:
    """Each neuron keeps only its strongest few synapses: dense ones would grow as n²."""

    def __init__(self, source: str, source_winners: int) -> None:
        self._sources, self._weights = f"lateral/{source}/from", f"lateral/{source}/weights"
        self._width = SYNAPSES_PER_WINNER * source_winners
        self.layout: Layout = {
            self._sources: (np.int32, (self._width,)),
            self._weights: (np.float32, (self._width,)),
        }

    def add_match(self, extra: Doubles, share: float, table: Table, firing: Firing) -> None:
        """Every neuron's cosine to the source's firing, with `rules.match`'s rule for silence."""
        unit = np.zeros(firing.neurons.max() + 1 if firing.rates.any() else 0)
        if len(unit):
            unit[firing.neurons] = firing.rates / np.linalg.norm(firing.rates.astype(np.float64))
        kernels.add_lateral(extra, share, table[self._sources], table[self._weights], unit)

    def adapt(self, table: Table, neuron: int, firing: Firing, rate: float) -> None:
        """`rules.adapt`, and then the weakest synapses are let go."""
        sources, weights = table[self._sources][neuron], table[self._weights][neuron]
        known, place = np.unique(np.concatenate([sources, firing.neurons]), return_inverse=True)
        merged = np.bincount(place, np.concatenate([(1 - rate) * weights, rate * firing.rates]))
        kept = np.argsort(-merged, kind="stable")[: self._width]
        sources[:], weights[:] = 0, 0
        sources[: len(kept)], weights[: len(kept)] = known[kept], merged[kept]

    def renumber(self, table: Arrays, living: NDArray[np.bool_]) -> Arrays:
        """Its two columns as they will be once the source has only its `living` neurons."""
        sources, weights = table[self._sources], table[self._weights]
        if living.all():
            return {self._sources: sources, self._weights: weights}
        kept = living[sources]
        order = np.argsort(~kept, axis=1, kind="stable")  # the strongest stays first
        columns = {self._sources: renumbering(living)[sources], self._weights: weights}
        return {
            name: np.take_along_axis(it * kept, order, 1).astype(table[name].dtype)
            for name, it in columns.items()
        }

    def dense(self, table: Table, source_count: int) -> Vector:
        """The weights in full: one row a neuron, one column a neuron of the source."""
        full = np.zeros((table.count, source_count), np.float32)
        neurons, slots = table[self._weights].nonzero()
        full[neurons, table[self._sources][neurons, slots]] = table[self._weights][neurons, slots]
        return full
