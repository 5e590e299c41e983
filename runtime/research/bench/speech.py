"""Streams of speech for the benchmarks, and the peer that they are measured beside."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.fft import dct
from scipy.spatial.distance import cdist

from ....sensors.encoders.cochlea import FRAME
from ....sensors.files import clips
from ....sensors.pretrained.speech import log_mel
from ....sensors.senses import SOUND_HZ, Sound
from ...api import OpenBrain

PEER = "MFCC and DTW"
TICK = SOUND_HZ // 30

read = cache(clips.read)


def heard(brain: OpenBrain, stream: Sound) -> list[tuple[int, str]]:
    """Each word that it names in a stream, with the sample at which it does."""
    brain.reset()
    ticks = (
        (at + TICK, brain.predict(sound=stream[at : at + TICK]))
        for at in range(0, len(stream), TICK)
    )
    return [(at, str(answers["word"])) for at, answers in ticks if "word" in answers]


def extent(sound: Sound, range_db: float = 35) -> slice:
    """Where a clip's word is. Only the benchmark and its peer are told."""
    frames = np.diff(sound, prepend=0)[: len(sound) // FRAME * FRAME].reshape(-1, FRAME)
    levels = 10 * np.log10(np.mean(frames**2, axis=1) + 1e-12)
    floor = np.quantile(levels, 0.15) + 6 if len(levels) > 45 else -np.inf
    loud = np.flatnonzero(levels >= min(max(levels.max() - range_db, floor), levels.max() - 6))
    burst = max(
        np.split(loud, np.flatnonzero(np.diff(loud) > 9) + 1), key=lambda it: levels[it].max()
    )
    return slice(max(burst[0] - 1, 0) * FRAME, (burst[-1] + 2) * FRAME)


def level(sound: Sound) -> float:
    return float(np.sqrt(np.mean(np.square(sound, dtype=np.float64)))) + 1e-9


def mfcc(word: Sound) -> np.ndarray:
    """Twelve coefficients each 20 ms, less their mean."""
    cepstra = dct(log_mel(np.pad(word, (0, max(800 - len(word), 0)))), axis=0, norm="ortho")[
        1:13, ::2
    ].T
    return np.asarray(cepstra - cepstra.mean(axis=0))


class Templates:
    """The nearest take by dynamic time warping. It always names a word."""

    def __init__(self, takes: Sequence[Path]) -> None:
        words = [mfcc(read(path)[extent(read(path))]) for path in takes]
        self._names, self._lengths = (
            [path.parent.name for path in takes],
            np.array([*map(len, words)]),
        )
        self._frames = np.array(
            [np.pad(it, ((0, self._lengths.max() - len(it)), (0, 0))) for it in words]
        )

    def name(self, word: Sound) -> str:
        query, (count, longest, _) = mfcc(word), self._frames.shape
        costs = cdist(query, self._frames.reshape(count * longest, -1)).reshape(-1, count, longest)
        total = costs[0].cumsum(axis=1)
        for cost in costs[1:]:  # the best path to each cell, a row at a time for all takes at once
            entry = np.minimum(
                total, np.pad(total[:, :-1], ((0, 0), (1, 0)), constant_values=np.inf)
            )
            along = cost.cumsum(axis=1)
            total = along + np.minimum.accumulate(entry + cost - along, axis=1)
        ends = total[np.arange(count), self._lengths - 1] / (self._lengths + len(query))
        return self._names[int(ends.argmin())]
