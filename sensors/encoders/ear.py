"""The ear: the latest stretches of a stream of sound, of several lengths, as X vectors.

Nothing here decides where a word begins or ends. Any stretch may be one, and the network's
matches say which.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from ..pretrained import models
from ..pretrained.graph import Floats
from ..pretrained.speech import Whisper
from ..senses import Sound
from .cochlea import FRAME
from .speech import DelayLine
from .takes import coloured_noise

WINDOW, HOP = 60, 4  # frames of 20 ms: how much is heard at once, and how often
LENGTHS = (11, 14, 17, 21, 26, 32, 40, 50)  # of the stretches that are tried
LAGS = (2, 4)  # frames between a stretch's end and the newest sound
PAUSE = 6  # frames of silence that Whisper gets after the sound, as if a sentence had ended
PARTS = 4  # a stretch's features are averaged in this many parts
RIM = 1  # frames that the cochlea's pattern takes in, on each side of a stretch


class Window(NamedTuple):
    """The latest `WINDOW` frames."""

    sound: Sound
    levels: Floats  # the cochlea's, in dB by band


class Stretch(NamedTuple):
    length: int
    lag: int


STRETCHES = [Stretch(length, lag) for length in LENGTHS for lag in LAGS]


@dataclass(frozen=True)
class Ear:
    """The cochlea always gives `sound`. A `pretrained` ear adds two layers of Whisper's encoder."""

    pretrained: bool = True
    checksums: dict[str, str] = field(default_factory=lambda: models.checksums(models.WHISPER))

    def __post_init__(self) -> None:
        if self.checksums.keys() != {models.WHISPER}:
            raise ValueError("the ear's checksums are filled in for you. Leave them out")

    @property
    def ports(self) -> dict[str, int]:
        return dict.fromkeys(("early", "late") if self.pretrained else (), PARTS * Whisper.WIDTH)

    def prepare(self) -> None:
        """Download and build the encoder, if that has not been done."""
        if self.pretrained:
            _whisper(self.checksums[models.WHISPER])

    def encode(
        self, window: Window, line: DelayLine, stretches: Sequence[Stretch]
    ) -> Iterator[dict[str, Floats]]:
        """Each stretch's vectors. All lengths give the same size, so slow speech matches fast."""
        power = 10 ** (window.levels / 10)
        power = np.maximum(power - 2 * np.quantile(power, 0.15, axis=0), 0)
        if self.pretrained:
            whisper, usual = _whisper(self.checksums[models.WHISPER])
            layers = whisper(_as_sentence(window.sound)) - usual
        for length, lag in stretches:
            taps = _pooling(line.taps, length + 2 * RIM, lag - RIM) @ power
            vectors = {"sound": line.pattern(np.asarray(taps[::-1], np.float32))}
            if self.pretrained:
                early, late = _pooling(PARTS, length, lag + PAUSE) @ layers
                vectors |= {"early": early.ravel(), "late": late.ravel()}
            yield vectors


@cache
def _pooling(parts: int, length: int, lag: int) -> Floats:
    """Averages a stretch of the window's frames in equal parts.  (parts, WINDOW)"""
    edges, frames = np.linspace(-length, 0, parts + 1)[:, None] + WINDOW - lag, np.arange(WINDOW)
    overlap = np.clip(np.minimum(frames + 1, edges[1:]) - np.maximum(frames, edges[:-1]), 0, 1)
    return np.asarray(overlap / overlap.sum(axis=1, keepdims=True), np.float32)


_HISS = np.random.default_rng(0).normal(0, 1e-4, WINDOW * FRAME).astype(np.float32)


def _as_sentence(sound: Sound) -> Sound:
    """At a usual loudness, with a pause after it."""
    gain = np.float32(0.3 / (abs(sound[-12_000:]).max() + 1e-3))
    return np.pad(gain * sound[PAUSE * FRAME :], (0, PAUSE * FRAME)) + _HISS


@cache
def _whisper(sha256: str) -> tuple[Whisper, Floats]:
    """The encoder, and its mean response to noise: the part that says only which frame it is."""
    whisper = Whisper(models.weights(models.WHISPER, sha256), WINDOW)
    random = np.random.default_rng(0)
    noises = (coloured_noise(random, WINDOW * FRAME, tilt) for tilt in (0, 1, 2) * 8)
    return whisper, np.mean([whisper(_as_sentence(noise)) for noise in noises], axis=0)
