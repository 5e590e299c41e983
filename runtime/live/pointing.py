"""A name that is said while a teacher points at a thing."""

import math

from ...effectors.actions import Values
from ...effectors.guidance import NOTHING
from ..agent import Agent, Tick

POINTING_S = 10.0  # after a place is chosen. Any later, a word is about something else


class Pointing:
    """Turns the two into a touch, so that the word comes to ask for that type of thing.

    A thing that has no type yet takes the word as its type. An order names nothing.
    """

    def __init__(self, agent: Agent) -> None:
        self._agent, self._until = agent, -math.inf
        self._word = self._earlier = ""  # the one in Z, and the one that was as they began to point
        self.touch: Values = {}  # for the next tick to teach

    def begin(self, now: float) -> None:
        self._until, self._earlier = now + POINTING_S, self._word

    def hear(self, tick: Tick, now: float) -> None:
        word, place = tick.held.get("word", ""), tick.guidance.impose.get("place")
        self.touch, self._word = {}, word
        if word != self._earlier:
            self._earlier = ""
        if (
            now < self._until
            and place is not None
            and word not in ("", self._earlier)
            and word in self._agent.brain.labels.get("word", ())
            and not any(skill.order(word) for skill in self._agent.skills.values())
        ):
            kind = tick.predicted.get("type", NOTHING)
            self.touch = {"place": place, "type": word if kind == NOTHING else kind}
            self._until = -math.inf
