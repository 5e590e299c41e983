"""The instructor's finger: one touch of the picture at a time, with a name for what is there."""

import math
from typing import NamedTuple

import numpy as np

from ...effectors.actions import Values
from ...effectors.guidance import NOTHING
from ...sensors.encoders.places import COLUMNS, PLACES, ROWS, apart
from .campus import LANDMARKS
from .robot import Robot
from .world import Thing

RANGE_M = 7.0  # things are taught out to here...
FAINT_M = 10.0  # ...and beyond here they count as nothing
CLEAR = 1.2  # a place is empty if it is this many places from every thing, or more from a near one
FINGER = (-0.11, -0.1), (0.11, 0.2)  # how far across and down it strays, in pictures at 1 m
AT_LANDMARKS, AT_NOTHING = 0.8, 0.4  # the share of its free moments in which it touches each
AHEAD = [row * COLUMNS + column for row in (2, 3, 4) for column in (2, 3, 4, 5)]
AT_AHEAD = 0.75  # the share of its touches of nothing that are there, where mistakes cause swerves


class Sighting(NamedTuple):
    thing: Thing
    across: float
    down: float
    ahead_m: float
    left_m: float

    @property
    def kind(self) -> str:
        return self.thing.kind

    @property
    def distance_m(self) -> float:
        return math.hypot(self.ahead_m, self.left_m)

    @property
    def place(self) -> int:
        return int(self.down * ROWS) * COLUMNS + int(self.across * COLUMNS)

    def roughly(self, random: np.random.Generator) -> "Sighting":
        """A finger lands anywhere on a thing, and not only on its middle."""
        across, down = (self.across, self.down) + random.uniform(*FINGER) / self.distance_m
        return self._replace(across=np.clip(across, 0, 0.99), down=np.clip(down, 0, 0.99))

    @property
    def touch(self) -> Values:
        return {"place": self.place, "type": self.kind}


def sightings(robot: Robot) -> list[Sighting]:
    """The things in view, the nearest first."""
    pose = robot.pose
    near = (t for t in robot.world.things if math.dist(t.position_m, pose.position_m) < FAINT_M)
    seen = (
        Sighting(t, *spot, *pose.relative(t.position_m)) for t in near if (spot := robot.sights(t))
    )
    return sorted(seen, key=lambda sighting: sighting.distance_m)


def is_empty(place: int, seen: list[Sighting]) -> bool:
    return all(
        apart(place, it.across, it.down) > max(CLEAR, 0.5 + 2.7 / it.distance_m) for it in seen
    )


def idle_touch(seen: list[Sighting], attended: int | None, random: np.random.Generator) -> Values:
    """With nothing in the way, it corrects a box round an empty place, or names a landmark."""
    empty = [place for place in range(PLACES) if is_empty(place, seen)]
    landmarks = [it for it in seen if it.kind in LANDMARKS and it.distance_m < RANGE_M]
    if attended in empty:
        return {"place": attended, "type": NOTHING}
    if landmarks and random.random() < AT_LANDMARKS:
        return landmarks[random.integers(len(landmarks))].roughly(random).touch
    if empty and random.random() < AT_NOTHING:
        ahead = [it for it in empty if it in AHEAD] if random.random() < AT_AHEAD else []
        return {"place": int(random.choice(ahead or empty)), "type": NOTHING}
    return {}
