"""Routes over a network of paths, and the follower that turns a position into a direction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]  # east and north, in metres

TURN_RAD = math.radians(45)  # a junction taken more sharply than this is a turn
TURN_REACH_M = 6.0  # the headings that are compared, before and after a junction
ANNOUNCE_M = 12.0  # a turn is the coming direction from this far before it...
HOLD_M = 7.0  # ...until this far after, so that GPS error does not cut it short
SEARCH_M = 15.0  # how far along the route a fix may pull the estimate


class Direction(IntEnum):
    """What comes next on the route. Each is a neuron of the `direction` zone."""

    LEFT = 0
    STRAIGHT = 1
    RIGHT = 2
    ARRIVED = 3


class Turn(NamedTuple):
    at_m: float
    direction: Direction


@dataclass(frozen=True, eq=False)
class Route:
    """A line to follow, and the turns on it. Places on it are metres from its start."""

    points: Points
    turns: tuple[Turn, ...] = ()

    @cached_property
    def marks_m(self) -> NDArray[np.float64]:
        """How far along each point is."""
        return np.append(0, np.linalg.norm(np.diff(self.points, axis=0), axis=1).cumsum())

    @property
    def length_m(self) -> float:
        return float(self.marks_m[-1])

    def point(self, at_m: float) -> Points:
        return np.array([np.interp(at_m, self.marks_m, axis) for axis in self.points.T])

    def heading_rad(self, from_m: float, to_m: float) -> float:
        """The heading between two places, anticlockwise from east."""
        east, north = self.point(to_m) - self.point(from_m)
        return math.atan2(north, east)

    def locate(self, position_m: ArrayLike, near_m: float) -> tuple[float, float]:
        """The closest place on the stretch around `near_m`, and the distance to it."""
        starts, marks = self.points[:-1], self.marks_m
        close = (marks[1:] > near_m - SEARCH_M) & (marks[:-1] < near_m + SEARCH_M)
        share, distance_m = nearest_on(starts[close], self.points[1:][close], position_m)
        best = distance_m.argmin()
        at_m = marks[:-1][close][best] + share[best] * np.diff(marks)[close][best]
        return float(at_m), float(distance_m[best])


def plan(paths: nx.Graph, start: object, goal: object) -> Route:
    """The shortest route. Nodes have a `position_m`, and edges a `length_m`."""
    return along(paths, nx.shortest_path(paths, start, goal, weight="length_m"))


def along(paths: nx.Graph, nodes: Sequence[object]) -> Route:
    """The route through these nodes, with a turn wherever it bends sharply at a junction."""
    line = Route(np.array([paths.nodes[node]["position_m"] for node in nodes]))
    turns = []
    for node, at_m in zip(nodes[1:-1], line.marks_m[1:-1].tolist(), strict=True):
        if paths.degree[node] > 2:
            before = line.heading_rad(at_m - TURN_REACH_M, at_m)
            bend = math.remainder(line.heading_rad(at_m, at_m + TURN_REACH_M) - before, math.tau)
            if abs(bend) > TURN_RAD:
                turns.append(Turn(at_m, Direction.LEFT if bend > 0 else Direction.RIGHT))
    return Route(line.points, tuple(turns))


class Follower:
    """Follows noisy fixes along a route, and says what comes next."""

    TRUST = 0.3  # how far each fix moves the estimate

    def __init__(self, route: Route) -> None:
        self._route = route
        self._progress_m = 0.0
        self._arrived = False

    def direction(self, fix_m: ArrayLike) -> Direction:
        at_m, _ = self._route.locate(fix_m, self._progress_m)
        self._progress_m += self.TRUST * (at_m - self._progress_m)
        self._arrived |= self._progress_m > self._route.length_m - 2.0
        if self._arrived:
            return Direction.ARRIVED
        for turn in self._route.turns:
            if -ANNOUNCE_M < self._progress_m - turn.at_m < HOLD_M:
                return turn.direction
        return Direction.STRAIGHT


def nearest_on(starts: Points, ends: Points, point: ArrayLike) -> tuple[Points, Points]:
    """For each segment, how far along it (0 to 1) the point is closest, and the distance."""
    spans, offsets = ends - starts, np.asarray(point) - starts
    share = np.clip((offsets * spans).sum(axis=1) / (spans * spans).sum(axis=1), 0, 1)
    return share, np.linalg.norm(offsets - share[:, None] * spans, axis=1)
