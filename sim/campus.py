"""A campus's plan, drawn from a seed: paths, buildings, trees and routes. No PyBullet."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import networkx as nx
import numpy as np

from ..sensors.route import Points, Route, nearest_on, plan

PATH_WIDTH_M = 3.0
BLOCK_M, BLOCKS = 34.0, 4  # paths grow from a grid of 4 × 4 blocks
HALF_SIZE_M = 100.0
ROUTE_M = (115.0, 160.0)
END_CLEARANCE_M = 13.0  # a route starts and ends this far from any junction


class Building(NamedTuple):
    outline: Points  # anticlockwise and convex
    height_m: float


class Tree(NamedTuple):
    position_m: Points
    height_m: float  # to the middle of the crown
    crown_m: float  # its radius


@dataclass(frozen=True, eq=False)
class Campus:
    """`paths` has a node about every metre of centre line; a node of degree 3 is a junction."""

    seed: int
    paths: nx.Graph
    buildings: tuple[Building, ...] = ()
    trees: tuple[Tree, ...] = ()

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
        while True:
            route = plan(self.paths, *random.choice(self.ends, 2, replace=False).tolist())
            if ROUTE_M[0] <= route.length_m <= ROUTE_M[1] and len(route.turns) >= 2:
                yield route


def generate(seed: int) -> Campus:
    random = np.random.default_rng([seed, 0])
    lawns = Campus(seed, _paths(random))
    buildings = _buildings(lawns, random)
    return Campus(seed, lawns.paths, buildings, _trees(lawns, buildings, random))


def _paths(random: np.random.Generator) -> nx.Graph:
    """A jostled grid with some links missing, each link wavy and each corner rounded."""
    grid = nx.grid_2d_graph(BLOCKS + 1, BLOCKS + 1)
    links = list(grid.edges)
    for index in random.permutation(len(links))[:10]:
        grid.remove_edge(*links[index])
        if nx.has_bridges(grid):
            grid.add_edge(*links[index])

    paths = nx.Graph()
    number = {corner: n for n, corner in enumerate(grid)}
    points = [
        (np.array(corner) - BLOCKS / 2) * BLOCK_M + random.uniform(-5, 5, 2) for corner in grid
    ]
    for a, b in grid.edges:
        start, span = points[number[a]], points[number[b]] - points[number[a]]
        t = np.linspace(0, 1, round(math.hypot(*span)) + 1)[1:-1, None]
        bow, wiggle = random.uniform(-0.09, 0.09), random.uniform(-0.06, 0.06)
        sway = np.sin(np.pi * t) ** 2 * (bow + wiggle * np.sin(2 * np.pi * t))
        between = range(len(points), len(points) + len(t))
        points.extend(start + t * span + sway * [-span[1], span[0]])
        nx.add_path(paths, [number[a], *between, number[b]])

    positions = np.array(points)
    plain = [node for node, degree in paths.degree if degree == 2]
    neighbours = [list(paths[node]) for node in plain]
    for _ in range(24):
        positions[plain] = (positions[plain] + positions[neighbours].mean(axis=1)) / 2
    nx.set_node_attributes(paths, dict(enumerate(positions)), "position_m")
    for a, b, edge in paths.edges(data=True):
        edge["length_m"] = math.dist(positions[a], positions[b])
    return paths


def _buildings(lawns: Campus, random: np.random.Generator) -> tuple[Building, ...]:
    buildings: list[Building] = []
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for _ in range(400):
        centre, turn = random.uniform(-0.88, 0.88, 2) * HALF_SIZE_M, random.uniform(-0.3, 0.3)
        rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
        outline = centre + (square * random.uniform(4, 9, 2)) @ rotation
        apart = all(math.dist(centre, other.outline.mean(axis=0)) > 27 for other in buildings)
        rim = (p for a, b in pairwise([*outline, outline[0]]) for p in np.linspace(a, b, 8))
        if apart and all(lawns.distance_to_path_m(point) > PATH_WIDTH_M + 0.5 for point in rim):
            buildings.append(Building(outline, 3.0 * random.integers(2, 5)))
    return tuple(buildings)


def _trees(
    lawns: Campus, buildings: tuple[Building, ...], random: np.random.Generator
) -> tuple[Tree, ...]:
    trees: list[Tree] = []
    for position in random.uniform(-0.92, 0.92, (420, 2)) * HALF_SIZE_M:
        if (
            PATH_WIDTH_M / 2 + 1.2 < lawns.distance_to_path_m(position) < 11
            and all(math.dist(position, other.position_m) > 5 for other in trees)
            and not any(
                (b.outline.min(axis=0) - 2 < position).all()
                and (position < b.outline.max(axis=0) + 2).all()
                for b in buildings
            )
        ):
            trees.append(Tree(position, random.uniform(3.8, 5.5), random.uniform(1.5, 2.5)))
    return tuple(trees)
