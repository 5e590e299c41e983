"""Z as advice to a person who is walking."""

from collections import deque
from enum import StrEnum

from .drive import Drive

VEER, MOVING = 0.25, 0.2  # the steering that is worth a word, and the least throttle
STEADY_TICKS = 3


class Heading(StrEnum):
    LEFT = "left"
    STRAIGHT = "straight"
    RIGHT = "right"
    STOP = "stop"

    @classmethod
    def of(cls, drive: Drive) -> "Heading":
        if drive.throttle < MOVING:
            return cls.STOP
        return (
            cls.STRAIGHT
            if abs(drive.steering) < VEER
            else cls.LEFT
            if drive.steering < 0
            else cls.RIGHT
        )

    @property
    def drive(self) -> Drive:
        """What a walker teaches by giving this heading."""
        steering = {Heading.LEFT: -0.7, Heading.RIGHT: 0.7}.get(self, 0.0)
        return Drive(steering, 0.0 if self is Heading.STOP else 0.7)


class Steadier:
    """Keeps the advice from flickering. A stop passes at once, and wipes what came before."""

    def __init__(self) -> None:
        self._recent: deque[Drive] = deque(maxlen=STEADY_TICKS)

    def heading(self, drive: Drive) -> Heading:
        if Heading.of(drive) is Heading.STOP:
            self._recent.clear()
            return Heading.STOP
        self._recent.append(drive)
        return Heading.of(sorted(self._recent)[len(self._recent) // 2])
