"""Taught words as orders to the robot."""

import math
from dataclasses import replace

from ...effectors.drive import CAR, STOP, Drive
from ...effectors.gate import Gate, Halt
from ...effectors.guidance import Guidance
from ...sensors.maps.route import Direction
from ..agent import Agent, Tick

SURE = 0.6  # of the votes, for any order but to stop
DIRECTION_S = 10.0  # on a campus a word names the next turning, as the GPS would
SWERVE_S = 1.0  # a car that knows no directions just steers that way
TURNING = 0.3  # less steering than this is just keeping to the path


class Orders:
    def __init__(self, agent: Agent, gate: Gate) -> None:
        self._agent, self._gate = agent, gate
        self._has_directions = "direction" in agent.imposable
        self._way, self._until, self._last = Direction.STRAIGHT, -math.inf, STOP

    def hear(self, tick: Tick, now: float) -> None:
        """A word that is being taught orders nothing."""
        self._last, answer = tick.drive, tick.answers.get("word")
        if self._is_overruled(tick):
            self._until = -math.inf
        if answer is None or "word" in tick.guidance.teach:
            return
        orders = (skill.order(str(answer.value)) for skill in reversed(self._agent.skills.values()))
        order = next(filter(None, orders), None)
        if order == "stop":
            self._gate.halt(Halt.WORD)
        elif order == "go" and answer.confidence >= SURE:
            self._gate.lift(Halt.WAITING, Halt.WORD)
        elif order and answer.confidence >= SURE:
            self._way = Direction[order.upper()]
            if not self._is_overruled(tick):
                self._until = now + (DIRECTION_S if self._has_directions else SWERVE_S)

    def steer(self, guidance: Guidance, now: float) -> Guidance:
        """The guidance, with the order that still stands."""
        if now > self._until:
            return guidance
        if self._has_directions:
            return replace(guidance, impose={**guidance.impose, "direction": int(self._way)})
        if not self._last.throttle or self._agent.actions.keys() != CAR.keys():
            return guidance
        return replace(
            guidance, drive=Drive(self._way - Direction.STRAIGHT, self._last.throttle), actions={}
        )

    def _is_overruled(self, tick: Tick) -> bool:
        """What a word has been taught to mean comes before the table. A word that was said while
        driving up to a turning has not been taught another way, so it still names that turning.
        """
        if not any(it.state in ("obeying", "seeking") for it in tick.thoughts.values()):
            return False
        steering, way = float(tick.predicted.get("steering", 0)), self._way - Direction.STRAIGHT
        return not self._has_directions or (abs(steering) > TURNING and steering * way <= 0)
