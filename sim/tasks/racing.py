"""Gymnasium's CarRacing-v3, with a governor for its pedals and a scripted teacher."""

import warnings
from typing import Any, cast

import numpy as np

from ...effectors.actions import Values
from ...sensors.senses import Image
from ..bullet import SimulatorError

try:
    with warnings.catch_warnings(action="ignore"):  # pygame's, about pkg_resources
        import gymnasium
        import gymnasium.envs.box2d
except Exception as error:  # Gymnasium has an error of its own for a missing Box2D
    raise SimulatorError("racing needs Box2D. Get it with `pip install '.[racing]'`") from error

ACTIONS = {"steering": (-1.0, 1.0), "speed": (0.0, 1.0)}
TOP_SPEED, ROAD_ROWS = 100.0, 84  # the rows below show the dashboard
TILE = 3.5  # the length of a piece of road
GRIP, BRAKING = 170, 80  # the accelerations that the teacher allows


class Race:
    """One lap of one track. The driver gives steering, and the speed that it wants.

    The governor turns that into gas and brake. It knows the car's speed, and nothing else.
    """

    def __init__(self, track: int) -> None:
        self._env: Any = gymnasium.make("CarRacing-v3")
        self._game = cast(Any, self._env.unwrapped)
        self._seen = self._env.reset(seed=track)[0]
        self._line = np.array([tile[2:] for tile in self._game.track])
        self._nearest, self.ticks, self.score, self.over = 0, 0, 0.0, False

    @property
    def camera(self) -> Image:
        return np.asarray(self._seen[:ROAD_ROWS])

    def drive(self, actions: Values) -> None:
        steering, wanted = float(actions["steering"]), TOP_SPEED * float(actions["speed"])
        lack = wanted - self._speed
        # With the wheel turned, full gas spins this car round.
        gas = np.clip(lack / 10, 0, 1) * max(1 - 2 * abs(steering), 0.3)
        pedals = np.array([steering, gas, np.clip(-lack / 15 - 0.1, 0, 0.8)])
        self._seen, reward, ended, cut, _ = self._env.step(pedals)
        self.ticks, self.score, self.over = self.ticks + 1, self.score + float(reward), ended or cut
        if self.over:
            self._env.close()

    def teacher(self) -> dict[str, float]:
        """It knows the track, and where the car is on it. It aims ahead, and slows for bends."""
        hull, ahead = self._game.car.hull, self._ahead(16)
        across, along = hull.GetLocalPoint(tuple(ahead[3].tolist()))
        ways = np.unwrap(np.arctan2(*np.diff(ahead, axis=0).T))
        bends = abs(ways[2:] - ways[:-2]) / (2 * TILE)  # radians for each unit of road
        to_brake_in = TILE * np.maximum(np.arange(len(bends)) - 2, 0)
        allowed = np.sqrt(GRIP / np.maximum(bends, 1e-3) + 2 * BRAKING * to_brake_in)
        steering = np.clip(0.6 * np.arctan2(across, along), -1, 1)
        return {"steering": float(steering), "speed": float(min(allowed.min() / TOP_SPEED, 1))}

    @property
    def _speed(self) -> float:
        return float(self._game.car.hull.linearVelocity.length)

    def _ahead(self, tiles: int) -> np.ndarray:
        near = (self._nearest + np.arange(-3, 8)) % len(self._line)
        gaps = np.linalg.norm(self._line[near] - self._game.car.hull.position, axis=1)
        self._nearest = int(near[gaps.argmin()])
        return np.asarray(self._line[(self._nearest + np.arange(tiles)) % len(self._line)])
