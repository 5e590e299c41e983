"""Finds the word in what a teacher said, and imagines it in noise and in a hall."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..senses import SOUND_HZ, Sound
from .cochlea import FRAME

GAP = 11  # frames of quiet that can lie inside a word, as before the t of "left"
SHORTEST, LONGEST = 5, 90  # frames
SILENT_DB, RISE_DB, CLEAR_DB = -95.0, 6.0, 9.0  # of full scale, and above the room's noise
TAIL_DB = 25.0  # this far below a take's peak is its echo or a breath
VOICED, VOICED_FRAMES = 0.17, 3  # how periodic a vowel is, and for how long
PITCH_LAGS = slice(SOUND_HZ // 500, SOUND_HZ // 65)
NOISE_DB, ECHO_S = -10.0, 0.6


class Take(NamedTuple):
    start: int  # in frames
    stop: int
    peak_db: float


def takes(sound: Sound) -> list[Take]:
    """The bursts of sound that stand out of the room's noise, in order."""
    if not len(frames := _frames(sound)):
        return []
    levels = 10 * np.log10(np.mean(frames**2, axis=1) + 1e-12)
    heard = levels[levels > SILENT_DB]
    # A clip that was trimmed to its word has no noise to judge.
    noise_db = float(np.quantile(heard, 0.15)) if len(heard) > 40 else SILENT_DB
    found, free = [], np.ones(len(levels), bool)
    while free.any() and (peak_db := float(levels[free].max())) > noise_db + CLEAR_DB:
        loud = free & (levels >= min(max(peak_db - TAIL_DB, noise_db + RISE_DB), peak_db - 6))
        places = np.flatnonzero(loud)
        bursts = np.split(places, np.flatnonzero(np.diff(places) > GAP) + 1)
        burst = max(bursts, key=lambda it: levels[it].max())
        found.append(Take(int(burst[0]), int(burst[-1]) + 1, peak_db))
        free[max(burst[0] - GAP, 0) : burst[-1] + 1 + GAP] = False
    return sorted(found)


def is_spoken(sound: Sound, take: Take) -> bool:
    """Whether it is as long as a word and has a vowel, which a breath or a key's click lacks."""
    if not SHORTEST <= take.stop - take.start <= LONGEST:
        return False
    pairs = sliding_window_view(sound[take.start * FRAME : take.stop * FRAME], 2 * FRAME)
    spectra = abs(np.fft.rfft(pairs[:: FRAME // 2] * np.hanning(2 * FRAME), 4 * FRAME))
    # With its spectrum flattened, a rumble no longer repeats itself, and a voice still does.
    ripple = spectra / (cv2.blur(spectra, (31, 1), borderType=cv2.BORDER_REFLECT) + 1e-9) - 1
    hz = np.fft.rfftfreq(4 * FRAME, 1 / SOUND_HZ)
    low = (hz > 80) & (hz < 1_500)
    repeats = np.fft.irfft(ripple * low)[:, PITCH_LAGS] / np.fft.irfft(low)[0]
    held = cv2.blur(cv2.dilate(repeats, np.ones((1, 3))), (1, VOICED_FRAMES))
    return bool(held.max() > VOICED)


def variants(sound: Sound, word: slice) -> Iterator[Sound]:
    """As it was said, then over a noise, and then with an echo. The same sound gives the same."""
    random, level = np.random.default_rng(zlib.crc32(sound.tobytes())), _rms(sound[word])
    yield sound
    yield sound + coloured_noise(random, len(sound), 1) * np.float32(level * 10 ** (NOISE_DB / 20))
    times_s = np.arange(SOUND_HZ // 2) / SOUND_HZ
    echo = random.normal(size=len(times_s)) * 10 ** (-3 * times_s / ECHO_S)
    echo /= np.linalg.norm(echo)
    echo[0], size = 1, len(sound) + len(echo)
    hall = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(echo, size))[: len(sound)]
    yield np.asarray(hall * level / _rms(hall[word]), np.float32)


def coloured_noise(random: np.random.Generator, samples: int, tilt: float) -> Sound:
    """Of power 1, falling as frequency to the power of `tilt`: 0 is white, and 1 is pink."""
    hz = np.fft.rfftfreq(samples, 1 / SOUND_HZ)
    noise = np.fft.irfft(
        np.fft.rfft(random.normal(size=samples)) / (hz + 100) ** (tilt / 2), samples
    )
    return np.asarray(noise / _rms(noise), np.float32)


def _frames(sound: Sound) -> NDArray[np.float32]:
    """With the high pitches raised, so that an s counts and a hum does not."""
    sharp = sound - np.float32(0.9) * np.append(sound[:1], sound[:-1])
    return sharp[: len(sharp) // FRAME * FRAME].reshape(-1, FRAME)


def _rms(sound: NDArray[np.floating]) -> float:
    return float(np.sqrt(np.mean(np.square(sound, dtype=np.float64)))) + 1e-9
