"""The campus's teachers: the GPS, which gives directions, and a scripted driving instructor."""

import math
from dataclasses import replace

import numpy as np

from ...effectors.dodge import AIM, UTMOST, Dodge, dodged
from ...effectors.drive import STOP, Drive
from ...effectors.guidance import NOTHING, Guidance
from ...sensors.maps.follower import Follower
from ...sensors.maps.route import Direction
from ...sensors.senses import Senses
from .campus import LANDMARKS
from .course import Attempt, Course
from .lapses import Lapses
from .pointer import Sighting, idle_touch, sightings
from .pursuit import BEND_RAD, LOOK_AHEAD_M, pursued
from .robot import TICK_S

WIDE_M, HASTE = 0.6, 1.5  # for each metre wider of the line than that, it looks this much less far
DEMONSTRATED_SHARE = 0.3  # of a newborn's course
TAKE_OVER_M = 0.4  # it takes over this far off the route's line, or at a bend,
HOLD_S = 2.0  # and keeps the wheel this much longer than it must
HEED_M = 5.0  # where it begins to mind an obstacle
BERTH_M, EAGERNESS = 0.99, 2.0  # from a barrel's middle, and the steering for each radian
LATEST_M = {"barrel": 2.3, "person": 1.2}  # any nearer, and it could not avoid one
ROOMY = 4.0  # the steering that it would spend on passing a barrel with a metre more room


class Navigator:
    """Imposes the coming direction, from the noisy fix, the wheels and the planned route."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._following: tuple[Attempt, Follower] | None = None

    def guide(self, senses: Senses) -> Guidance:
        attempt = self._course.attempt
        if self._following is None or self._following[0] is not attempt:
            self._following = attempt, Follower(attempt.route)
        follower = self._following[1]
        if senses.fresh:
            follower.doubt()
        direction = follower.follow(senses.position_m, TICK_S, senses.speed_m_s)
        return Guidance(
            impose={"direction": Direction.STRAIGHT if direction is None else direction},
            truth=self._course.truth(),
        )


class Instructor:
    """Stands in for a person at the console. It knows the robot's true pose, but all that it gives
    is the wheel and one touch of the picture, and what it teaches is what the motors get.

    It drives the first routes itself. On the rest the network drives, and the instructor takes the
    wheel for turnings and obstacles, and to bring it back. It has its `Lapses` too.
    """

    def __init__(self, course: Course, seed: int, *, newborn: bool) -> None:
        self._course, self._navigator = course, Navigator(course)
        share = DEMONSTRATED_SHARE if newborn else 0
        self._demonstrations = max(math.ceil(share * len(course.routes)), 1)
        self._random = np.random.default_rng([seed, 4])
        self.attended: int | None = None  # the place that the console would show boxed
        self._steering = 0.0
        self._lapses = Lapses(course, self._random)
        self._lateness = 0.0  # with learning off, it leaves some things late
        self._holding_s = 0.0

    def guide(self, senses: Senses) -> Guidance:
        told, seen = self._navigator.guide(senses), sightings(self._course.robot)
        direction = Direction(int(told.impose["direction"]))
        obstacle = next((it for it in seen if it.kind not in LANDMARKS), None)
        obstacle = obstacle if obstacle and obstacle.distance_m < HEED_M else None
        right = STOP if direction == Direction.ARRIVED else self.drive(obstacle)
        self._steering = right.steering
        touch = obstacle.touch if obstacle else idle_touch(seen, self.attended, self._random)
        told = replace(told, teach=touch, mirrored=True)
        if obstacle and obstacle.distance_m > np.interp(
            self._lateness, (0, 1), (HEED_M, LATEST_M[obstacle.kind])
        ):
            self._steering = 0.0
            return replace(told, drive=self.drive())
        if not obstacle:
            self._lateness = self._random.uniform(-0.5, 1)
        lapse = self._lapses.stray(direction, obstacle)
        if lapse := lapse or self._lapses.swerve(right, obstacle, at_wheel=self._holding_s > 0):
            return replace(told, drive=lapse)
        if self._is_needed(senses, direction, obstacle):
            harmless = touch.get("type") not in (NOTHING, "barrel") and right == self.drive()
            if harmless and abs(right.steering) > 0.2:
                touch = {}  # or it would take the turn to be because of the thing
            return replace(told, drive=right, teach={**right._asdict(), **touch})
        return told

    def drive(self, obstacle: Sighting | None = None) -> Drive:
        """Follow the route, going round a barrel and waiting for a person."""
        path = self._pursue()
        if obstacle is None:
            return path
        if obstacle.kind == "person":
            near = np.interp(obstacle.ahead_m, (2.4, 4.2), (1, 0))
            across = np.interp(abs(obstacle.left_m), (1.6, 2.2), (1, 0))
            return Drive(path.steering, float(path.throttle * (1 - near * across)))
        bearing_rad = math.atan2(obstacle.left_m, obstacle.ahead_m)
        berth_rad = math.asin(min(BERTH_M / obstacle.distance_m, 1))
        left, right = (-EAGERNESS * (bearing_rad + side * berth_rad) for side in (1, -1))
        line_m, _ = self._course.campus.nearest_line(obstacle.thing.position_m)
        room_m = obstacle.left_m - self._course.robot.pose.relative(line_m)[1]  # more on its right
        wish = AIM * path.steering + self._steering / 4 + ROOMY * room_m
        return dodged(path, Dodge(left, right, brake=0.2), wish, UTMOST)

    def _pursue(self) -> Drive:
        """Pure pursuit: the arc through a point a little further along the route."""
        attempt, (position, heading_rad) = self._course.attempt, self._course.robot.pose
        ahead_m = (
            attempt.progress_m + LOOK_AHEAD_M - HASTE * np.clip(attempt.offset_m - WIDE_M, 0, 0.7)
        )
        if ahead_m <= attempt.route.length_m:
            aim = attempt.route.point(ahead_m)
        else:  # the GPS has yet to say "arrived": carry on along the path
            forward = np.array([math.cos(heading_rad), math.sin(heading_rad)])
            aim, _ = self._course.campus.nearest_line(position + LOOK_AHEAD_M * forward)
        return pursued(self._course.robot.pose, aim)

    def _is_needed(self, senses: Senses, direction: Direction, obstacle: Sighting | None) -> bool:
        attempt = self._course.attempt
        self._holding_s -= TICK_S
        if (
            len(self._course.attempts) <= self._demonstrations
            or obstacle
            or direction != Direction.STRAIGHT
            or abs(attempt.route.bend_rad(attempt.progress_m + LOOK_AHEAD_M)) > BEND_RAD
            or attempt.offset_m > TAKE_OVER_M
            or (senses.speed_m_s or 0) < 0.5
        ):
            self._holding_s = HOLD_S
        return self._holding_s > 0
