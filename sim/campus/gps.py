"""A GPS receiver's error."""

import math

import numpy as np

from ...sensors.maps.route import Points

NOISE_M = 2.0  # the standard deviation, east and north each
DRIFT_SHARE = 0.75  # of the variance; real error mostly wanders, so averaging cannot remove it
DRIFT_S = 10.0


class Gps:
    def __init__(self, random: np.random.Generator, period_s: float) -> None:
        self._random = random
        self._memory = math.exp(-period_s / DRIFT_S)
        self._drift = random.standard_normal(2)

    def fix(self, true_m: Points) -> tuple[float, float]:
        wander, jitter = self._random.standard_normal((2, 2))
        self._drift = self._memory * self._drift + math.sqrt(1 - self._memory**2) * wander
        error = math.sqrt(DRIFT_SHARE) * self._drift + math.sqrt(1 - DRIFT_SHARE) * jitter
        east, north = true_m + NOISE_M * error
        return float(east), float(north)
