"""Trains the probes and their controls, and scores them on episodes that they have not seen."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import stats

from ..experiments.findings import Estimate, Progress
from . import controls, probes
from .samples import Array, Matrix, Samples, classes

FOLDS = 5
CROSS_BELOW = 30_000  # samples. With fewer, every episode takes a turn in the test
OURS, MAJORITY, SHUFFLED = "activations", "majority guess", "shuffled labels"
RAW, HISTORY, UNTRAINED = "raw input", "input history", "untrained network"


class Fold(NamedTuple):
    train: Array
    watch: Array  # for choosing when to stop
    test: Array


@dataclass(frozen=True)
class Study:
    names: list[list[str]]  # of each column's classes
    truth: Array  # (tested, columns)
    episode: Array  # of each tested sample
    guesses: dict[tuple[str, str], Array]  # by what the probe read, and its kind
    reliance: Array  # of the linear probe, on each neuron

    @property
    def controls(self) -> list[str]:
        return [read for read in dict.fromkeys(read for read, _ in self.guesses) if read != OURS]

    def score(self, read: str, kind: str | None = None) -> Estimate:
        """The share that it got right: of one kind of probe, or of the better."""
        value, reach = self._mean(self._hits(read, kind))
        return Estimate(value, (max(value - reach, 0), min(value + reach, 1)))

    def by_column(self, read: str, kind: str) -> list[float]:
        return [float(it) for it in (self.guesses[read, kind] == self.truth).mean(axis=0)]

    def beats(self, control: str) -> bool:
        """Whether the 95% interval of the better probe's lead lies above 0."""
        lead, reach = self._mean(self._hits(OURS) - self._hits(control))
        return lead - reach > 0

    def verdict(self) -> str:
        beaten = [control for control in self.controls if self.beats(control)]
        if not {MAJORITY, SHUFFLED} <= {*beaten}:
            many = max(map(len, self.names))
            nothing = "Nothing was found: the probes do not clearly beat guessing."
            hint = (
                f"The target has {many} classes. If they are amounts, add 0.5 to have them binned."
            )
            return f"{nothing} {hint}" if many > 32 else nothing
        found = f"The activations hold the target. The probes beat: {', '.join(beaten)}."
        if rest := [control for control in self.controls if control not in beaten]:
            return (
                f"{found} They do not beat: {', '.join(rest)}. "
                "So the network may only be passing on its input."
            )
        if untried := [it for it in (RAW, HISTORY, UNTRAINED) if it not in self.controls]:
            return f"{found} Not tried, for lack of data: {', '.join(untried)}."
        return found

    def _hits(self, read: str, kind: str | None = None) -> Array:
        kinds = [its for what, its in self.guesses if what == read and kind in (None, its)]
        hits: Array = max(
            ((self.guesses[read, it] == self.truth).mean(axis=1) for it in kinds), key=np.sum
        )
        return hits

    def _mean(self, values: Array) -> tuple[float, float]:
        """And its 95% interval's reach. Episodes are independent of each other; frames are not."""
        _, group = np.unique(self.episode, return_inverse=True)
        residuals, count = np.bincount(group, values - values.mean()), group.max() + 1
        error = np.sqrt(count / (count - 1) * (residuals**2).sum()) / len(values)
        return float(values.mean()), float(stats.t.ppf(0.975, count - 1) * error)


def study(
    samples: Samples,
    tested: int | None = None,
    progress: Progress = lambda _t, it, _n: it,
    *,
    kinds: Collection[str] = probes.HIDDEN,
    controlled: bool = True,
) -> Study:
    """With `tested`, whole episodes with about that many samples are held out.

    Unless it is `controlled`, the majority guess is the only control.
    """
    rows = samples.rows
    columns = [classes(column) for column in samples.target[rows].T]
    labels, episode = np.stack([its for its, _ in columns], axis=1), samples.episode[rows]
    folds = _folds(episode, tested)
    majority = [[np.bincount(column[fold.train]).argmax() for column in labels.T] for fold in folds]
    guesses = {(MAJORITY, "none"): np.repeat(majority, [len(fold.test) for fold in folds], axis=0)}
    reliance = np.zeros(samples.activations.shape[1])

    sources = {read: it for read, it in _sources(samples) if controlled or read == OURS}
    for read, make in progress("Probing", sources.items(), len(sources)):
        features, used = probes.prepared(make()[rows])
        for kind, fold in product(kinds, folds):
            said = []
            for column in labels.T:
                taught = (
                    np.random.default_rng(0).permutation(column) if read == SHUFFLED else column
                )
                probe = probes.fit(kind, features, taught, fold.train, fold.watch)
                said.append(probe.predict(features[fold.test]))
                if (read, kind) == (OURS, "linear"):
                    reliance[used] += probes.reliance(probe, features[fold.watch])
            before = [guesses[read, kind]] if (read, kind) in guesses else []
            guesses[read, kind] = np.vstack([*before, np.transpose(said)])
    test = np.concatenate([fold.test for fold in folds])
    return Study([names for _, names in columns], labels[test], episode[test], guesses, reliance)


def _sources(samples: Samples) -> Iterator[tuple[str, Callable[[], Matrix]]]:
    """Each is made only when its turn comes, to spare memory."""
    yield from ((read, lambda: samples.activations) for read in (OURS, SHUFFLED))
    if samples.inputs is not None:
        yield RAW, lambda: samples.inputs
        yield HISTORY, lambda: controls.history(samples.inputs, samples.episode)
    if samples.untrained is not None:
        yield UNTRAINED, lambda: samples.untrained


def _folds(episode: Array, tested: int | None) -> list[Fold]:
    _, group, sizes = np.unique(episode, return_inverse=True, return_counts=True)
    order = np.random.default_rng(0).permutation(len(sizes))
    if tested:
        tests = [
            order[: np.clip(np.searchsorted(sizes[order].cumsum(), tested) + 1, 2, len(order) - 2)]
        ]
    else:
        parts = np.array_split(order, FOLDS)
        tests = parts if len(episode) < CROSS_BELOW or len(order) < 4 * FOLDS else parts[:1]
    folds: list[Fold] = []
    for test in tests:
        rest = np.roll(order[~np.isin(order, test)], len(folds))
        watch, train = np.split(rest, [max(len(rest) // 8, 1)])
        folds.append(Fold(*(np.flatnonzero(np.isin(group, some)) for some in (train, watch, test))))
    return folds
