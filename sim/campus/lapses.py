"""The instructor's deliberate bad driving, with learning off.

A robot that has only seen the middle of the path cannot find its way back there.
"""

import math

import numpy as np

from ...effectors.drive import STOP, Drive
from ...sensors.maps.route import Direction
from .course import Course
from .pointer import Sighting
from .pursuit import BEND_RAD, LOOK_AHEAD_M, pursued
from .robot import TICK_S

TURNING, LATE_TURNS = 0.3, 0.6  # the steering at which a turn begins, and the share begun late
SWERVE_EVERY_S, SWERVE_S = 3.5, 0.7
STRAY_EVERY_S, STRAY_S, STRAY_M = 4.0, (2.0, 3.5), 1.2  # toward a line this far from the middle
RECOVERY_S = 2.0  # before it may stray again


class Lapses:
    def __init__(self, course: Course, random: np.random.Generator) -> None:
        self._course, self._random = course, random
        self._swerve, self._swerve_s, self._turning = 0.0, 0.0, False
        self._stray_m, self._stray_s = 0.0, 0.0

    def stray(self, direction: Direction, obstacle: Sighting | None) -> Drive | None:
        """Drive along the path's edge, which from there stands upright, as a thing's side does."""
        attempt = self._course.attempt
        route, ahead_m = attempt.route, attempt.progress_m + LOOK_AHEAD_M
        self._stray_s -= TICK_S
        if (
            obstacle
            or direction != Direction.STRAIGHT
            or attempt.offset_m > STRAY_M
            or ahead_m + 2 > route.length_m
            or abs(route.bend_rad(ahead_m)) > BEND_RAD
            or len(self._course.attempts) == 1
        ):
            self._stray_s = min(self._stray_s, 0)
        elif self._stray_s < -RECOVERY_S and self._random.random() < TICK_S / STRAY_EVERY_S:
            self._stray_s = self._random.uniform(*STRAY_S)
            self._stray_m = self._random.choice((-1, 1)) * STRAY_M
        if self._stray_s <= 0:
            return None
        across_rad = route.heading_rad(ahead_m - 1, ahead_m + 1) + math.pi / 2
        aside_m = self._stray_m * np.array([math.cos(across_rad), math.sin(across_rad)])
        return pursued(self._course.robot.pose, route.point(ahead_m) + aside_m)

    def swerve(self, right: Drive, obstacle: Sighting | None, *, at_wheel: bool) -> Drive | None:
        """Leave the `right` way for a moment, or begin a turn late."""
        self._swerve_s -= TICK_S
        if at_wheel and self._random.random() < TICK_S / SWERVE_EVERY_S:
            self._swerve, self._swerve_s = self._random.uniform(-0.9, 0.9), SWERVE_S
        turning = abs(right.steering) > (0.1 if self._turning else TURNING)
        if (
            turning
            and not self._turning
            and self._swerve_s < -1
            and not obstacle
            and self._random.random() < LATE_TURNS
        ):
            self._swerve, self._swerve_s = -2 * right.steering, self._random.uniform(0.3, 1.0)
        self._turning = turning
        close = obstacle and obstacle.distance_m < 2.8
        if self._swerve_s <= 0 or close or right == STOP or self._course.attempt.offset_m > 0.9:
            return None
        return right._replace(steering=min(max(right.steering + self._swerve, -1), 1))
