"""What a probe is trained on: one row for each tick of some episodes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ....sensors.senses import SourceError

Matrix = Any  # a NumPy array of float32, or a sparse one in CSR form
Array = NDArray[Any]

MIN_EPISODES = 5
MAX_CLASSES, BINS = 1_000, 8
FEW_VALUES = 16  # a target of fractions with no more than these is not binned


@dataclass(frozen=True)
class Samples:
    """Each episode's rows are in order of time. Each column of `target` is scored on its own."""

    activations: Matrix
    target: Array
    episode: Array
    inputs: Matrix | None = None  # what the network was given
    untrained: Matrix | None = None  # the activations of a network that has learned nothing
    position: Array | None = None  # (n, 2), for place fields
    scored: Array | None = None  # the rows that count. The others are only history

    def check(self, origin: str) -> None:
        """Raise a SourceError unless they can be probed."""
        lengths = {name: it.shape[0] for name, it in vars(self).items() if it is not None}
        if len({*lengths.values()}) > 1:
            told = ", ".join(f"{name} has {count:,}" for name, count in lengths.items())
            raise SourceError(
                f"{origin}: the arrays differ in length: {told}. Give each one row a sample"
            )
        for name, array in vars(self).items():
            values = array.data if sparse.issparse(array) else array
            if array is not None and values.dtype.kind == "f" and not np.isfinite(values).all():
                raise SourceError(
                    f"{origin}: {name} holds NaN or infinity. Leave those samples out"
                )
        if (episodes := len(np.unique(self.episode[self.rows]))) < MIN_EPISODES:
            raise SourceError(
                f"{origin}: too few episodes: it has {episodes}, and a probe is tested on whole "
                f"episodes that it has not seen. Give {MIN_EPISODES} or more, or cut a long run "
                "into stretches with --stretch"
            )
        if any((column == column[0]).all() for column in self.target[self.rows].T):
            raise SourceError(
                f"{origin}: the target is constant, so there is nothing to find. Choose another"
            )

    @property
    def rows(self) -> NDArray[np.int64]:
        return np.arange(len(self.episode)) if self.scored is None else np.flatnonzero(self.scored)


def classes(values: Array) -> tuple[NDArray[np.int64], list[str]]:
    """Each value's class, and their names. A continuous target is cut into equally full bins."""
    kinds, labels = np.unique(values, return_inverse=True)
    numeric = values.dtype.kind in "fiu"
    whole = not numeric or (kinds == kinds.round()).all()
    if len(kinds) <= (MAX_CLASSES if whole else FEW_VALUES):
        return labels, [
            f"{kind:.3g}" if not whole else str(kind).removesuffix(".0") for kind in kinds.tolist()
        ]
    if not numeric:
        raise SourceError(
            f"the target has {len(kinds):,} names. Give one with {MAX_CLASSES:,} or fewer"
        )
    cuts = np.unique(np.quantile(values, np.arange(1, BINS + 1) / BINS, method="lower"))
    if len(cuts) == 1:  # nearly all are the largest
        cuts = kinds[-2:]
    return np.searchsorted(cuts, values), [f"≤ {cut:.3g}" for cut in cuts]


def firing_matrix(neurons: Array, rates: Array, counts: Array, width: int) -> Matrix:
    """From the neurons that fired and their rates, tick after tick, and how many each tick had."""
    ends = np.append(0, np.cumsum(counts))
    return sparse.csr_array((rates.astype(np.float32), neurons, ends), shape=(len(counts), width))


def ahead(samples: Samples, ticks: int) -> tuple[Array, Array]:
    """The target that many ticks later, and the rows whose episode lasts that long."""
    later, known = shifted(samples.episode, ticks)
    return samples.target[later], known if samples.scored is None else known & samples.scored


def shifted(episode: Array, ticks: int) -> tuple[NDArray[np.int64], Array]:
    """For each row, the one that many ticks on in its episode, and whether there is one."""
    order = np.argsort(episode, kind="stable")
    wanted = np.argsort(order) + ticks
    other = order[np.clip(wanted, 0, len(order) - 1)]
    return other, (wanted >= 0) & (wanted < len(order)) & (episode[other] == episode)
