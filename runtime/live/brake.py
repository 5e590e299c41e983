"""Whether the robot may move, and if not, why."""

import math
from enum import StrEnum

from ...sensors.senses import Senses

GLITCH_S = 2.0  # after longer than this with no picture, it waits to be told to go


class Halt(StrEnum):
    """From the easiest to lift to the hardest."""

    WAITING = "It waits for you to drive, or to press Go."
    CAMERA = "The camera gave no picture."
    LINK = "The link to the teacher who was driving dropped."
    WORD = "It heard the word to stop."
    BUTTON = "It was stopped by a teacher, or by their leaving the page."


class Brake:
    """It is on at the start: a robot never moves just because its program was run."""

    def __init__(self, *, needs_picture: bool) -> None:
        self.halt: Halt | None = Halt.WAITING
        self._needs_picture, self._seen = needs_picture, -math.inf

    def pull(self, why: Halt) -> None:
        self.halt = max(self.halt or why, why, key=list(Halt).index)

    def release(self, *liftable: Halt) -> None:
        if self.halt in liftable:
            self.halt = None

    def holds(self, senses: Senses, now: float) -> bool:
        """Whether the motors must be still at this tick."""
        if senses.camera is not None:
            self._seen = now
        elif self._needs_picture:
            if now - self._seen > GLITCH_S and not self.halt:
                self.pull(Halt.CAMERA)
            return True
        return self.halt is not None
