"""A planned walk as a person is told it: each turn and sharp bend, and the street that follows."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .geo import Frame, compass
from .route import TURN_REACH_M, Direction, Points, Route

BEND_RAD, ROUND_RAD = math.radians(55), math.radians(155)  # a sharp bend, and a turn right round
SET_OFF_M = 12.0  # the way to set off is the way to the point this far along
AT_ONCE_M = 3.0  # a corner this near an end is part of setting off, or of arriving
NEAR_M = 10.0  # an end of the route that is this near the place asked for is at it
WORDS = {
    **{side: f"turn {side}" for side in ("left", "right", "round")},
    **{f"bend {side}": f"follow the bend {side}" for side in ("left", "right")},
}


class Step(NamedTuple):
    at_m: float
    kind: str  # "start", "arrive", or one of WORDS
    words: str
    street: str = ""  # that is walked from here on

    def __str__(self) -> str:
        return f"{self.words} along {self.street}" if self.street else self.words


@dataclass(frozen=True, eq=False)
class Walk:
    route: Route
    frame: Frame
    goal_m: Points  # which the route may not quite reach
    notice: str = ""  # to be shown with it
    street: Callable[[Route, float, float], str] = lambda *_: ""  # names a leg
    lead_m: float = 0.0  # it begins with a straight line to the nearest path

    def led_in_from(self, position_m: Points) -> "Walk":
        if (lead_m := math.dist(position_m, self.route.points[0])) < NEAR_M and self.route.length_m:
            return self
        return replace(self, route=self.route.led_in_from(position_m), lead_m=lead_m)

    def goal_from(self, position_m: Points) -> str:
        """Such as "36 m to the north", or nothing if it is here."""
        east, north = self.goal_m - position_m
        far_m, way = math.hypot(east, north), compass(math.atan2(north, east))
        return f"{far_m:,.0f} m to the {way}" if far_m > NEAR_M else ""

    @cached_property
    def steps(self) -> list[Step]:
        """From the start to the arrival."""
        route, kinds = self.route, self._corners()
        marks_m = [*kinds, route.length_m]
        way = compass(route.heading_rad(0, min(self.lead_m or SET_OFF_M, marks_m[0])))
        start = Step(0, "start", f"head {way} to the path")
        if self.lead_m < NEAR_M:
            start = Step(0, "start", f"head {way}", self.street(route, 0, marks_m[0]))
        corners = [
            Step(at_m, kind, WORDS[kind], self.street(route, at_m, next_m))
            for (at_m, kind), next_m in zip(kinds.items(), marks_m[1:], strict=True)
        ]
        beyond = self.goal_from(route.points[-1])
        end = f"the path ends, and the goal is {beyond}" if beyond else "arrive"
        return [start, *corners, Step(route.length_m, "arrive", end)]

    def _corners(self) -> dict[float, str]:
        """By place, in order. A bend is a corner with no junction, and the sharpest one counts."""
        route = self.route
        kinds = {turn.at_m: turn.direction.name.lower() for turn in route.turns}
        inner_m = [it for it in route.marks_m.tolist() if 0 < it < route.length_m]
        bends = {at_m: route.bend_rad(at_m) for at_m in (*inner_m, *kinds)}
        for at_m in sorted(inner_m, key=lambda it: -abs(bends[it])):
            side = (Direction.LEFT if bends[at_m] > 0 else Direction.RIGHT).name.lower()
            told = (
                abs(at_m - it) < TURN_REACH_M * (2 if side in kind else 0.5)
                for it, kind in kinds.items()
            )
            if abs(bends[at_m]) > BEND_RAD and not any(told):
                kinds[at_m] = side if np.isclose(at_m, self.lead_m) else f"bend {side}"
        worth_a_word = sorted(it for it in kinds if AT_ONCE_M < it < route.length_m - AT_ONCE_M)
        return {it: "round" if abs(bends[it]) > ROUND_RAD else kinds[it] for it in worth_a_word}
