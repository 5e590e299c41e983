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

COARSE = 32  # the coordinates that the first pass reads
LANES = 64  # neurons whose coarse coordinates lie side by side, to be summed in one go
ONE = 32_000  # what a coordinate of 1 is stored as

# So that a bound is never below the true match: one is far above float32's rounding in a sum,
# and the other adds the most that rounding 128 coordinates can lose, √128 / 2 / ONE.
SLACK = 1e-4
MARGIN = SLACK + 1.8e-4


class Rounded(NamedTuple):
    """Vectors in whole numbers, one row each."""

    wholes: NDArray[np.int8]
    step: Vector  # what 1 stands for
    error: Vector  # the length of what rounding lost


class Projected(NamedTuple):
    """Vectors in an orthonormal basis, one row each but for `coarse`."""

    coarse: NDArray[np.int16]  # the first coordinates, as (n / LANES, COARSE, LANES)
    coarse_rest: Vector  # the length that they leave out
    fine: NDArray[np.int16]  # the next coordinates
    fine_rest: Vector


@kernel
def inverse_lengths(vectors: Vector, edges: Ids) -> Doubles:
    """1 / |field| for each field of each vector, and 0 for an all-zero one.  (n, d) → (n, f)"""
    inverse = np.zeros((len(vectors), len(edges) - 1))
    for i in range(len(vectors)):
        _measure(vectors[i], edges, inverse[i])
    return inverse


@kernel
def units(vectors: Vector, rows: Ids, edges: Ids, shares: Doubles) -> Vector:
    """Some rows, scaled so that the plain dot product of two is their match.

    Fields with no share are left out.
    """
    ends = np.cumsum(np.diff(edges) * (shares > 0))
    scaled, gain = np.empty((len(rows), ends[-1]), np.float32), np.empty(1)
    for f in np.flatnonzero(shares):
        whole = edges[f : f + 2] - edges[f]
        for i, row in enumerate(rows):
            field = vectors[row, edges[f] : edges[f + 1]]
            _measure(field, whole, gain)
            gain *= np.sqrt(shares[f])
            _scale(field, whole, gain, scaled[i, ends[f] - len(field) : ends[f]])
    return scaled


@kernel
def round_off(
    weights: Vector, rows: Ids, edges: Ids, shares: Doubles, inverse: Doubles, into: Rounded
) -> None:
    """Bring some rows' inverse lengths up to date, and their int8 copies if `into` has room."""
    unit, roots = np.empty(weights.shape[1], np.float32), np.sqrt(shares)
    for row in rows:
        _measure(weights[row], edges, inverse[row])
        if into.wholes.shape[1]:
            _scale(weights[row], edges, inverse[row] * roots, unit)
            into.step[row], into.error[row] = _round(unit, into.wholes[row], 2**7 - 1)


@kernel
def project(units: Vector, basis: Vector, into: Projected, rows: Ids) -> None:
    """Vectors of length 1 or less, into the given rows.  (n, d), (r, d)"""
    for i, coordinates in enumerate(_coordinates(units, basis)):
        row = rows[i]
        coarse, fine = into.coarse[row // LANES, :, row % LANES], into.fine[row]
        for j in range(COARSE):
            coarse[j] = np.rint(coordinates[j] * ONE)
        for j in range(len(fine)):
            fine[j] = np.rint(coordinates[COARSE + j] * ONE)
        into.coarse_rest[row], into.fine_rest[row] = _rests(units[i], coordinates)


@kernel
def adapt(table: Vector, rows: Ids, pattern: Vector, rates: Doubles) -> None:
    """`rules.adapt`, in place."""
    for i, row in enumerate(rows):
        weights, rate = table[row], rates[i]
        for j in range(len(weights)):
            weights[j] += rate * (np.float64(pattern[j]) - weights[j])


@kernel
def learn(table: Vector, ages: Ids, rows: Ids, pattern: Vector, firing: Vector) -> Doubles:
    """`adapt`, at `rules.learning_rate` times each row's firing. Returns those rates."""
    rates = np.empty(len(rows))
    for i, age in enumerate(ages[rows]):
        amnesia = min(max(age - 20, 0) * (2 / 180), 2) + max(age - 200, 0) / 2_000
        rates[i] = min(firing[i] * ((1 + amnesia) / age), 1)
    adapt(table, rows, pattern, rates)
    return rates


@kernel
def link(links: Vector, evidence: Doubles, rows: Ids, firing: Vector, pattern: Vector) -> None:
    """Count a pattern into each row's mean, once for each unit of its firing."""
    for i, row in enumerate(rows):
        if firing[i] > 0:
            evidence[row] += firing[i]
            adapt(links, rows[i : i + 1], pattern, np.full(1, firing[i] / evidence[row]))


@kernel
def add_lateral(
    extra: Doubles, share: float, sources: NDArray[np.int32], weights: Vector, firing: Doubles
) -> None:
    """Add each neuron's cosine to a source area's firing, which has length 1 or is empty."""
    for i in range(len(weights)):
        product = 0.0
        for j in range(weights.shape[1]):
            if sources[i, j] < len(firing):
                product += weights[i, j] * firing[sources[i, j]]
        if product:
            extra[i] += share * product / np.sqrt(np.square(weights[i].astype(np.float64)).sum())
        elif not len(firing) and not weights[i, 0]:  # the strongest comes first
            extra[i] += share


@kernel
def scan(
    weights: Vector,
    inverse: Doubles,
    edges: Ids,
    shares: Doubles,
    pattern: Vector,
    lateral: Doubles,
    count: int,
) -> tuple[Ids, Vector]:
    """The best `count` neurons and their matches, by scoring every one."""
    query, extra = _query(inverse, edges, shares, pattern, lateral)
    best, matches = _empty_ranking(count)
    for i in range(len(weights)):
        match = _match(weights, inverse, edges, query, extra, i)
        if match > matches[-1]:
            _enter(best, matches, i, match)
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
        total = extra[i] if len(extra) else 0.0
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
    One that sees window −1 takes no part. Places left over hold neuron −1.
    """
    best = np.full((len(windows), count), -1, np.int64)
    matches = np.full((len(windows), count), -np.inf, np.float32)
    cells = [
        np.flatnonzero(windows[p] if only in (-1, p) else windows[p, :0])
        for p in range(len(windows))
    ]
    lengths = np.array([np.sqrt(_dot(window, window)) for window in windows])
    for i, p in enumerate(seen):
        if p >= 0 and (only < 0 or p == only):
            product = 0.0
            for j in cells[p]:
                product += np.float64(weights[i, start + j]) * windows[p, j]
            match = np.float32(product * inverse[i] / lengths[p] if lengths[p] else inverse[i] == 0)
            if match > matches[p, -1]:
                _enter(best[p], matches[p], i, match)
    return best, matches


@kernel
def rank_rows(
    products: Vector, rows: Ids, inverse: Vector, extra: Doubles, count: int
) -> tuple[Ids, Vector]:
    """For some rows, the best neurons by product · inverse + extra.  (p, n) → (rows, count)"""
    best = np.full((len(rows), count), -1, np.int64)
    matches = np.full(best.shape, -np.inf, np.float32)
    for p, row in enumerate(rows):
        scores, worst = products[row] * inverse, matches[p, -1]
        if len(extra):
            scores += extra
        for i in range(len(scores) - 1, -1, -1):
            if scores[i] >= worst:
                _enter(best[p], matches[p], i, scores[i])
                worst = matches[p, -1]
    return best, matches


@kernel
def search(
    weights: Vector,
    inverse: Doubles,
    edges: Ids,
    shares: Doubles,
    pattern: Vector,
    lateral: Doubles,
    count: int,
    basis: Vector,
    projected: Projected,
    rounded: Rounded,
    waiting: Ids,
    skipped: int,
    floor: float,
) -> tuple[Ids, Vector]:
    """What `scan` returns, scoring in full only the neurons that can still win.

    The first `skipped` take no part. Places that no match above `floor` fills hold neuron −1.

    With u a neuron and v the query, Cauchy-Schwarz gives two kinds of bound:

        u·v ≤ (u·v over the coordinates seen) + |u's rest| |v's rest|
        u·v ≤ (u·v rounded) + u's error + v's error + their product

    Neurons that are `waiting` to be projected have only the second.
    The bounds only decide what to skip. Every match returned comes from the raw weights.
    """
    query, extra = _query(inverse, edges, shares, pattern, lateral)
    unit = units(pattern.reshape(1, -1), np.zeros(1, np.int64), edges, shares)
    coordinates, wholes = _coordinates(unit, basis)[0], np.empty(len(pattern), np.int16)
    coarse_rest, fine_rest = _rests(unit[0], coordinates)
    # As fine as int16 allows, unless a product with an int8 row could overflow int32.
    step, error = _round(unit[0], wholes, min(2**15 - 1, 2**24 // len(pattern)))
    coordinates /= ONE
    fine = coordinates[COARSE:]

    def rounded_bound(i: int) -> float:
        near = _whole_dot(rounded.wholes[i], wholes) * rounded.step[i] * step
        return float(
            near + (1 + rounded.error[i]) * (1 + error) - 1 + (extra[i] if len(extra) else 0)
        )

    estimate = _coarse_dots(projected.coarse, coordinates)[: len(weights)]
    for i in range(len(extra)):
        estimate[i] += extra[i]
    for i in waiting:
        estimate[i] = rounded_bound(i)
    estimate[:skipped] = -np.inf
    tried = 2 * count if floor == -np.inf else 1
    likely, estimates = _empty_ranking(min(tried, len(weights) - skipped))
    least = estimates[-1]
    for i in range(len(weights)):
        if estimate[i] > least:
            _enter(likely, estimates, i, estimate[i])
            least = estimates[-1]

    # The likeliest go first, so that the bar is high before the rest are tried against it.
    best, matches = _empty_ranking(count)
    matches[:] = floor
    for i in likely:
        _enter(best, matches, i, _match(weights, inverse, edges, query, extra, i))
        estimate[i] = -np.inf
    for i in waiting:
        if estimate[i] >= matches[-1] - MARGIN:
            _enter(best, matches, i, _match(weights, inverse, edges, query, extra, i))
        estimate[i] = -np.inf

    # Each pass lists its survivors, with no branch, so that the next can fetch ahead.
    left, kept, bar = np.empty(len(weights), np.int32), 0, np.float32(matches[-1] - MARGIN)
    rests = projected.coarse_rest
    for i in range(len(weights)):
        left[np.uint64(kept)] = i
        kept += estimate[i] + rests[i] * coarse_rest >= bar
    left, kept = left[:kept], 0
    for n in range(len(left)):
        i = int(left[n])
        estimate[i] += _dot(projected.fine[i], fine) + projected.fine_rest[i] * fine_rest
        left[kept] = i
        kept += estimate[i] >= bar
    for n in range(kept):
        i, bar = int(left[n]), matches[-1] - MARGIN
        if estimate[i] >= bar and rounded_bound(i) >= bar:
            _enter(best, matches, i, _match(weights, inverse, edges, query, extra, i))
    return best, matches


@kernel
def _coarse_dots(blocks: NDArray[np.int16], coarse: Vector) -> Vector:
    dots = np.empty((len(blocks), LANES), np.float32)
    for b in range(len(blocks)):
        block, into = blocks[b], dots[b]
        for i in range(block.shape[1]):
            total = np.float32(0)
            for j in range(COARSE):
                total += np.float32(block[j, i]) * coarse[j]
            into[i] = total
    return dots.ravel()


@kernel
def _query(
    inverse: Doubles, edges: Ids, shares: Doubles, pattern: Vector, extra: Doubles
) -> tuple[Doubles, Doubles]:
    """The pattern scaled for `_match`, and `extra` with what silence adds to silent neurons."""
    gains, query = np.empty(len(shares)), np.empty(len(pattern))
    _measure(pattern, edges, gains)
    _scale(pattern, edges, gains * shares, query)
    for f in range(len(shares)):
        if not gains[f]:
            silent = shares[f] * (inverse[:, f] == 0)
            extra = extra + silent if len(extra) else silent
    return query, extra


@kernel
def _coordinates(units: Vector, basis: Vector) -> Vector:
    """units · basisᵀ, two by four at a time, so that each value that is loaded serves several."""
    coordinates = np.empty((len(units), len(basis)), np.float32)
    for j in range(0, len(basis), 4):
        a, b, c, d = basis[j], basis[j + 1], basis[j + 2], basis[j + 3]
        for first in range(0, len(units), 2):
            second = min(first + 1, len(units) - 1)
            u, v = units[first], units[second]
            ua = ub = uc = ud = va = vb = vc = vd = np.float32(0)
            for n in range(len(u)):
                ua, va = ua + u[n] * a[n], va + v[n] * a[n]
                ub, vb = ub + u[n] * b[n], vb + v[n] * b[n]
                uc, vc = uc + u[n] * c[n], vc + v[n] * c[n]
                ud, vd = ud + u[n] * d[n], vd + v[n] * d[n]
            coordinates[first, j : j + 4] = ua, ub, uc, ud
            coordinates[second, j : j + 4] = va, vb, vc, vd
    return coordinates


@kernel
def _rests(unit: Vector, coordinates: Vector) -> tuple[np.float32, np.float32]:
    """The length that the coarse coordinates leave out, and that all of them do."""
    coarse, fine = coordinates[:COARSE], coordinates[COARSE:]
    rest = np.float64(_dot(unit, unit)) + SLACK - _dot(coarse, coarse)
    return np.float32(np.sqrt(rest)), np.float32(np.sqrt(rest - _dot(fine, fine)))


@kernel
def _round(
    unit: Vector, wholes: NDArray[np.signedinteger], levels: int
) -> tuple[np.float32, np.float32]:
    """To whole numbers up to `levels`. Returns what 1 stands for, and the length that was lost."""
    # Without its sign, a float sorts as its bits do, and a maximum of integers vectorises.
    bits, largest = unit.view(np.int32), np.int32(0)
    for j in range(len(bits)):
        largest = max(largest, np.int32(bits[j] & 0x7FFFFFFF))
    step = np.float32(np.maximum(np.int32(largest).view(np.float32), SLACK) / levels)
    scale, error = np.float32(1) / step, np.float32(0)
    for j in range(len(unit)):
        whole = np.rint(unit[j] * scale)
        wholes[j] = np.int32(whole)
        error += (unit[j] - whole * step) ** 2
    return step, np.sqrt(error)


@kernel
def _measure(vector: Vector, edges: Ids, inverse: Doubles) -> None:
    for f in range(len(edges) - 1):
        values, square = vector[edges[f] : edges[f + 1]], 0.0
        for j in range(len(values)):
            square += np.float64(values[j]) * np.float64(values[j])
        inverse[f] = 1 / np.sqrt(square) if square > 0 else 0


@kernel
def _scale(vector: Vector, edges: Ids, gains: Doubles, into: NDArray[np.floating]) -> None:
    for f in range(len(edges) - 1):
        source, target, gain = (
            vector[edges[f] : edges[f + 1]],
            into[edges[f] : edges[f + 1]],
            gains[f],
        )
        for j in range(len(source)):
            target[j] = source[j] * gain


@kernel
def _match(
    weights: Vector, inverse: Doubles, edges: Ids, query: Doubles, extra: Doubles, i: int
) -> np.float32:
    total = extra[i] if len(extra) else 0.0
    for f in range(len(edges) - 1):
        w, p = weights[i, edges[f] : edges[f + 1]], query[edges[f] : edges[f + 1]]
        product = 0.0
        for j in range(len(w)):
            product += w[j] * p[j]
        total += product * inverse[i, f]
    return np.float32(total)


@kernel
def _dot(a: NDArray[np.number], b: Vector) -> np.float32:
    total = np.float32(0)
    for j in range(len(a)):
        total += np.float32(a[j]) * b[j]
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
