"""The network's equations in plain NumPy. Tests hold the kernels to these.

Shapes: n neurons, d values in all fields side by side, f fields, k winners.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .genome import Area, Vector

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


def fire(ranked: Vector, winners: int, reach: float = 0.0) -> Vector:
    """yᵢ = (rᵢ − rₖ₊₁) / (r₁ − rₖ₊₁).  (k + 1,) → (k,)

    In an area of k neurons or fewer the worst stands in for rₖ₊₁. Equal matches all fire at 1.
    With a `reach`, rₖ₊₁ is at least 1 − reach · (1 − r₁). So where one memory fits closely, the
    memories of other scenes have no say, however few neurons there are.
    """
    loser = ranked[-1:]
    if reach:
        loser = np.maximum(loser, 1 - reach * np.maximum(1 - ranked[:1], 1e-6))
    lead = np.maximum(ranked[:winners] - loser, 0)
    return np.asarray(lead / lead[0] if len(lead) and lead[0] > 0 else np.ones_like(lead))


def settle(units: Vector, matches: Vector, leaks: Vector) -> Vector:
    """Where winners come to rest if each inhibits the others by their likeness.  (k, d), (k,) × 2

        dy/dt = r − (U·Uᵀ + diag(leak)) · y = 0

    Their blend y·U is then as near to the input as it can be, so each gets credit only for what
    the others do not explain. A rate below 0 is below its resting one. A neuron's leak is the
    area's `inhibition` over its age, so of two that hold one scene, the more taught one fires.
    """
    return np.asarray(np.linalg.solve(units @ units.T + np.diag(leaks), matches), np.float32)


def learning_rate(age: Ids) -> NDArray[np.float64]:
    """(1 + μ(n)) / n: a true mean while young, then one that slowly forgets."""
    amnesia = np.interp(age, (20, 200), (0, 2)) + np.maximum(0, age - 200) / 2_000
    return np.asarray((1 + amnesia) / age)


def adapt(weights: Vector, pattern: Vector, rates: NDArray[np.float64]) -> Vector:
    """w ← w + rate · (p − w).  (k, d), (d,), (k,) → (k, d)"""
    old = weights.astype(np.float64)
    return np.asarray(old + rates[:, None] * (pattern - old), np.float32)


def recruit(matches: Vector, genes: Area) -> bool:
    """Whether a lesson is new enough to bear a neuron.  (k,), best first"""
    return bool(matches[0] < genes.recruit_below)


class Rules(NamedTuple):
    """An area's rules. Replace any of them with a function of your own, of the same shapes.

    match(weights, pattern, edges, shares) → a match for each neuron.
        `weights` has a row for each neuron, and `pattern` is the input, with its fields side by
        side in order of name. Field i is `edges[i]:edges[i + 1]`, and counts for `shares[i]`.
    recruit(matches, genes) → whether to bear a neuron.
        `matches` are the winners', best first, and `genes` is the `Area`.
    learning_rate(ages) → a rate for each winner.
        `ages` count this lesson too. Give 1 at age 1, so that a newborn copies its input.
    adapt(weights, pattern, rates) → the winners' new weights.
        `weights` has a row for each winner, and `rates` are their learning rates times firing.
    """

    match: Callable[[Vector, Vector, Ids, NDArray[np.float64]], NDArray[np.float64]] = match
    recruit: Callable[[Vector, Area], bool] = recruit
    learning_rate: Callable[[Ids], NDArray[np.float64]] = learning_rate
    adapt: Callable[[Vector, Vector, NDArray[np.float64]], Vector] = adapt


def deviate(
    deviations: Vector, weights: Vector, pattern: Vector, ages: Ids, firing: Vector
) -> Vector:
    """β ← the amnesic mean of |w − p|, from the second lesson on.  (k, d), (k, d), (d,) → (k, d)"""
    rates = (ages > 1) * firing * learning_rate(np.maximum(ages - 1, 1))
    return adapt(deviations, abs(weights - pattern), rates)


def synaptic_factors(deviations: Vector, ages: Ids) -> Vector:
    """From age 20, f falls from 1 at β/β̄ = 1 to 0 at 1.5. It rises again if β falls.  (n, d)"""
    ratios = deviations / (deviations.mean(axis=1, keepdims=True) + 1e-12)
    return np.where(ages[:, None] < 20, 1, np.clip(3 - 2 * ratios, 0, 1)).astype(np.float32)


def surviving_shares(
    factors: Vector, edges: Ids, shares: NDArray[np.float64]
) -> NDArray[np.float64]:
    """A field that keeps under a fifth of its synapses hands its say to the others.  → (n, f)"""
    kept = np.add.reduceat(factors, edges[:-1], axis=1, dtype=np.float64) / np.diff(edges)
    says = shares * np.minimum(5 * kept, 1)
    return np.asarray(says * shares.sum() / says.sum(axis=1, keepdims=True))


def trimmed_match(
    weights: Vector, factors: Vector, pattern: Vector, edges: Ids, shares: NDArray[np.float64]
) -> NDArray[np.float64]:
    """`match`, with each neuron's weights and its view of the pattern both times its factors."""
    rows = zip(weights, factors, surviving_shares(factors, edges, shares), strict=True)
    return np.array([match((f * w)[None], f * pattern, edges, says)[0] for w, f, says in rows])


def novelty(deviations: Vector, weights: Vector, pattern: Vector) -> float:
    """Σ max(|w − p| − β, 0) / Σ |p|: what is off by more than these synapses usually are.  (d,)"""
    surprise = np.maximum(abs(weights - pattern) - deviations, 0).sum()
    return min(float(surprise / (abs(pattern).sum() + 1e-12)), 1.0)
