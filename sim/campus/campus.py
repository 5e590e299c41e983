"""A campus's plan: paths, buildings, trees, landmarks and routes. No PyBullet."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import networkx as nx
import numpy as np

from ...sensors.maps.route import Points, Route, along, nearest_on
from ...sensors.senses import SourceError
from .junctions import is_plain
from .light import Colour

PATH_WIDTH_M = 3.0
LANDMARKS = ("postbox", "sign", "bench", "flowers")
ROUTE_TRIES = 3_000
ROUTE_M = (115.0, 160.0)
END_CLEARANCE_M = 13.0  # a route starts and ends this far from any junction


class Building(NamedTuple):
    outline: Points  # anticlockwise
    height_m: float


class Tree(NamedTuple):
    position_m: Points
    height_m: float  # to the middle of the crown
    crown_m: float  # its radius


class Landmark(NamedTuple):
    kind: str
    position_m: Points
    heading_rad: float


class Terrain(NamedTuple):
    """What lies beside the paths. The default is a lawn."""

    colour: Colour = (0.30, 0.48, 0.20)
    patches: Colour = (0.52, 0.50, 0.27)
    grain: float = 0.10  # how much its brightness varies from one handful to the next
    paving: Colour = (1, 1, 1)  # times the usual grey


GROUNDS = {
    "lawn": Terrain(),
    "drought": Terrain((0.66, 0.56, 0.34), paving=(0.5, 0.54, 0.6)),  # straw and asphalt
    "gravel": Terrain((0.47, 0.43, 0.37), (0.38, 0.35, 0.30), 0.16),
    "snow": Terrain((0.90, 0.92, 0.96), (0.80, 0.83, 0.88), 0.02),
}


@dataclass(frozen=True, eq=False)
class Campus:
    """`paths` has a node about every metre of centre line; a node of degree 3 is a junction."""

    seed: int
    paths: nx.Graph
    buildings: tuple[Building, ...] = ()
    trees: tuple[Tree, ...] = ()
    landmarks: tuple[Landmark, ...] = ()
    half_m: float = 100.0  # from its middle to its edge
    name: str = ""
    ground: Terrain = GROUNDS["lawn"]
    vivid: bool = False  # each kind of thing has one shape, and a bright colour of its own

    @cached_property
    def segments(self) -> Points:
        """Every piece of centre line.  (n, 2 ends, 2)"""
        position = self.paths.nodes(data="position_m")
        return np.array([(position[a], position[b]) for a, b in self.paths.edges])

    def nearest_line(self, point_m: Points) -> tuple[Points, Points]:
        """The closest point on any centre line, and a vector along the line there."""
        share, distance_m = nearest_on(self.segments[:, 0], self.segments[:, 1], point_m)
        start, end = self.segments[best := distance_m.argmin()]
        return start + share[best] * (end - start), end - start

    def distance_to_path_m(self, point_m: Points) -> float:
        return math.dist(point_m, self.nearest_line(point_m)[0])

    @cached_property
    def ends(self) -> list[int]:
        """The nodes where a route may start or finish."""
        junctions = {node for node, degree in self.paths.degree if degree > 2}
        near = nx.multi_source_dijkstra_path_length(
            self.paths, junctions, END_CLEARANCE_M, "length_m"
        )
        return [node for node in self.paths if node not in near]

    def routes(self) -> Iterator[Route]:
        """An endless, repeatable series of shortest routes, each with two turns or more."""
        random = np.random.default_rng([self.seed, 1])
        failures = 0
        while failures < ROUTE_TRIES and len(self.ends) > 1:
            nodes = nx.shortest_path(
                self.paths, *random.choice(self.ends, 2, replace=False).tolist(), "length_m"
            )
            route, failures = along(self.paths, nodes), failures + 1
            fits = ROUTE_M[0] <= route.length_m <= ROUTE_M[1] and len(route.turns) >= 2
            if fits and is_plain(self.paths, nodes, route):
                failures = 0
                yield route
        raise SourceError(
            f"--campus: the paths here hold no route of {ROUTE_M[0]:.0f} m with two plain turns. "
            "Choose another place with --at"
        )

    def is_open(self, point_m: Points, margin_m: float) -> bool:
        """Whether a point is this far outside every building."""
        spot = point_m.tolist()
        outlines = (building.outline.astype(np.float32) for building in self.buildings)
        return all(cv2.pointPolygonTest(outline, spot, True) < -margin_m for outline in outlines)
