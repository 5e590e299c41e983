"""A series of routes for the robot to drive, and the referee who scores them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...effectors.drive import Drive
from ...sensors.maps.route import Points, Route
from ...sensors.senses import Senses
from .campus import PATH_WIDTH_M, Campus
from .robot import TICK_S, Pose, Robot
from .traffic import Traffic

WRONG_TURN_M = 3.0  # from the route, though still on paving
GOAL_M = 8.0  # it must come to rest this close to the goal: four times the GPS noise
AT_REST_M_S = 0.1
STALL_S, STALL_M = 4.0, 1.0  # less progress than this, for this long, with nobody crossing
PUT_BACK_AHEAD_M = 2.0
MAX_INTERVENTIONS = 5  # then the route is given up


Tracks = dict[str, list[Any]]


class Intervention(NamedTuple):
    cause: str  # "collision", "off the paving", "wrong turn" or "stall"
    position_m: Points


@dataclass
class Attempt:
    """How one route went, or is going."""

    route: Route
    progress_m: float = 0.0
    offset_m: float = 0.0  # from the route's line
    metres: float = 0.0  # driven
    seconds: float = 0.0
    arrived: bool = False
    obstacles: list[Points] = field(default_factory=list)
    interventions: list[Intervention] = field(default_factory=list)
    trails: list[list[Points]] = field(default_factory=list)  # a new one at each putting down

    @property
    def clean(self) -> bool:
        return self.arrived and not self.interventions

    def score(self) -> dict[str, object]:
        causes = [intervention.cause for intervention in self.interventions]
        return {
            "arrived": self.arrived,
            "interventions": len(causes),
            "collisions": causes.count("collision"),
            "metres": round(self.metres, 1),
            "seconds": round(self.seconds, 1),
            "turns": len(self.route.turns),
            "obstacles": len(self.obstacles),
            "causes": causes,
        }


class Course:
    """The robot as a body for the loop. Its senses end when the last route does."""

    def __init__(
        self, campus: Campus, robot: Robot, routes: Sequence[Route], obstacles: float = 0
    ) -> None:
        self.campus, self.robot, self.routes = campus, robot, routes
        self.traffic = Traffic(robot, obstacles)
        self.attempts: list[Attempt] = []
        self._under_way = False
        self._milestone = (0.0, 0.0)  # progress and time, when it last got somewhere

    @property
    def attempt(self) -> Attempt:
        return self.attempts[-1]

    @property
    def done(self) -> float:
        """The share of the course that is behind it."""
        part = self.attempt.progress_m / self.attempt.route.length_m if self._under_way else 1
        return (len(self.attempts) - 1 + part) / len(self.routes)

    def truth(self) -> dict[str, float]:
        """The robot's, with how far it is to the left of its route. Each route is an episode."""
        route, at_m = self.attempt.route, self.attempt.progress_m
        on_route = Pose(route.point(at_m), route.heading_rad(at_m - 1, at_m + 1))
        _, left_m = on_route.relative(self.robot.pose.position_m)
        return self.robot.truth() | {"offset": round(left_m, 3), "episode": len(self.attempts)}

    def scores(self) -> list[dict[str, object]]:
        return [attempt.score() for attempt in self.attempts]

    def tracks(self) -> Tracks:
        """What a map of it shows, as plain lists."""
        attempts = self.attempts
        lists: Tracks = {
            "trails": [trail[::5] + trail[-1:] for attempt in attempts for trail in attempt.trails],
            "starts": [attempt.route.points[0] for attempt in attempts],
            "goals": [attempt.route.points[-1] for attempt in attempts],
            "obstacles": [spot for attempt in attempts for spot in attempt.obstacles],
            "interventions": [spot for attempt in attempts for _, spot in attempt.interventions],
        }
        return {kind: [np.round(one, 1).tolist() for one in many] for kind, many in lists.items()}

    def sense(self) -> Senses | None:
        if not self._under_way:
            if len(self.attempts) == len(self.routes):
                return None
            self.attempts.append(Attempt(self.routes[len(self.attempts)]))
            self.attempt.obstacles = self.traffic.lay(self.attempt.route)
            self._put_down(0.0)
            self.robot.battery = 1.0
            self._under_way = True
        return self.robot.sense()

    def act(self, drive: Drive) -> None:
        self.traffic.advance()
        self.robot.act(drive)
        if not self._under_way:
            return
        attempt, position = self.attempt, self.robot.pose.position_m
        moved_m = math.dist(attempt.trails[-1][-1], position)
        attempt.trails[-1].append(position)
        attempt.metres += moved_m
        attempt.seconds += TICK_S
        attempt.progress_m, attempt.offset_m = attempt.route.locate(position, attempt.progress_m)
        if attempt.progress_m > self._milestone[0] + STALL_M or self.traffic.crossing:
            self._milestone = attempt.progress_m, attempt.seconds

        at_goal = attempt.route.length_m - attempt.progress_m + attempt.offset_m < GOAL_M
        if cause := self._fault(position, at_goal):
            attempt.interventions.append(Intervention(cause, position))
            if len(attempt.interventions) == MAX_INTERVENTIONS:
                self._under_way = False
            else:
                self._put_down(attempt.progress_m + PUT_BACK_AHEAD_M)
        elif at_goal and moved_m < AT_REST_M_S * TICK_S:
            attempt.arrived, self._under_way = True, False

    def _fault(self, position: Points, at_goal: bool) -> str | None:
        if self.robot.touching:
            return "collision"
        if self.campus.distance_to_path_m(position) > PATH_WIDTH_M / 2:
            return "off the paving"
        if self.attempt.offset_m > WRONG_TURN_M and not at_goal:
            return "wrong turn"
        if self.attempt.seconds - self._milestone[1] > STALL_S * (2 if at_goal else 1):
            return "stall"
        return None

    def _put_down(self, at_m: float) -> None:
        attempt, route = self.attempt, self.attempt.route
        at_m = min(at_m, route.length_m - 1)
        self.traffic.clear_around(route.point(at_m))
        self.robot.place(Pose(route.point(at_m), route.heading_rad(at_m, at_m + 1)))
        attempt.progress_m, attempt.offset_m = at_m, 0.0
        attempt.trails.append([route.point(at_m)])
        self._milestone = at_m, attempt.seconds
