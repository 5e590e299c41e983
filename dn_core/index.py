"""Finds an area's winners exactly, while reading few of its weights."""

import numpy as np

from . import kernels
from .genome import Vector
from .kernels import Doubles, Sketch
from .rules import Ids
from .table import Table

RANK = 128  # coordinates kept, at most; the first pass reads a quarter of them
MIN_NEURONS, MIN_VALUES = 256, 128  # below either, a scan is as fast
SAMPLE = 1_024  # neurons that the basis is fitted to
REFIT_GROWTH = 1.5
BLOCK = 1_024
FIRST = np.zeros(1, np.int64)


class Index:
    """A sketch of every neuron: its principal coordinates, and an int8 copy.

    The weights are the truth. The index is rebuilt from them, is never stored, and changes how
    fast an answer comes but never the answer.
    """

    def __init__(self, edges: Ids, shares: Doubles, seed: int) -> None:
        self._edges, self._shares = edges, shares
        self._roots = np.sqrt(shares)
        self._random = np.random.default_rng(seed)
        self._basis: Vector | None = None
        self._refit_at = MIN_NEURONS if edges[-1] >= MIN_VALUES else np.inf
        self._rows = Table({"inverse": (np.float64, (len(shares),))})
        values = int(edges[-1])
        self._rank = RANK if values >= 2 * RANK else RANK // 2
        self._known = _sketches(values, self._rank, np.int8)
        self._probe = _sketches(values, self._rank, np.int16)
        self._probe.resize(1)
        # As fine as int16 allows, unless a product with an int8 row could overflow int32.
        self._probe_levels = min(2**15 - 1, 2**24 // max(values, 1))

    def update(self, weights: Vector, changed: Ids) -> None:
        """Catch up with neurons that were born, changed or dropped."""
        if len(weights) != self._rows.count:
            self._rows.resize(len(weights))
        for block in _blocks(changed):
            self._rows["inverse"][block] = kernels.inverse_lengths(weights[block], self._edges)
        if len(weights) >= self._refit_at:
            self._basis = self._principal_directions(weights)
            self._refit_at = len(weights) * REFIT_GROWTH
            changed = np.arange(len(weights))
        if self._basis is None:
            return
        if len(weights) != self._known.count:
            self._known.resize(len(weights))
        for block in _blocks(changed):
            units = self._units(weights[block], self._rows["inverse"][block])
            kernels.sketch(units, self._basis, Sketch(**self._known.columns), block, 2**7 - 1)

    def rank(
        self, weights: Vector, pattern: Vector, extra: Doubles, count: int
    ) -> tuple[Ids, Vector]:
        """The best `count` neurons by their match to `pattern` plus `extra`, best first."""
        inverse, patterns = self._rows["inverse"], pattern[None]
        gains = kernels.inverse_lengths(patterns, self._edges)
        if not gains.all():
            extra = extra + ((inverse == 0) & (gains == 0)) @ self._shares
        query = kernels.scale_fields(patterns, self._edges, gains * self._shares)[0]
        task = weights, inverse, self._edges, query, extra, min(count, len(weights))
        if self._basis is None:
            return kernels.scan(*task)
        probe = Sketch(**self._probe.columns)
        kernels.sketch(self._units(patterns, gains), self._basis, probe, FIRST, self._probe_levels)
        return kernels.search(*task, Sketch(**self._known.columns), probe)

    def _units(self, vectors: Vector, inverse: Doubles) -> Vector:
        """Vectors scaled so that the plain dot product of two is their match."""
        return kernels.scale_fields(vectors, self._edges, inverse * self._roots).astype(np.float32)

    def _principal_directions(self, weights: Vector) -> Vector:
        """An orthonormal basis, most energy first, by randomised subspace iteration."""
        chosen = np.linspace(0, len(weights) - 1, min(SAMPLE, len(weights))).astype(np.int64)
        sample = self._units(weights[chosen], self._rows["inverse"][chosen])
        mixture = self._random.standard_normal((len(sample), self._rank), np.float32)
        span = np.linalg.qr(sample @ (sample.T @ mixture)).Q
        span = np.linalg.qr((sample.T @ span).astype(np.float64)).Q
        coordinates = sample @ span
        rotation = np.linalg.eigh(coordinates.T @ coordinates).eigenvectors[:, ::-1]
        return np.ascontiguousarray((span @ rotation).T, np.float32)


def compile_kernels() -> None:
    """Have Numba compile, or load, every kernel now rather than in some later step."""
    weights = np.eye(MIN_NEURONS, MIN_VALUES, dtype=np.float32)
    for count in (1, MIN_NEURONS):
        index = Index(np.array([0, MIN_VALUES]), np.ones(1), 0)
        index.update(weights[:count], np.arange(count))
        index.rank(weights[:count], weights[0], np.zeros(count), 1)
    kernels.scan_windows(weights, np.ones(1), np.zeros(1, np.int32), 0, weights, 0, 1)


def _sketches(values: int, rank: int, whole: type[np.signedinteger]) -> Table:
    shapes = {"coarse": (rank // 4,), "fine": (rank - rank // 4,)}
    layout = {name: (np.float32, shapes.get(name, ())) for name in Sketch._fields}
    return Table({**layout, "rounded": (whole, (values,))})


def _blocks(neurons: Ids) -> list[Ids]:
    return [neurons[start : start + BLOCK] for start in range(0, len(neurons), BLOCK)]
