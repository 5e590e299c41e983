"""The ways to rank an area's neurons, beside the `Index` that most areas use."""

from typing import Protocol

import numpy as np

from . import kernels, rules
from .genome import Vector
from .kernels import Doubles
from .rules import Ids, Rules
from .table import Table


class Matcher(Protocol):
    full_bytes: int  # what it will keep when the area is full

    def update(self, weights: Vector, changed: Ids) -> None:
        """Catch up with neurons that were born, changed or dropped."""

    def rank(
        self, weights: Vector, pattern: Vector, extra: Doubles, count: int
    ) -> tuple[Ids, Vector]:
        """The best `count` neurons by their match to `pattern` plus `extra`, best first.

        `extra` has a value for each neuron, or none at all.
        """


class Plain:
    """A researcher's own match, in NumPy."""

    full_bytes = 0

    def __init__(self, own: Rules, edges: Ids, shares: Doubles) -> None:
        self._match, self._edges, self._shares = own.match, edges, shares

    def update(self, weights: Vector, changed: Ids) -> None:
        """It keeps nothing."""

    def rank(
        self, weights: Vector, pattern: Vector, extra: Doubles, count: int
    ) -> tuple[Ids, Vector]:
        matches = self._match(weights, pattern, self._edges, self._shares)
        return rules.rank(matches + extra if len(extra) else matches, count)


class Maintained:
    """Each neuron matches through its own surviving synapses: `rules.trimmed_match`.

    All that depends on the neuron alone is worked out when it learns, which leaves two dot
    products for each field.
    """

    def __init__(self, neurons: Table, edges: Ids, shares: Doubles) -> None:
        self._neurons, self._edges, self._shares = neurons, edges, shares
        self._ready = Table(
            {"squares": (np.float32, (int(edges[-1]),)), "gains": (np.float64, (len(shares),))},
            neurons.capacity,
        )
        self.full_bytes = self._ready.full_bytes

    def update(self, weights: Vector, changed: Ids) -> None:
        factors = rules.synaptic_factors(
            self._neurons["deviation"][changed], self._neurons["age"][changed]
        )
        inverse = kernels.inverse_lengths(factors * weights[changed], self._edges)
        self._ready.resize(len(weights))
        self._ready["squares"][changed] = factors**2
        shares = rules.surviving_shares(factors, self._edges, self._shares)
        self._ready["gains"][changed] = np.where(inverse > 0, shares * inverse, -shares)

    def rank(
        self, weights: Vector, pattern: Vector, extra: Doubles, count: int
    ) -> tuple[Ids, Vector]:
        squares, gains = self._ready["squares"], self._ready["gains"]
        return kernels.scan_trimmed(
            weights, squares, gains, self._edges, pattern, extra, min(count, len(weights))
        )
