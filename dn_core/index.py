"""Finds an area's winners exactly, while reading few of its weights."""

import numpy as np

from . import kernels
from .genome import Vector
from .kernels import COARSE, LANES, Doubles, Projected, Rounded
from .matchers import Query
from .rules import Ids
from .table import Layout, Table

RANK = 128  # coordinates kept, at most
MIN_NEURONS, MIN_VALUES = 256, 128  # below either, a scan is as fast
SAMPLE = 1_024  # neurons that a basis is fitted to
REFIT_GROWTH = 2
BLOCK = 64  # neurons described at a time


class Projection:
    """Neurons' principal coordinates, for as many of the eldest as it has reached."""

    def __init__(self, basis: Vector, capacity: int) -> None:
        layout: Layout = {
            "coarse": (np.int16, (COARSE, LANES)),
            "coarse_rest": (np.float32, (LANES,)),
            "fine": (np.int16, (LANES, len(basis) - COARSE)),
            "fine_rest": (np.float32, (LANES,)),
        }
        self.basis, self.count = basis, 0
        self._blocks = Table(layout, -(-capacity // LANES))

    @property
    def arrays(self) -> Projected:
        coarse, coarse_rest, fine, fine_rest = self._blocks.columns.values()
        return Projected(
            coarse, coarse_rest.ravel(), fine.reshape(-1, fine.shape[2]), fine_rest.ravel()
        )

    def resize(self, count: int) -> None:
        self._blocks.resize(-(-count // LANES))
        self.count = count

    def describe(self, units: Vector, rows: Ids) -> None:
        kernels.project(units, self.basis, self.arrays, rows)


class Index:
    """A sketch of every neuron: its principal coordinates, and an int8 copy.

    The weights are the truth. The index is rebuilt from them, is never stored, and changes how
    fast an answer comes but never the answer. As the area grows, a new projection is made a
    block at each step, so that no step has to wait for all of it. Neurons that are born or change
    wait to be projected until there is a block of them, which costs far less than one by one.
    """

    def __init__(self, edges: Ids, shares: Doubles, capacity: int, seed: int) -> None:
        self._edges, self._shares, values = edges, shares, int(edges[-1])
        self._random = np.random.default_rng(seed)
        self._rank = RANK if values >= 2 * RANK else RANK // 2
        self._sketched = values >= MIN_VALUES
        self._refit_at = MIN_NEURONS if self._sketched else np.inf
        self._lengths = Table({"inverse": (np.float64, (len(shares),))}, capacity)
        layout: Layout = dict.fromkeys(Rounded._fields, (np.float32, ()))
        layout["wholes"] = np.int8, (values if self._sketched else 0,)
        self._rounded = Table(layout, capacity)
        self._now: Projection | None = None
        self._next: Projection | None = None
        self._waiting: set[int] = set()

    def update(self, weights: Vector, changed: Ids) -> None:
        """Catch up with neurons that were born, changed or dropped."""
        count, before = len(weights), self._lengths.count
        if count != before:
            self._lengths.resize(count)
            self._rounded.resize(count)
            if self._now:
                self._now.resize(count)
        rounded = Rounded(*self._rounded.columns.values())
        kernels.round_off(
            weights, changed, self._edges, self._shares, self._lengths["inverse"], rounded
        )
        if count >= self._refit_at:
            self._next = Projection(self._principal_directions(weights), self._lengths.capacity)
            self._refit_at = count * REFIT_GROWTH
        if self._now:
            self._waiting.update(changed.tolist())
            if count < before or self._next or len(self._waiting) >= BLOCK:
                self._project_waiting(weights)
        if self._next:
            for _ in range(0, max(len(changed), 1) if self._now else count, BLOCK):
                self._advance(weights)

    def rank(self, weights: Vector, query: Query) -> tuple[Ids, Vector]:
        """See `Matcher.rank`."""
        pattern, extra, count, first, floor = query
        inverse, task = self._lengths["inverse"], (self._edges, self._shares, pattern)
        if not self._now or len(weights) - first < MIN_NEURONS:
            best, matches = kernels.scan(
                weights[first:], inverse[first:], *task, extra[first:], count
            )
            return best + first, matches
        start = first - first % LANES
        coarse, coarse_rest, fine, fine_rest = self._now.arrays
        waiting = np.array([row - start for row in self._waiting if row >= first], np.int64)
        best, matches = kernels.search(
            weights[start:],
            inverse[start:],
            *task,
            extra[start:],
            count,
            self._now.basis,
            Projected(
                coarse[start // LANES :], coarse_rest[start:], fine[start:], fine_rest[start:]
            ),
            Rounded(*(it[start:] for it in self._rounded.columns.values())),
            waiting,
            first - start,
            floor,
        )
        return best[best >= 0] + start, matches[best >= 0]

    def _project_waiting(self, weights: Vector) -> None:
        rows = np.sort(np.fromiter(self._waiting, np.int64, len(self._waiting)))
        rows = rows[: rows.searchsorted(len(weights))]
        self._waiting.clear()
        for start in range(0, len(rows), 2 * BLOCK):  # so that a few over a block go with it
            units = self._units(weights, block := rows[start : start + 2 * BLOCK])
            for projection in filter(None, (self._now, self._next)):
                reached = slice(block.searchsorted(projection.count))
                projection.describe(units[reached], block[reached])

    def _advance(self, weights: Vector) -> None:
        """Take the next projection one block further. Once it is whole, it is the one in use."""
        if self._next:
            reach = min(self._next.count + BLOCK, len(weights))
            block = np.arange(self._next.count, reach)
            self._next.resize(reach)
            self._next.describe(self._units(weights, block), block)
            if reach == len(weights):
                self._now, self._next = self._next, None

    def _units(self, weights: Vector, rows: Ids) -> Vector:
        return kernels.units(weights, rows, self._edges, self._shares)

    def _principal_directions(self, weights: Vector) -> Vector:
        """An orthonormal basis, most energy first, by randomised subspace iteration."""
        chosen = np.linspace(0, len(weights) - 1, min(SAMPLE, len(weights))).astype(np.int64)
        sample = self._units(weights, chosen)
        mixture = self._random.standard_normal((len(sample), self._rank), np.float32)
        span, _ = np.linalg.qr(sample @ (sample.T @ mixture))
        span, _ = np.linalg.qr((sample.T @ span).astype(np.float64))
        coordinates = (sample @ span.astype(np.float32)).astype(np.float64)
        _, rotation = np.linalg.eigh(coordinates.T @ coordinates)  # least energy first
        return np.ascontiguousarray((span @ rotation[:, ::-1]).T, np.float32)
