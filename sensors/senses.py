"""What a body reports at one tick."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]  # height × width × (red, green, blue)
Sound = NDArray[np.float32]  # one channel at SOUND_HZ, from −1 to 1

SOUND_HZ = 16_000


class SourceError(ValueError):
    """A file or device cannot be read as what it should be."""


@dataclass(frozen=True)
class Senses:
    """Only what a real robot could measure. A simulator's truth is never in here."""

    camera: Image | None = None
    sound: Sound | None = None  # all that was heard since the last tick
    position_m: tuple[float, float] | None = None  # a GPS fix, east and north of the map's origin
    place: tuple[float, float] | None = None  # a real GPS fix, as latitude and longitude
    speed_m_s: float | None = None  # from the wheels
    battery: float | None = None  # from 0 to 1
    bump: bool | None = None  # it has hit something since the last tick
    fresh: bool = False  # the body was just put down, so what came before is no context

    def __post_init__(self) -> None:
        if self.sound is not None:  # held to 16 bits, so that a recording has just what was heard
            object.__setattr__(self, "sound", from_pcm(to_pcm(self.sound)))


def to_pcm(sound: Sound) -> bytes:
    return np.clip(np.rint(sound * 2**15), -(2**15), 2**15 - 1).astype("<i2").tobytes()


def from_pcm(pcm: bytes) -> Sound:
    return np.asarray(np.frombuffer(pcm, "<i2") / 2**15, np.float32)
