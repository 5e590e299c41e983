"""Finds utterances in the cochlea's frames, and shapes each moment of one into an X vector."""

from collections import deque
from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from ..senses import Image

Levels = NDArray[np.float32]  # one frame: dB by band

BACKGROUND_FRAMES = 100  # the room's noise is judged from the last two seconds
QUIETEST_DB = -88.0
RISE_DB = 5.0  # above the room's noise, to count as sound
CLEAR_DB = 9.0  # an utterance must get this far above it
PAUSE_FRAMES = 10  # a gap this long ends an utterance; a stop consonant's is shorter
SHORTEST_FRAMES, LONGEST_FRAMES = 4, 80
TAIL_DB = 35.0  # this far below an utterance's peak is its echo or a breath

TILT_DB = 12.0  # speech fades toward the high bands, so they are raised by up to this
STEADY, BROAD = 0.7, 0.6  # how much of what is steady in time, or broad in pitch, is taken away


class Phase(IntEnum):
    """Where the stream is. The first two are also the first neurons of the `word` zone."""

    SILENCE = 0
    FREE = 1  # within an utterance, which has no name yet
    END = 2  # an utterance has just ended


@dataclass(frozen=True)
class DelayLine:
    """How much of the recent past the network hears at once."""

    taps: int = 7
    stride: int = 2  # frames averaged into each tap
    range_db: float = 30.0  # below the loudest cell, all is silence, so faint noise is too

    def __post_init__(self) -> None:
        if not (1 <= self.taps <= 64 and 1 <= self.stride <= 16 and 0 < self.range_db <= 120):
            raise ValueError("a delay line has 1 to 64 taps, a stride of 1 to 16, and up to 120 dB")

    def pattern(self, power: NDArray[np.float32]) -> NDArray[np.float32]:
        """From the power above the room's noise, as (taps, bands), newest first.

        It keeps what changes, which tells words apart. It plays down loudness, and what is steady
        or broad, which tell microphones and speakers apart.
        """
        power = (power * np.logspace(0, TILT_DB / 10, power.shape[1])).astype(np.float32)
        cells = _across(np.log10(power / (power.max() + 1e-20) + 10 ** (-self.range_db / 10)), 1)
        cells -= cells.mean()
        cells -= STEADY * cells.mean(axis=0)
        return np.ravel(cells - BROAD * _across(cells, 5))

    def picture(self, pattern: NDArray[np.float32]) -> Image:
        """What a pattern looks like: time runs to the right, and pitch upward."""
        cells = pattern.reshape(self.taps, -1).T[::-1, ::-1]
        return heat(cells, float(cells.min()), float(cells.max()))


def heat(cells: NDArray[np.float32], low: float, high: float) -> Image:
    """Values as colours, from black through red to pale yellow."""
    shades = np.asarray(np.interp(cells, (low, high + 1e-9), (0, 255)), np.uint8)
    return np.ascontiguousarray(cv2.applyColorMap(shades, cv2.COLORMAP_MAGMA)[..., ::-1], np.uint8)


class Utterances:
    """The reflex that tells sound from the room's noise. It knows no words."""

    def __init__(self, line: DelayLine) -> None:
        self._line = line
        self._recent: deque[Levels] = deque(maxlen=BACKGROUND_FRAMES)
        self._smooth: deque[Levels] = deque(maxlen=BACKGROUND_FRAMES)
        self._clean: deque[Levels] = deque(maxlen=line.taps * line.stride)
        self.length = 0  # frames since this utterance began
        self._quiet = 0
        self._peak_db = self._loudest_db = -np.inf

    def follow(self, frame: Levels) -> Phase:
        """Take the next frame."""
        self._recent.append(frame)
        self._smooth.append(np.mean(list(self._recent)[-3:], axis=0))
        noise_db = np.maximum(np.quantile(self._smooth, 0.15, axis=0), QUIETEST_DB)
        rise_db = float(np.sort(frame - noise_db)[-len(frame) // 3 :].mean())
        self._clean.append(np.maximum(10 ** (frame / 10) - 2 * 10 ** (noise_db / 10), 0))

        loud = rise_db > RISE_DB and frame.max() > self._loudest_db - TAIL_DB
        if not (loud or self.length):
            return Phase.SILENCE
        self.length += 1
        self._quiet = 0 if loud else self._quiet + 1
        self._peak_db = max(self._peak_db, rise_db)
        self._loudest_db = max(self._loudest_db, float(frame.max()))
        if self._quiet < PAUSE_FRAMES:
            return Phase.FREE
        spoken = SHORTEST_FRAMES <= self.length - self._quiet <= LONGEST_FRAMES
        clear = self._peak_db > CLEAR_DB
        self.length, self._peak_db, self._loudest_db = 0, -np.inf, -np.inf
        return Phase.END if spoken and clear else Phase.SILENCE

    def pattern(self) -> NDArray[np.float32]:
        """The delay line, newest tap first."""
        line, bands = self._line, len(self._clean[-1])
        power = np.zeros((line.taps * line.stride, bands), np.float32)
        power[: len(self._clean)] = list(reversed(self._clean))
        return line.pattern(power.reshape(line.taps, line.stride, bands).mean(axis=1))


def _across(cells: NDArray[np.float32], bands: int) -> NDArray[np.float32]:
    """Blurred over neighbouring bands, each tap by itself."""
    return np.asarray(
        cv2.GaussianBlur(cells, (6 * bands + 1, 1), bands, borderType=cv2.BORDER_REFLECT)
    )
