"""What a body reports at one tick."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]  # height × width × (red, green, blue)
Sound = NDArray[np.float32]  # one channel at SOUND_HZ, from −1 to 1
Reading = NDArray[Any]  # a picture, sound, or a vector of numbers

SOUND_HZ = 16_000
MAX_SIDE = 16_384
NUMBERS = ("speed_m_s", "battery")


class SourceError(ValueError):
    """A file or device cannot be read as what it should be."""


@dataclass(frozen=True)
class Senses:
    """Only what a real robot could measure. A simulator's truth is never in here.

    A number that is not finite counts as absent, and a grey picture is made RGB.
    """

    camera: Image | None = None
    sound: Sound | None = None  # all that was heard since the last tick
    position_m: tuple[float, float] | None = None  # a GPS fix, east and north of the map's origin
    place: tuple[float, float] | None = None  # a real GPS fix, as latitude and longitude
    speed_m_s: float | None = None  # from the wheels
    battery: float | None = None  # from 0 to 1
    bump: bool | None = None  # it has hit something since the last tick
    fresh: bool = False  # the body was just put down, so what came before is no context
    channels: Mapping[str, Reading] = field(default_factory=dict)  # any others that it declares
    cropped: bool = False  # the picture is of one thing, so all of its middle square counts

    def __post_init__(self) -> None:
        clean: dict[str, object] = {name: _number(name, getattr(self, name)) for name in NUMBERS}
        for name in ("position_m", "place"):
            if (pair := getattr(self, name)) is not None:
                both = [_number(name, it) for it in np.ravel(pair).tolist()]
                clean[name] = tuple(both) if len(both) == 2 and None not in both else None
        if self.bump is not None:
            clean["bump"] = bool(self.bump)
        if self.camera is not None:
            clean["camera"] = as_picture("camera", self.camera)
        if self.sound is not None:
            clean["sound"] = as_sound(self.sound)
        for name, value in clean.items():
            object.__setattr__(self, name, value)

    def channel(self, name: str) -> Any:
        """What came on a channel, or None."""
        if name in self.channels:
            return self.channels[name]
        return getattr(self, name) if name in ("camera", "sound", *NUMBERS) else None


def as_picture(channel: str, value: object, *, copy: bool = True) -> Image:
    """By default a copy, since a camera may use its buffer again while this one is needed."""
    array = np.asarray(value)
    array = array[..., None] if array.ndim == 2 else array
    if (
        array.dtype != np.uint8
        or array.shape[2:] not in ((1,), (3,), (4,))
        or not (array.size and max(array.shape) <= MAX_SIDE)
    ):
        raise SourceError(
            f"{channel} takes a picture, height × width × 3 of uint8, "
            f"not {np.shape(array)} of {array.dtype}"
        )
    if array.shape[2] == 1:
        return array.repeat(3, axis=2)
    return array[..., :3].copy() if copy else np.ascontiguousarray(array[..., :3])


def as_sound(value: object) -> Sound:
    """Held to 16 bits, so that a recording has just what was heard."""
    array = np.asarray(value)
    if array.dtype.kind != "f" or array.shape[1:] not in ((), (1,)) or not array.ndim:
        raise SourceError(
            f"sound takes one channel of float32 at {SOUND_HZ:,} Hz, from −1 to 1, "
            f"not {array.shape} of {array.dtype}"
        )
    return from_pcm(to_pcm(np.clip(np.nan_to_num(array.ravel()), -1, 1).astype(np.float32)))


def to_pcm(sound: Sound) -> bytes:
    return np.clip(np.rint(sound * 2**15), -(2**15), 2**15 - 1).astype("<i2").tobytes()


def from_pcm(pcm: bytes) -> Sound:
    return np.asarray(np.frombuffer(pcm, "<i2") / 2**15, np.float32)


def _number(name: str, value: Any) -> float | None:
    try:
        return None if value is None or not math.isfinite(value) else float(value)
    except OverflowError:
        return None
    except TypeError as error:
        raise SourceError(f"{name} takes a number, not {value!r:.40}") from error
