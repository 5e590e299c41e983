"""Drive commands, in Donkeycar's units."""

from typing import NamedTuple


class Drive(NamedTuple):
    steering: float  # −1 is full left, 1 is full right
    throttle: float  # −1 is full reverse, 1 is full ahead


STOP = Drive(0.0, 0.0)


def smooth(previous: Drive | None, wanted: Drive, smoothing: float) -> Drive:
    """Keep a share of the previous steering. Throttle passes at once, so a stop is never late."""
    if previous is None:
        return wanted
    return Drive(smoothing * previous.steering + (1 - smoothing) * wanted.steering, wanted.throttle)
