"""Before a route, the instructor holds things up before the standing robot, here and there.

On the road a pupil that is well driven never sees a barrel dead ahead and close, and sees each
landmark along only a few lines of the picture. Local neurons share no weights, so each place
has to be shown each thing.
"""

import math
from collections.abc import Iterator

import numpy as np

from .pointer import RANGE_M
from .robot import Robot

# Each kind's ticks, and how close it is brought.
SHOWN = {
    "barrel": (50, 0.85),
    "person": (12, 1.2),
    "postbox": (12, 2.0),
    "sign": (12, 2.0),
    "bench": (12, 2.0),
    "flowers": (12, 2.0),
}
WIDEST_RAD = 0.95


def show(robot: Robot, random: np.random.Generator) -> Iterator[bool]:
    """Each turn of this moves a thing, for the next tick to see."""
    world, (position_m, heading_rad) = robot.world, robot.pose
    for kind, (ticks, nearest_m) in SHOWN.items():
        thing = world.add(kind, position_m, 0)
        for _ in range(ticks):
            distance_m = nearest_m * (RANGE_M / nearest_m) ** random.random()
            bearing_rad = heading_rad + random.uniform(-WIDEST_RAD, WIDEST_RAD)
            way = np.array([math.cos(bearing_rad), math.sin(bearing_rad)])
            world.move(thing, position_m + distance_m * way, heading_rad + random.normal(0, 0.5))
            yield True
        world.remove(thing)
