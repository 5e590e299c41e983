"""The ways to rank an area's neurons, beside the `Index` that most areas use."""

from typing import NamedTuple, Protocol

import numpy as np

from . import kernels, rules
from .genome import Vector
from .kernels import Doubles
from .rules import Ids, Rules
from .table import Table


class Query(NamedTuple):
    pattern: Vector
    extra: Doubles  # added to each neuron's match; empty for nothing
    count: int  # type: ignore[assignment]  # how many to rank, and no more than take part
    first: int = 0  # neurons born before this one take no part
    floor: float = -np.inf  # lower matches may be left out


class Matcher(Protocol):
    def update(self, weights: Vector, changed: Ids) -> None:
        """Catch up with neurons that were born, changed or dropped."""

    def rank(self, weights: Vector, query: Query) -> tuple[Ids, Vector]:
        """The best neurons and their matches, best first."""


class PlainScan:
    """A researcher's own match, in NumPy."""

    def __init__(self, own: Rules, edges: Ids, shares: Doubles) -> None:
        self._match, self._edges, self._shares = own.match, edges, shares

    def update(self, weights: Vector, changed: Ids) -> None:
        """It keeps nothing."""

    def rank(self, weights: Vector, query: Query) -> tuple[Ids, Vector]:
        pattern, extra, count, first, _ = query
        matches = self._match(weights[first:], pattern, self._edges, self._shares)
        best, ranked = rules.rank(matches + extra[first:] if len(extra) else matches, count)
        return best + first, ranked


class Maintained:
    """Each neuron matches through its own surviving synapses: `rules.trimmed_match`.

    All that depends on the neuron alone is worked out when it learns, which leaves two dot
    products for each field.
    """

    def __init__(self, neurons: Table, edges: Ids, shares: Doubles) -> None:
        self._neurons, self._edges, self._shares = neurons, edges, shares
        self._ready = Table(
            {"squares": (np.float32, (int(edges[-1]),)), "gains": (np.float64, (len(shares),))},
            neurons.most,
        )

    def update(self, weights: Vector, changed: Ids) -> None:
        factors = rules.synaptic_factors(
            self._neurons["deviation"][changed], self._neurons["age"][changed]
        )
        inverse = kernels.inverse_lengths(factors * weights[changed], self._edges)
        self._ready.resize(len(weights))
        self._ready["squares"][changed] = factors**2
        shares = rules.surviving_shares(factors, self._edges, self._shares)
        self._ready["gains"][changed] = np.where(inverse > 0, shares * inverse, -shares)

    def rank(self, weights: Vector, query: Query) -> tuple[Ids, Vector]:
        pattern, extra, count, first, _ = query
        squares, gains = self._ready["squares"][first:], self._ready["gains"][first:]
        best, matches = kernels.scan_trimmed(
            weights[first:], squares, gains, self._edges, pattern, extra[first:], count
        )
        return best + first, matches
