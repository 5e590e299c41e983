"""Taught words as orders to the robot."""

import math
from dataclasses import replace

from ...effectors.drive import STOP, Drive
from ...effectors.guidance import Guidance
from ...sensors.maps.route import Direction
from ..agent import Agent, Tick
from .brake import Brake, Halt

SURE = 0.6  # of the votes, for any order but to stop
DIRECTION_S = 10.0  # on a campus a word names the next turning, as the GPS would
SWERVE_S = 1.0  # a car that knows no directions just steers that way


class Orders:
    def __init__(self, agent: Agent, brake: Brake) -> None:
        self._brake, self._has_directions = brake, "direction" in agent.imposable
        hearing = agent.brain.config.words
        self._meanings = {w.casefold(): m for w, m in (hearing.commands if hearing else {}).items()}
        self._way, self._until, self._last = Direction.STRAIGHT, -math.inf, STOP

    def hear(self, tick: Tick, now: float) -> None:
        """A word that is being taught orders nothing."""
        self._last, answer = tick.drive, tick.answers.get("word")
        if answer is None or "word" in tick.guidance.teach:
            return
        order = self._meanings.get(str(answer.value).casefold())
        if order == "stop":
            self._brake.pull(Halt.WORD)
        elif order == "go" and answer.confidence >= SURE:
            self._brake.release(Halt.WAITING, Halt.WORD)
        elif order and answer.confidence >= SURE:
            self._way = Direction[order.upper()]
            self._until = now + (DIRECTION_S if self._has_directions else SWERVE_S)

    def steer(self, guidance: Guidance, now: float) -> Guidance:
        """The guidance, with the order that still stands."""
        if now > self._until:
            return guidance
        if self._has_directions:
            return replace(guidance, impose={**guidance.impose, "direction": int(self._way)})
        if not self._last.throttle:
            return guidance
        return replace(guidance, drive=Drive(self._way - Direction.STRAIGHT, self._last.throttle))
