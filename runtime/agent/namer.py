"""A second opinion on what a thing is, from a close look at it."""

import math

import numpy as np

from ...config import Skill
from ...dn_core.genome import Vector
from ...effectors.actions import Value
from .learner import Learner, Ports
from .tick import Memory, memories

SAY = 0.75  # its share of the votes; the scanning area has the rest
SAME_LOOK = 0.97  # the match of the very same view


class Namer:
    """Its areas read the attended `fixation`. They never say whether anything is there."""

    def __init__(self, learner: Learner, name: str, skill: Skill) -> None:
        self._learner, self._fixations = learner, skill.fixations
        self._port, self._row = f"{name}_fixation", f"{name}_fixations"
        readers = [area for area, genes in skill.y.items() if self._port in genes.reads]
        self._areas = learner.writers(["type"], readers)

    def revise(
        self, x: Ports, place: int, votes: Vector, cue: Vector
    ) -> tuple[Vector, tuple[Memory, ...]]:
        """The votes for a thing's type, and the memories that changed them.

        It cannot judge a type that was never touched by the horizon, so it lets that stand. A type
        with many memories, as one that is long waited for has, does not win by numbers alone.
        """
        fixation = self._fixation(x, place)
        if not (fixation and self._voters(int((votes * cue).argmax()))):
            return votes, ()
        out = self._learner.step(fixation, {}, self._areas)
        own = out.response["type"].copy()
        for kind in np.flatnonzero(own).tolist():
            own[kind] /= math.sqrt(self._voters(kind) or 1)
        own /= own.sum() or 1
        return np.asarray(votes + SAY * (own - votes)), memories(out, self._areas)

    def learn(self, x: Ports, place: int, kind: Value) -> None:
        if fixation := self._fixation(x, place):
            self._learner.overrule(fixation, {"type": kind}, SAME_LOOK)
            self._learner.step(fixation, {"type": kind}, self._areas)

    def _voters(self, kind: int) -> int:
        network = self._learner.brain.network
        return sum(len(network.voters(area, "type", kind)) for area in self._areas)

    def _fixation(self, x: Ports, place: int) -> Ports:
        fixation = self._fixations.at(x[self._row], place) if self._fixations else None
        return {} if fixation is None else {self._port: fixation}
