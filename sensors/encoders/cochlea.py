"""The cochlea: a stream of sound in, one frame of hair-cell firing every 20 ms out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..senses import SOUND_HZ, Sound

FRAME = SOUND_HZ // 50
TAPS = 512  # 32 ms, by when the lowest band has rung down
STRIDE = 4  # cells are read this often; their several phases fill the gaps
THRESHOLD = 1e-5  # of full scale: the faintest motion that a hair cell reports


@dataclass(frozen=True)
class Cochlea:
    """Gammatone bands from low to high, each with hair cells at several phase shifts."""

    bands: int = 24
    low_hz: float = 120.0
    high_hz: float = 3_600.0  # within a telephone's range, so that any common rate sounds alike
    phases: int = 4

    def __post_init__(self) -> None:
        if not (2 <= self.bands <= 256 and 2 <= self.phases <= 16):
            raise ValueError("a cochlea has 2 to 256 bands, and 2 to 16 phases")
        if not 50 <= self.low_hz < self.high_hz < SOUND_HZ / 2:
            raise ValueError(f"low_hz and high_hz must rise from 50 to below {SOUND_HZ // 2}")

    @property
    def centres_hz(self) -> NDArray[np.float64]:
        """Evenly spaced on Glasberg and Moore's ERB scale, as along the basilar membrane."""
        return np.geomspace(self.low_hz + 228.8, self.high_hz + 228.8, self.bands) - 228.8

    def impulse_responses(self) -> NDArray[np.float32]:
        """t³ · exp(−2π · 1.019 · ERB · t) · cos(2πft + phase), at unit gain.

        Its shape is (bands, phases, taps).
        """
        t, f = np.arange(TAPS) / SOUND_HZ, self.centres_hz[:, None, None]
        phase = np.linspace(0, 2 * np.pi, self.phases, endpoint=False)[:, None]
        envelope = t**3 * np.exp(-2 * np.pi * 1.019 * (24.7 + 0.108 * f) * t)
        wave = envelope * np.cos(2 * np.pi * f * t + phase)
        wave -= envelope * wave.sum(-1, keepdims=True) / envelope.sum(-1, keepdims=True)  # no DC
        return np.asarray(2 * wave / envelope.sum(-1, keepdims=True), np.float32)


class HairCells:
    """A cochlea at work. Frames fall on a fixed grid, however the sound is cut into blocks."""

    def __init__(self, cochlea: Cochlea) -> None:
        self._bands = cochlea.bands
        self._filters = cochlea.impulse_responses()[..., ::-1].reshape(-1, TAPS).copy()
        self._heard = np.zeros(TAPS - 1, np.float32)

    def hear(self, sound: Sound) -> Iterator[NDArray[np.float32]]:
        """Each frame that this block completes: every band's level, in dB of full scale."""
        self._heard = np.concatenate([self._heard, sound])
        while len(self._heard) >= TAPS - 1 + FRAME:
            windows = sliding_window_view(self._heard[: TAPS - 1 + FRAME], TAPS)[::STRIDE]
            self._heard = self._heard[FRAME:]
            motion = self._filters @ windows.T.copy()
            # A hair cell fires on one half of the wave only, and its response is compressed.
            firing = np.maximum(motion, 0).reshape(self._bands, -1).mean(axis=1)
            yield 20 * np.log10(firing + np.float32(THRESHOLD))
