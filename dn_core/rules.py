"""The network's equations in plain NumPy. Tests hold the kernels to these.

Shapes: n neurons, d values in all fields side by side, f fields, k winners.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .genome import Vector

Ids = NDArray[np.int64]


def match(
    weights: Vector, pattern: Vector, edges: Ids, shares: NDArray[np.float64]
) -> NDArray[np.float64]:
    """rᵢ = Σ share · cos(wᵢ, p) over the fields.  (n, d), (d,), (f + 1,), (f,) → (n,)

    An all-zero vector has no direction. It matches another all-zero vector at 1, and
    anything else at 0, so silence is a pattern like any other.
    """
    total = np.zeros(len(weights))
    for share, (start, stop) in zip(shares, pairwise(edges), strict=True):
        w, p = weights[:, start:stop].astype(np.float64), pattern[start:stop].astype(np.float64)
        lengths = np.linalg.norm(w, axis=1) * np.linalg.norm(p)
        both_silent = np.asarray(~w.any(axis=1) & ~p.any(), np.float64)
        total += share * np.divide(w @ p, lengths, out=both_silent, where=lengths > 0)
    return total


def rank(matches: NDArray[np.float64], count: int) -> tuple[Ids, Vector]:
    """The best neurons and their matches, best first.

    Matches are compared as float32, so that rounding in a sum does not break a tie. Ties go to
    the elder.
    """
    rounded = matches.astype(np.float32)
    best = np.argsort(-rounded, kind="stable")[:count]
    return best, rounded[best]


def fire(ranked: Vector, winners: int) -> Vector:
    """yᵢ = (rᵢ − rₖ₊₁) / (r₁ − rₖ₊₁).  (k + 1,) → (k,)

    In an area of k neurons or fewer the worst stands in for rₖ₊₁. Equal matches all fire at 1.
    """
    lead = ranked[:winners] - ranked[-1:]
    return lead / lead[0] if len(lead) and lead[0] > 0 else np.ones_like(lead)


def learning_rate(age: Ids) -> NDArray[np.float64]:
    """(1 + μ(n)) / n: a true mean while young, then one that slowly forgets."""
    amnesia = np.interp(age, (20, 200), (0, 2)) + np.maximum(0, age - 200) / 2_000
    return np.asarray((1 + amnesia) / age)


def adapt(weights: Vector, pattern: Vector, rates: NDArray[np.float64]) -> Vector:
    """w ← w + rate · (p − w).  (k, d), (d,), (k,) → (k, d)"""
    old = weights.astype(np.float64)
    return np.asarray(old + rates[:, None] * (pattern - old), np.float32)
