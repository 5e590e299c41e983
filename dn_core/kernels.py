"""The compiled search for an area's winners: `rules.rank(rules.match(...))`, without the scan.

The kernels share one file because Numba's cache misses edits to a callee in another.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .genome import Vector
from .rules import Ids

Doubles = NDArray[np.float64]

# Sums may be reordered so that they vectorise, but infinities keep their meaning.
kernel = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})

# Far above float32's rounding in a sketch, so that a bound is never below the true match.
SLACK = 1e-4


class Sketch(NamedTuple):
    """Three ever closer, ever dearer descriptions of some vectors, one row each."""

    coarse: Vector  # the first coordinates in an orthonormal basis
    coarse_rest: Vector  # the length that they leave out
    fine: Vector  # the next coordinates
    fine_rest: Vector
    rounded: NDArray[np.signedinteger]  # the whole vector, in multiples of `step`
    step: Vector
    error: Vector  # the length of what rounding lost


@kernel
def inverse_lengths(vectors: Vector, edges: Ids) -> Doubles:
    """1 / |field| for each field of each vector, and 0 for an all-zero one.  (n, d) → (n, f)"""
    inverse = np.zeros((len(vectors), len(edges) - 1))
    for i in range(len(vectors)):
        for f in range(len(edges) - 1):
            values = vectors[i, edges[f] : edges[f + 1]]
            square = 0.0
            for j in range(len(values)):
                square += np.float64(values[j]) * np.float64(values[j])
            if square > 0:
                inverse[i, f] = 1 / np.sqrt(square)
    return inverse


@kernel
def scale_fields(vectors: Vector, edges: Ids, gains: Doubles) -> Doubles:
    """Multiply each field of each vector by its gain.  (n, d), (f + 1,), (n, f) → (n, d)"""
    scaled = np.empty(vectors.shape)
    for i in range(len(vectors)):
        for f in range(len(edges) - 1):
            source, target = vectors[i, edges[f] : edges[f + 1]], scaled[i, edges[f] : edges[f + 1]]
            for j in range(len(source)):
                target[j] = source[j] * gains[i, f]
    return scaled


@kernel
def sketch(units: Vector, basis: Vector, into: Sketch, rows: Ids, levels: int) -> None:
    """Describe vectors of length 1 or less, in the given rows.  (n, d), (r, d)

    The rounded copy uses whole numbers up to `levels`.
    """
    split = into.coarse.shape[1]
    for i, row in enumerate(rows):
        unit = units[i]
        square = np.float64(_dot(unit, unit)) + SLACK
        for j in range(split):
            into.coarse[row, j] = _dot(unit, basis[j])
        square -= _dot(into.coarse[row], into.coarse[row])
        into.coarse_rest[row] = np.sqrt(square)
        for j in range(split, len(basis)):
            into.fine[row, j - split] = _dot(unit, basis[j])
        into.fine_rest[row] = np.sqrt(square - _dot(into.fine[row], into.fine[row]))

        step = np.float32(max(np.abs(unit).max(), SLACK) / levels)
        rounded, error = into.rounded[row], np.float32(0)
        for j in range(len(unit)):
            whole = np.rint(unit[j] / step)
            rounded[j] = whole
            error += (unit[j] - whole * step) ** 2
        into.step[row], into.error[row] = step, np.sqrt(error)


@kernel
def scan(
    weights: Vector, inverse: Doubles, edges: Ids, query: Doubles, extra: Doubles, count: int
) -> tuple[Ids, Vector]:
    """The best `count` neurons and their matches, from all of them."""
    best, matches = _empty_ranking(count)
    for i in range(len(weights)):
        _enter(best, matches, i, _match(weights, inverse, edges, query, extra, i))
    return best, matches


@kernel
def scan_trimmed(
    weights: Vector,
    squares: Vector,
    gains: Doubles,
    edges: Ids,
    pattern: Vector,
    extra: Doubles,
    count: int,
) -> tuple[Ids, Vector]:
    """The best neurons by `rules.trimmed_match`, given each synapse's f².

    A field's gain is its share / |f·w|, or minus its share if those weights are all zero.
    """
    best, matches = _empty_ranking(count)
    for i in range(len(weights)):
        total = extra[i]
        for f in range(len(edges) - 1):
            field = slice(edges[f], edges[f + 1])
            w, keep, p = weights[i, field], squares[i, field], pattern[field]
            product = square = np.float32(0)
            for j in range(len(w)):
                product += keep[j] * p[j] * w[j]
                square += keep[j] * p[j] * p[j]
            if square > 0:
                total += max(gains[i, f], 0) * product / np.sqrt(square)
            else:
                total += max(-gains[i, f], 0)
        _enter(best, matches, i, np.float32(total))
    return best, matches


@kernel
def scan_windows(
    weights: Vector,
    inverse: Doubles,
    seen: NDArray[np.int32],
    start: int,
    windows: Vector,
    only: int,
    count: int,
) -> tuple[Ids, Vector]:
    """For each window, or for `only` one, the best of the neurons that see it.  → (p, count)

    A neuron's weights from its window begin at `start`. Only those from cells that fire are read.
    Places left over hold neuron −1.
    """
    best = np.full((len(windows), count), -1, np.int64)
    matches = np.full((len(windows), count), -np.inf, np.float32)
    cells = [
        np.flatnonzero(windows[p] if only in (-1, p) else windows[p, :0])
        for p in range(len(windows))
    ]
    lengths = np.array([np.sqrt(_dot(window, window)) for window in windows])
    for i, p in enumerate(seen):
        if only < 0 or p == only:
            product = 0.0
            for j in cells[p]:
                product += np.float64(weights[i, start + j]) * windows[p, j]
            match = np.float32(product * inverse[i] / lengths[p] if lengths[p] else inverse[i] == 0)
            if match > matches[p, -1]:
                _enter(best[p], matches[p], i, match)
    return best, matches


@kernel
def search(
    weights: Vector,
    inverse: Doubles,
    edges: Ids,
    query: Doubles,
    extra: Doubles,
    count: int,
    known: Sketch,
    probe: Sketch,
) -> tuple[Ids, Vector]:
    """What `scan` returns, scoring in full only the neurons that can still win.

    With u a neuron and v the query, Cauchy-Schwarz gives two kinds of bound:

        u·v ≤ (u·v over the coordinates seen) + |u's rest| |v's rest|
        u·v ≤ (u·v rounded) + u's error + v's error + their product

    The bounds only decide what to skip. Every match returned comes from the raw weights.
    """
    coarse, fine, rounded = probe.coarse[0], probe.fine[0], probe.rounded[0]
    estimate = np.empty(len(weights), np.float32)
    likely, estimates = _empty_ranking(min(2 * count, len(weights)))
    for i in range(len(weights)):
        estimate[i] = _dot(known.coarse[i], coarse) + extra[i]
        if estimate[i] > estimates[-1]:
            _enter(likely, estimates, i, estimate[i])

    # The likeliest go first, so that the bar is high before the rest are tried against it.
    best, matches = _empty_ranking(count)
    for i in likely:
        _enter(best, matches, i, _match(weights, inverse, edges, query, extra, i))
        estimate[i] = -np.inf
    for i in range(len(weights)):
        bar = matches[-1] - SLACK
        if estimate[i] + known.coarse_rest[i] * probe.coarse_rest[0] < bar:
            continue
        if estimate[i] + _dot(known.fine[i], fine) + known.fine_rest[i] * probe.fine_rest[0] < bar:
            continue
        near = _whole_dot(known.rounded[i], rounded) * known.step[i] * probe.step[0] + extra[i]
        if near + (1 + known.error[i]) * (1 + probe.error[0]) - 1 < bar:
            continue
        _enter(best, matches, i, _match(weights, inverse, edges, query, extra, i))
    return best, matches


@kernel
def _match(
    weights: Vector, inverse: Doubles, edges: Ids, query: Doubles, extra: Doubles, i: int
) -> np.float32:
    total = extra[i]
    for f in range(len(edges) - 1):
        w, p = weights[i, edges[f] : edges[f + 1]], query[edges[f] : edges[f + 1]]
        product = 0.0
        for j in range(len(w)):
            product += w[j] * p[j]
        total += product * inverse[i, f]
    return np.float32(total)


@kernel
def _dot(a: Vector, b: Vector) -> np.float32:
    total = np.float32(0)
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@kernel
def _whole_dot(a: NDArray[np.signedinteger], b: NDArray[np.signedinteger]) -> np.int32:
    total = np.int32(0)
    for j in range(len(a)):
        total = np.int32(total + np.int32(a[j]) * np.int32(b[j]))
    return total


@kernel
def _empty_ranking(count: int) -> tuple[Ids, Vector]:
    return np.full(count, -1, np.int64), np.full(count, -np.inf, np.float32)


@kernel
def _enter(best: Ids, matches: Vector, neuron: int, match: np.float32) -> None:
    """Put a neuron in its place in a ranking, if it has one. Ties go to the elder."""
    place = len(best)
    while place and (
        match > matches[place - 1] or (match == matches[place - 1] and neuron < best[place - 1])
    ):
        if place < len(best):
            best[place], matches[place] = best[place - 1], matches[place - 1]
        place -= 1
    if place < len(best):
        best[place], matches[place] = neuron, match
