"""A robot with no teacher and no route, in a walled yard or on a fenced campus."""

import math
from dataclasses import replace

import networkx as nx
import numpy as np

from ...effectors.drive import STOP, Drive
from ...sensors.maps.route import Points
from ...sensors.senses import Image, Senses
from .campus import Building, Campus, Landmark
from .layout import smoothed
from .robot import Pose, Robot

STEERINGS = (-1.0, 0.0, 1.0)
REST = len(STEERINGS)  # the choice after those
THROTTLE, TICKS = 0.6, 3  # for each choice
CELL_M = 2.0  # ground is counted in squares of this side


def fenced(campus: Campus) -> Campus:
    edge_m = campus.half_m - 2
    side = np.array(
        [(-edge_m, edge_m - 1), (edge_m, edge_m - 1), (edge_m, edge_m), (-edge_m, edge_m)]
    )
    turns = [np.linalg.matrix_power(np.array([[0, 1], [-1, 0]]), n) for n in range(4)]
    return replace(
        campus, buildings=(*campus.buildings, *(Building(side @ turn, 3.0) for turn in turns))
    )


def yard(seed: int) -> Campus:
    """A lawn of 24 m a side, with a few barrels. It has a scrap of paving to start on."""
    random = np.random.default_rng([seed, 9])
    spots = [spot for spot in random.uniform(-9, 9, (5, 2)) if math.hypot(*spot) > 3]
    paving = smoothed(nx.path_graph(3), np.array([(-0.1, 0), (0, 0), (0.1, 0)]), 0)
    barrels = tuple(Landmark("barrel", spot, 0) for spot in spots)
    return fenced(Campus(seed, paving, landmarks=barrels, half_m=15, name=f"yard {seed}"))


class Roamer:
    """It goes forward or rests. After a bump a reflex backs it off, so it is never stuck."""

    view: Image  # the latest

    def __init__(self, robot: Robot, random: np.random.Generator) -> None:
        self.robot, self._random = robot, random
        robot.place(
            Pose(robot.world.campus.nearest_line(np.zeros(2))[0], random.uniform(0, math.tau))
        )
        self.seconds = 0.0
        self.trail: list[list[float]] = []  # after each choice: the time, a bump, east and north

    def sense(self) -> Senses:
        senses = self.robot.sense()
        assert senses.camera is not None
        self.view = senses.camera
        return replace(senses, bump=bool(self.trail and self.trail[-1][1]))

    def act(self, choice: int) -> None:
        for _ in range(TICKS):
            self._drive(STOP if choice == REST else Drive(STEERINGS[choice], THROTTLE))
            if bumped := self.robot.touching:
                away = Drive(self._random.choice((-1, 1)), -THROTTLE)
                for _ in range(self._random.integers(12, 24)):
                    self._drive(away)
                break
        self.trail.append([self.seconds, bumped, *self.robot.pose.position_m])

    def _drive(self, drive: Drive) -> None:
        self.robot.act(drive)
        self.seconds += self.robot.tick_s


def ground_m2(trail: Points) -> float:
    """The area of the squares that it has been in."""
    return len(np.unique(np.floor_divide(trail, CELL_M), axis=0)) * CELL_M**2
