"""Whether "left", "straight" and "right" are enough to say which way a route goes."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import networkx as nx

from ...sensors.maps.route import TURN_RAD, TURN_REACH_M, Route, along

FORK_RAD = math.radians(40)  # two ways closer than this are both "straight"
SHARPEST_RAD = math.radians(130)  # beyond this, the way on is behind the camera
APART_M = 9.0  # a GPS with 2 m of noise cannot tell two turnings closer than this


def is_plain(paths: nx.Graph, nodes: Sequence[int], route: Route) -> bool:
    """No junction on it has a rival to the way that it takes, and no two turns run together."""
    places_m = [turn.at_m for turn in route.turns]
    if any(b - a < APART_M for a, b in pairwise(places_m)):
        return False
    for n, at_m in enumerate(route.marks_m[1:-1].tolist(), 1):
        if paths.degree[nodes[n]] == 2:
            continue
        taken = route.bend_rad(at_m)
        others = [
            math.remainder(heading - route.heading_rad(at_m - TURN_REACH_M, at_m), math.tau)
            for heading in _side_ways(paths, *nodes[n - 1 : n + 2])
        ]
        turns = (turn for turn in places_m if abs(turn - at_m) < APART_M)
        if abs(taken) > SHARPEST_RAD or any(
            other * route.bend_rad(turn) > 0 and abs(other) > TURN_RAD / 2
            for turn in turns
            for other in others
        ):
            return False
        if abs(taken) <= TURN_RAD and any(abs(other) < abs(taken) + FORK_RAD for other in others):
            return False
    return True


def _side_ways(paths: nx.Graph, before: int, junction: int, after: int) -> Iterator[float]:
    """The heading of each way that is not taken."""
    for first in paths[junction].keys() - {before, after}:
        way = [junction, first]
        while len(way) <= TURN_REACH_M and paths.degree[way[-1]] == 2:
            way.extend(paths[way[-1]].keys() - {way[-2]})
        yield along(paths, way).heading_rad(0, TURN_REACH_M)
