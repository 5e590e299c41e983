"""What attention has lately seen at each place."""

from collections.abc import Iterable

import numpy as np

from ...dn_core.genome import Vector
from ...sensors.encoders.places import PLACES, around
from .scanner import Found

FADE = 0.75  # the share of a trace that is kept from tick to tick,
STEADY = 0.85  # and of its votes, while the thing is seen
CONVINCED = 0.95  # the evidence that it takes to mind a thing


class Traces:
    """One frame says little about a small thing, so its pulls and its votes add up over frames.

    A thing takes over the strongest trace beside it. So a trace follows it across the picture,
    and outlasts a frame in which it is missed. A pull below the `bar` is no evidence.
    """

    def __init__(self, types: int, bar: float) -> None:
        self._bar = bar
        self._evidence = np.zeros(PLACES)
        self.votes: Vector = np.zeros((PLACES, types), np.float32)

    def add(self, things: Iterable[Found]) -> None:
        evidence, votes = self._evidence, self.votes
        self._evidence, self.votes = FADE * evidence, FADE * votes
        for it in things:
            near = around(it.place)
            earlier = votes[near][votes[near].sum(axis=1).argmax()]
            self.votes[it.place] = it.pull * it.votes + STEADY * earlier
            if it.pull >= self._bar:
                self._evidence[it.place] = it.pull + FADE * evidence[near].max()

    def is_lasting(self, thing: Found) -> bool:
        """A faint thing must show for a few frames, or shadows would make the robot swerve."""
        return bool(thing.pull >= self._bar and self._evidence[thing.place] >= CONVINCED)

    def drop_votes(self) -> None:
        """So that a teacher's correction shows at the next tick."""
        self.votes.fill(0)
