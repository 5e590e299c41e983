"""An errand: three kinds of landmark stand in view, and the robot is sent to one of them."""

import math
from collections.abc import Sequence

import numpy as np

from ...effectors.actions import Values
from ...effectors.drive import Drive
from .pointer import sightings
from .pursuit import pursued
from .robot import Pose, Robot

BEARINGS_RAD, RANGE_M = (-0.6, 0.0, 0.6), (4.5, 6.5)
STOP_M, THERE_M = 1.8, 3.0  # from its middle: where a teacher stops, and what counts as there
THROTTLE = 0.5
EAGERNESS = 3.5  # times the steering of an arc, which would swing by the goal's neighbour


class Errand:
    """Takes away the world's other things, and sets its own where nothing stands between."""

    def __init__(
        self, robot: Robot, kinds: Sequence[str], goal: str, random: np.random.Generator
    ) -> None:
        self._robot, world = robot, robot.world
        starts = world.campus.segments[:, 0]
        while True:
            for thing in list(world.things):
                world.remove(thing)
            start, heading_rad = random.choice(starts), random.uniform(0, math.tau)
            bearings = heading_rad + random.permutation(BEARINGS_RAD) + random.normal(0, 0.04, 3)
            spots = (
                start + random.uniform(*RANGE_M, (3, 1)) * np.c_[np.cos(bearings), np.sin(bearings)]
            )
            if self._is_clear([*spots, *(spots + start) / 2]):
                robot.place(Pose(start, heading_rad))
                for kind, spot in zip(kinds, spots, strict=True):
                    world.add(kind, spot, random.uniform(0, math.tau))
                if len(sightings(robot)) == len(kinds):
                    break
        self._goal = next(it for it in world.things if it.kind == goal)

    @property
    def touch(self) -> Values:
        """A teacher's finger on the goal, if that is in view."""
        return next((it.touch for it in sightings(self._robot) if it.thing is self._goal), {})

    @property
    def drive(self) -> Drive:
        """How a teacher goes there."""
        gap_m = math.dist(self._robot.pose.position_m, self._goal.position_m)
        steering = EAGERNESS * pursued(self._robot.pose, self._goal.position_m).steering
        return Drive(min(max(steering, -1), 1), THROTTLE if gap_m > STOP_M else 0.0)

    @property
    def there(self) -> bool:
        """Whether it is by the goal, nearer to it than to the others, and touches nothing."""
        robot = self._robot
        gaps_m = {it: math.dist(it.position_m, robot.pose.position_m) for it in robot.world.things}
        return gaps_m[self._goal] <= min(THERE_M, *gaps_m.values()) and not robot.touching

    def _is_clear(self, spots: Sequence[np.ndarray]) -> bool:
        campus = self._robot.world.campus
        return all(
            campus.is_open(spot, 2)
            and all(math.dist(spot, it.position_m) > 2 for it in campus.trees)
            for spot in spots
        )
