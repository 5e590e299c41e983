"""A made-up voice, for experiments that need words and have no recordings."""

import numpy as np

from ...sensors.senses import SOUND_HZ, Sound

FORMANTS_HZ = {
    "a": (750, 1_200),
    "e": (500, 1_900),
    "i": (290, 2_300),
    "o": (480, 850),
    "u": (310, 800),
}
WORDS = ("ai", "eo", "iu", "oa", "ue", "au", "ea", "io", "oi", "ua")  # each glides between vowels


def say(word: str, random: np.random.Generator) -> Sound:
    """A buzz through two resonances. Its pace, pitch and timbre differ each time."""
    times_s = np.arange(round(random.uniform(0.35, 0.55) * SOUND_HZ)) / SOUND_HZ
    start, end = (np.multiply(FORMANTS_HZ[vowel], random.uniform(0.92, 1.08, 2)) for vowel in word)
    harmonics_hz = random.uniform(100, 160) * np.arange(1, 28)[:, None]
    resonance = sum(
        1 / (1 + ((harmonics_hz - it) / 90) ** 2) for it in np.linspace(start, end, len(times_s)).T
    )
    buzz = (resonance * np.sin(2 * np.pi * harmonics_hz * times_s)).sum(axis=0)
    return np.asarray(0.05 * buzz * np.hanning(len(times_s)) ** 0.3, np.float32)
