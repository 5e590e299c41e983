"""What attention has lately seen at each place."""

from collections.abc import Iterable

import numpy as np

from ...dn_core.genome import Vector
from ...sensors.encoders.places import PLACES, around
from .scanner import Found

FADE = 0.75  # the share of a thing's evidence that is kept from tick to tick,
STEADY = 0.92  # and of the votes for its type


class Traces:
    """One frame says little about a small thing, so its pulls and its votes add up over frames.

    A thing takes over the strongest trace beside it. So a trace follows it across the picture,
    and outlasts a frame in which it is missed.
    """

    def __init__(self, types: int) -> None:
        self.evidence = np.zeros(PLACES)
        self.votes: Vector = np.zeros((PLACES, types), np.float32)

    def add(self, things: Iterable[Found]) -> None:
        evidence, votes = FADE * self.evidence, STEADY * self.votes
        self.evidence, self.votes = evidence.copy(), votes.copy()
        for it in things:
            near = around(it.place)
            strongest = (votes.sum(axis=1) * near).argmax()
            self.evidence[it.place] = it.pull + evidence[near].max()
            self.votes[it.place] = it.pull * it.votes + near[strongest] * votes[strongest]

    def drop_votes(self) -> None:
        """So that a teacher's correction shows at the next tick."""
        self.votes.fill(0)
