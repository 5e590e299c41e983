"""Obstacles on a route: barrels that stand in the way, and people who cross it."""

import math
from dataclasses import dataclass

import numpy as np

from ...sensors.maps.route import TURN_RAD, Points, Route
from .robot import Robot
from .world import Thing

PEOPLE = 0.2  # their share of the obstacles, away from corners
APART_M = 12.0  # from each other, and from the route's ends
OFF_CENTRE_M = 0.5  # at most, so that a robot that keeps to the middle hits every barrel
NOTICE_M = 8.0  # a person sets off when the robot is this close, timed to get in its way
WALK_M = 14.0  # and is gone after this far
ELBOW_M = 0.8  # people go round the robot, though it may drive into them
NEAR_M = 6.0


@dataclass
class Walker:
    thing: Thing
    crossing_m: Points  # where their way meets the route
    velocity_m_s: Points
    left_m: float = WALK_M
    walking: bool = False


class Traffic:
    """Lays `density` obstacles on a route, on average."""

    def __init__(self, robot: Robot, density: float) -> None:
        self._robot, self._world, self._density = robot, robot.world, density
        self._random = np.random.default_rng([robot.world.campus.seed, 8])
        self._laid: list[Thing] = []
        self._walkers: list[Walker] = []
        self.crossing = False  # whether somebody is walking across just ahead

    def lay(self, route: Route) -> list[Points]:
        """Take up the last route's obstacles, and return where this one's are."""
        for thing in self._laid.copy():
            self._take_up(thing)
        random, room_m = self._random, route.length_m - 2 * APART_M
        count = random.binomial(round(2 * self._density), 0.5) if self._density else 0
        count = min(count, int(room_m / APART_M))
        slack_m = np.sort(random.uniform(0, room_m - APART_M * (count - 1), count))
        return [self._put(route, APART_M * (n + 1) + at_m) for n, at_m in enumerate(slack_m)]

    def advance(self) -> None:
        """Let one tick pass."""
        robot_m, self.crossing = self._robot.pose.position_m, False
        for walker in self._walkers.copy():
            walker.walking |= math.dist(robot_m, walker.crossing_m) < NOTICE_M
            walker.walking |= math.dist(robot_m, walker.thing.position_m) < NEAR_M
            if not walker.walking:
                continue
            step_m = walker.velocity_m_s * self._robot.tick_s
            away_m = walker.thing.position_m + step_m - robot_m
            self.crossing |= (gap_m := math.hypot(*away_m)) < NEAR_M
            room_m = min(ELBOW_M, math.dist(walker.thing.position_m, robot_m))
            self._world.move(walker.thing, robot_m + away_m * max(1, room_m / gap_m))
            walker.left_m -= math.hypot(*step_m)
            if walker.left_m < 0:
                self._take_up(walker.thing)

    def clear_around(self, spot_m: Points) -> None:
        """Make room for a robot that is being put back."""
        for thing in self._laid.copy():
            if math.dist(thing.position_m, spot_m) < 3:
                self._take_up(thing)

    def _put(self, route: Route, at_m: float) -> Points:
        random, middle_m = self._random, route.point(at_m)
        across_rad = route.heading_rad(at_m - 1, at_m + 1) + random.choice((-1, 1)) * math.pi / 2
        cornering = any(abs(route.bend_rad(at_m + near_m)) > TURN_RAD for near_m in (-3, 0, 3))
        person = random.random() < PEOPLE or cornering  # a barrel there would leave no way round
        across_rad += person * random.uniform(-0.3, 0.3)
        across = np.array([math.cos(across_rad), math.sin(across_rad)])
        speed_m_s, meeting_s = random.uniform(0.7, 1.3), random.uniform(3.5, 5.0)
        aside_m = speed_m_s * meeting_s if person else random.uniform(0, OFF_CENTRE_M)
        thing = self._world.add("person" if person else "barrel", middle_m - aside_m * across, 0)
        self._laid.append(thing)
        if person:
            self._walkers.append(Walker(thing, middle_m, speed_m_s * across))
        return middle_m

    def _take_up(self, thing: Thing) -> None:
        self._walkers = [walker for walker in self._walkers if walker.thing is not thing]
        self._laid.remove(thing)
        self._world.remove(thing)
