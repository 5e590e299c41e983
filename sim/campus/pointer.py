"""The instructor's finger: where to look, what is there, and what to do about it."""

import math
from typing import NamedTuple

import numpy as np

from ...effectors.dodge import Dodge
from ...effectors.guidance import NOTHING, Value
from ...sensors.encoders.windows import COLUMNS, PLACES, ROWS, apart
from ...sensors.maps.route import Direction
from .campus import LANDMARKS
from .robot import Robot

RANGE_M = 7.0  # things are taught out to here...
FAINT_M = 10.0  # ...and beyond here they count as nothing
AT, NEAR = (
    0.8,
    1.6,
)  # in places: a thing is at those within the first, and not at those beyond the second
HEED_M, EAGERNESS = 4.7, 2.0  # where it begins to dodge, and its steering for each radian
BERTH_M = 0.95  # from a barrel's middle to the robot's; they touch at 0.6

Glance = dict[str, Value]


class Sighting(NamedTuple):
    kind: str
    across: float
    down: float
    ahead_m: float
    left_m: float

    @property
    def distance_m(self) -> float:
        return math.hypot(self.ahead_m, self.left_m)

    @property
    def place(self) -> int:
        return int(self.down * ROWS) * COLUMNS + int(self.across * COLUMNS)

    @property
    def dodge(self) -> Dodge:
        """Steer round a barrel, and wait for a person. It depends only on what can be seen."""
        if self.kind in LANDMARKS:
            return Dodge()
        if self.kind == "person":
            near = np.interp(self.ahead_m, (3.5, 5.5), (1, 0))
            return Dodge(brake=float(near * np.interp(abs(self.left_m), (2, 2.6), (1, 0))))
        if self.distance_m > HEED_M:
            return Dodge()
        bearing_rad = math.atan2(self.left_m, self.ahead_m)
        berth_rad = math.asin(min(BERTH_M / self.distance_m, 1))
        return Dodge(
            -EAGERNESS * (bearing_rad + berth_rad), -EAGERNESS * (bearing_rad - berth_rad), 0.3
        )

    def glance(self, place: int) -> Glance:
        return {"place": place, "type": self.kind, **self.dodge._asdict()}


def sightings(robot: Robot) -> list[Sighting]:
    """The things in view, the nearest first."""
    pose = robot.pose
    near = (t for t in robot.world.things if math.dist(t.position_m, pose.position_m) < FAINT_M)
    seen = (
        Sighting(t.kind, *spot, *pose.relative(t.position_m))
        for t in near
        if (spot := robot.sights(t))
    )
    return sorted(seen, key=lambda sighting: sighting.distance_m)


class Pointer:
    def __init__(self, robot: Robot, random: np.random.Generator) -> None:
        self._robot, self._random = robot, random

    def point(self, direction: Direction, pupils_place: int | None) -> tuple[Glance, list[Glance]]:
        """What to attend to, if anything, and what is at some other places.

        An obstacle comes first. Before a turn, it attends only to that side. If the pupil is
        attending to an empty place, it is told so.
        """
        seen = sightings(self._robot)
        clear = [sighting for sighting in seen if sighting.distance_m < RANGE_M]
        side = {Direction.LEFT: 1, Direction.RIGHT: -1}.get(direction, 0)
        worthy = [it for it in clear if it.kind not in LANDMARKS] or [
            it for it in clear if it.left_m * side >= 0
        ]
        attended = worthy[0].glance(worthy[0].place) if worthy else {}

        glances, empty = [], []
        for place in range(PLACES):
            near = [it for it in seen if apart(place, it.across, it.down) < NEAR]
            there = [it for it in near if it in clear and apart(place, it.across, it.down) < AT]
            # The fringe of a thing is left alone, unless the pupil has been drawn to it.
            if not near or (place == pupils_place and not there and near[0] in clear):
                empty.append(place)
            elif there and there[0] is near[0] and place != attended.get("place"):
                glances.append(there[0].glance(place))
        chosen = empty[self._random.integers(len(empty))], pupils_place
        for place in filter(chosen.__contains__, empty):
            glances.append(
                {
                    "place": place,
                    "type": NOTHING,
                }
            )
        return attended, glances
