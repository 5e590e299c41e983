"""The channels that a body declares, and the check of what arrives on them."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Literal

import numpy as np
import PIL.Image

from .files.video import as_shown, shrunk
from .senses import Reading, Senses, SourceError, as_picture, as_sound

WEBCAM = "webcam"  # where a body has this second picture, things are named from it

Channel = Literal["picture", "sound"] | int  # the last is the size of a vector of numbers
Channels = Mapping[str, Channel]

BUILT_IN = {it.name for it in fields(Senses)} - {"channels", "cropped"}


def sensed(readings: Mapping[str, object], declared: Channels) -> Senses:
    """Readings by channel, checked. One that is None is absent."""
    given: dict[str, Any] = {"channels": {}}
    for name, value in readings.items():
        if name not in declared and name not in BUILT_IN - {"camera", "sound"}:
            raise SourceError(f"there is no channel {name!r}, only {', '.join(declared)}")
        if value is None:
            continue
        if name not in declared:
            given[name] = value
            continue
        reading = _checked(name, value, declared[name])
        usual = (name, declared[name]) in (("camera", "picture"), ("sound", "sound"))
        (given if usual else given["channels"])[name] = reading
    return Senses(**given)


def _checked(name: str, value: object, channel: Channel) -> Reading:
    if channel == "picture":
        value = as_shown(value) if isinstance(value, PIL.Image.Image) else value
        return shrunk(as_picture(name, value, copy=False)).copy()
    if channel == "sound":
        return as_sound(value)
    try:
        with np.errstate(over="ignore"):
            numbers = np.array(value, np.float32).ravel()
    except (TypeError, ValueError, OverflowError) as error:
        raise SourceError(f"{name} takes {channel} numbers, not {value!r:.40}") from error
    if len(numbers) != channel:
        raise SourceError(f"{name} takes {channel} numbers, not {len(numbers)}")
    return numbers
