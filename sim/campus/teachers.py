"""The campus's teachers: the GPS, which gives directions, and a scripted driving instructor."""

import math
from dataclasses import replace

import numpy as np

from ...effectors.dodge import Dodge, dodged
from ...effectors.drive import STOP, Drive
from ...effectors.guidance import Guidance
from ...sensors.maps.follower import Follower
from ...sensors.maps.route import Direction
from ...sensors.senses import Senses
from .course import Attempt, Course
from .pointer import Pointer
from .robot import TICK_S, TIGHTEST_TURN_M
from .showing import show

LOOK_AHEAD_M = 2.8
CRUISE, CORNERING = 0.8, 0.6  # throttle when straight, and at full steering
DEMONSTRATED_SHARE = 0.3  # of a newborn's course
TAKE_OVER_M, HAND_BACK_M = 1.0, 0.4  # from the route's line
SWERVE_EVERY_S, SWERVE_S = 4.0, 0.7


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
    """Says the right action at every tick, from the robot's true pose.

    It drives the first routes itself. On the rest the network drives, and the instructor takes
    the wheel only to bring it back or round an obstacle. Now and then it swerves on purpose,
    since a pupil that has only seen the middle of the path cannot find its way back there.
    """

    def __init__(self, course: Course, seed: int, *, newborn: bool) -> None:
        self._course, self._navigator = course, Navigator(course)
        self._demonstrations = math.ceil(DEMONSTRATED_SHARE * len(course.routes)) if newborn else 0
        self._random = np.random.default_rng([seed, 4])
        self._pointer = Pointer(course.robot, self._random)
        course.prelude = lambda: show(course.robot, self._random)
        self.pupils_place: int | None = None  # where it last attended, as Z shows
        self._rescuing, self._steering = False, 0.0
        self._swerve, self._swerve_s = 0.0, 0.0

    def guide(self, senses: Senses) -> Guidance:
        told = self._navigator.guide(senses)
        direction = Direction(int(told.impose["direction"]))
        right = STOP if direction == Direction.ARRIVED else self._pursue()
        attended, glances = self._pointer.point(direction, self.pupils_place)
        if self._course.waiting:
            return replace(told, drive=STOP, glances=[attended, *glances] if attended else glances)
        dodge = Dodge(*(float(attended.get(zone, 0)) for zone in Dodge._fields))
        clear = dodged(right, dodge, self._steering)
        self._steering = clear.steering
        wheel = self._wheel(clear, senses, dodging=dodge.brake > 0)
        return replace(
            told, teach=right._asdict() | attended, drive=wheel, glances=glances, mirrored=True
        )

    def _pursue(self) -> Drive:
        """Pure pursuit: the arc through a point a little further along the route."""
        attempt, (position, heading_rad) = self._course.attempt, self._course.robot.pose
        route, ahead_m = attempt.route, attempt.progress_m + LOOK_AHEAD_M
        if ahead_m <= route.length_m:
            aim = route.point(ahead_m)
        else:  # the GPS has yet to say "arrived": carry on along the path
            forward = np.array([math.cos(heading_rad), math.sin(heading_rad)])
            aim, _ = self._course.campus.nearest_line(position + LOOK_AHEAD_M * forward)
        east, north = aim - position
        bearing_rad = math.atan2(north, east) - heading_rad
        curvature = 2 * math.sin(bearing_rad) / math.hypot(east, north)
        steering = float(np.clip(-curvature * TIGHTEST_TURN_M, -1, 1))
        return Drive(steering, CRUISE + (CORNERING - CRUISE) * abs(steering))

    def _wheel(self, right: Drive, senses: Senses, *, dodging: bool) -> Drive | None:
        """What the instructor's own hands do, if anything."""
        offset_m = self._course.attempt.offset_m
        self._rescuing = offset_m > (HAND_BACK_M if self._rescuing else TAKE_OVER_M)
        self._swerve_s -= TICK_S
        if self._random.random() < TICK_S / SWERVE_EVERY_S:
            self._swerve, self._swerve_s = self._random.uniform(-0.8, 0.8), SWERVE_S

        dawdling = (senses.speed_m_s or 0) < 0.5
        if right == STOP or self._rescuing or dawdling or dodging:
            return right
        if self._swerve_s > 0 and offset_m < 0.7:
            return Drive(right.steering + self._swerve, right.throttle)
        return right if len(self._course.attempts) <= self._demonstrations else None
