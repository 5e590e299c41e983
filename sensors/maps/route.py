"""Routes over a network of paths, and the turns on them."""

import math
from collections.abc import Iterable, Sequence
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

    @property
    def mirrored(self) -> "Direction":
        return self if self is Direction.ARRIVED else Direction(Direction.RIGHT - self)

    @property
    def side(self) -> int:
        """The sign of the steering that it calls for."""
        return 0 if self is Direction.ARRIVED else self - Direction.STRAIGHT


class Turn(NamedTuple):
    at_m: float
    direction: Direction
    clear_m: float = math.inf  # how far before it there is no other junction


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

    def led_in_from(self, position_m: Points) -> "Route":
        """The same route, with a straight line to its start."""
        lead_m = math.dist(position_m, self.points[0])
        turns = tuple(turn._replace(at_m=turn.at_m + lead_m) for turn in self.turns)
        return Route(np.vstack([position_m, self.points]), turns)

    def bend_rad(self, at_m: float) -> float:
        """How far it turns to the left around a place."""
        before = self.heading_rad(at_m - TURN_REACH_M, at_m)
        return math.remainder(self.heading_rad(at_m, at_m + TURN_REACH_M) - before, math.tau)

    def locate(
        self, position_m: ArrayLike, near_m: float, reach_m: float = SEARCH_M
    ) -> tuple[float, float]:
        """The closest place on the stretch around `near_m`, and the distance to it."""
        starts, marks = self.points[:-1], self.marks_m
        near_m = min(max(near_m, 0), self.length_m)
        close = (marks[1:] > near_m - reach_m) & (marks[:-1] < near_m + reach_m)
        share, distance_m = nearest_on(starts[close], self.points[1:][close], position_m)
        at_m = marks[:-1][close] + share * np.diff(marks)[close]
        # Where the route doubles back on itself, it is taken to have gone on, and not back.
        best = (distance_m + 0.05 * abs(at_m - near_m - 2)).argmin()
        return float(at_m[best]), float(distance_m[best])


def along(paths: nx.Graph, nodes: Sequence[object]) -> Route:
    """The route through these nodes. Only at a junction is a bend a turn."""
    points = np.array([paths.nodes[node]["position_m"] for node in nodes])
    return turning_at(points, [n for n in range(1, len(nodes) - 1) if paths.degree[nodes[n]] > 2])


def turning_at(points: Points, junctions: Iterable[int]) -> Route:
    """A route with a turn at each of these points where it bends sharply.

    A turn is announced only after the junction before it, so that it is not taken too soon.
    """
    line, turns, passed_m = Route(points), list[Turn](), -math.inf
    for at_m in line.marks_m[list(junctions)].tolist():
        bend = line.bend_rad(at_m) if 0 < at_m < line.length_m else 0.0
        if abs(bend) > TURN_RAD:
            turn = Turn(at_m, Direction.LEFT if bend > 0 else Direction.RIGHT, at_m - passed_m)
            again = turns and turns[-1].direction is turn.direction
            if not (again and at_m - turns[-1].at_m < TURN_REACH_M):  # one corner, mapped as two
                turns.append(turn._replace(clear_m=max(turn.clear_m - 1, TURN_REACH_M)))
        passed_m = at_m
    return Route(points, tuple(turns))


def nearest_on(starts: Points, ends: Points, point: ArrayLike) -> tuple[Points, Points]:
    """For each segment, how far along it (0 to 1) the point is closest, and the distance."""
    spans, offsets = ends - starts, np.asarray(point) - starts
    share = np.clip((offsets * spans).sum(axis=1) / ((spans * spans).sum(axis=1) + 1e-12), 0, 1)
    return share, np.linalg.norm(offsets - share[:, None] * spans, axis=1)
