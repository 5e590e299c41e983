"""Pure pursuit, by which the scripted teachers steer."""

import numpy as np

from ...effectors.drive import Drive
from ...sensors.maps.route import Points
from .robot import TIGHTEST_TURN_M, Pose

LOOK_AHEAD_M = 2.8
BEND_RAD = 0.35  # a route that turns by more than this is bending
CRUISE, CORNERING = 0.8, 0.6  # throttle when straight, and at full steering


def pursued(pose: Pose, aim_m: Points) -> Drive:
    """The arc from a pose through a point."""
    ahead_m, left_m = pose.relative(aim_m)
    curvature = 2 * left_m / (ahead_m**2 + left_m**2)
    steering = float(np.clip(-curvature * TIGHTEST_TURN_M, -1, 1))
    return Drive(steering, CRUISE + (CORNERING - CRUISE) * abs(steering))
