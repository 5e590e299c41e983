"""Lays out a campus from a seed, and furnishes any campus with what stands beside its paths."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import networkx as nx
import numpy as np

from ...sensors.maps.route import Points
from .campus import LANDMARKS, PATH_WIDTH_M, Building, Campus, Landmark, Tree

BLOCK_M, BLOCKS = 34.0, 4  # paths grow from a grid of 4 × 4 blocks
VERGE_M = 1.0  # at least, between paving and wall
HALLS = 4
PIXELS_PER_M = 4  # of the plan on which buildings are cut


def generate(seed: int) -> Campus:
    random = np.random.default_rng([seed, 0])
    lawns = Campus(seed, _paths(random), name=f"campus {seed}")
    return furnished(
        replace(lawns, buildings=tuple(cut_back(lawns, list(_outlines(random, lawns.half_m)))))
    )


def furnished(bare: Campus) -> Campus:
    """With landmarks and trees beside its paths."""
    random = np.random.default_rng([bare.seed, 6])
    marked = replace(bare, landmarks=_landmarks(bare, random))
    return replace(marked, trees=_trees(marked, random))


def smoothed(paths: nx.Graph, positions: Points, passes: int) -> nx.Graph:
    """The paths, numbered from 0, put at these positions with their corners rounded."""
    plain = [node for node, degree in paths.degree if degree == 2]
    neighbours = [list(paths[node]) for node in plain]
    for _ in range(passes):
        positions[plain] = (positions[plain] + positions[neighbours].mean(axis=1)) / 2
    nx.set_node_attributes(paths, dict(enumerate(positions)), "position_m")
    for a, b, edge in paths.edges(data=True):
        edge["length_m"] = math.dist(positions[a], positions[b])
    return paths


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
        (np.array(corner) - BLOCKS / 2) * BLOCK_M + random.uniform(-6.5, 6.5, 2) for corner in grid
    ]
    for a, b in grid.edges:
        start, span = points[number[a]], points[number[b]] - points[number[a]]
        t = np.linspace(0, 1, round(math.hypot(*span)) + 1)[1:-1, None]
        bow, wiggle = random.uniform(-0.09, 0.09), random.uniform(-0.06, 0.06)
        sway = np.sin(np.pi * t) ** 2 * (bow + wiggle * np.sin(2 * np.pi * t))
        between = range(len(points), len(points) + len(t))
        points.extend(start + t * span + sway * [-span[1], span[0]])
        nx.add_path(paths, [number[a], *between, number[b]])

    return smoothed(paths, np.array(points), 24)


def _outlines(random: np.random.Generator, half_m: float) -> Iterator[Points]:
    """A few halls, which the paths cut through, and small buildings all about."""
    centres: list[Points] = []
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for _ in range(60):
        hall = len(centres) < HALLS
        centre = random.uniform(-1, 1, 2) * half_m * (0.55 if hall else 0.88)
        if all(math.dist(centre, other) > 30 for other in centres):
            centres.append(centre)
            turn, reach_m = random.uniform(-0.3, 0.3), random.uniform(4, 9, 2) + 10 * hall
            rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
            yield centre + (square * reach_m) @ rotation


def cut_back(lawns: Campus, outlines: list[Points]) -> Iterator[Building]:
    """Buildings on these outlines, less whatever would stand on a path or its verge."""

    def pixels(points_m: Points) -> np.ndarray:
        return np.asarray((points_m + lawns.half_m) * PIXELS_PER_M, np.int32)

    plan = np.zeros((round(2 * lawns.half_m * PIXELS_PER_M),) * 2, np.uint8)
    for outline in outlines:
        cv2.fillPoly(plan, [pixels(outline)], [1])
    cleared = round((PATH_WIDTH_M + 2 * VERGE_M) * PIXELS_PER_M)
    cv2.polylines(plan, list(pixels(lawns.segments)), False, [0], cleared)
    for number, contour in enumerate(
        cv2.findContours(plan, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    ):
        corners = cv2.approxPolyDP(contour, 1.5, True)
        if len(corners) > 2 and abs(area := cv2.contourArea(corners, True)) > 6 * PIXELS_PER_M**2:
            outline = corners[:: 1 if area > 0 else -1, 0] / PIXELS_PER_M - lawns.half_m
            yield Building(outline, 3.0 * (2 + number % 3))


def _beside_paths(
    campus: Campus, random: np.random.Generator, count: int, near_m: float, far_m: float
) -> Iterator[Points]:
    """Of `count` random spots this far from a path's middle, those that are on open lawn."""
    for start, end in random.choice(campus.segments, count):
        east, north = (end - start) / math.dist(start, end)
        spot = start + random.choice((-1, 1)) * random.uniform(near_m, far_m) * np.array(
            [north, -east]
        )
        if campus.distance_to_path_m(spot) > near_m - 0.05 and campus.is_open(spot, near_m - 1.7):
            yield spot


def _landmarks(campus: Campus, random: np.random.Generator) -> tuple[Landmark, ...]:
    landmarks: list[Landmark] = []
    for spot in _beside_paths(campus, random, len(campus.paths) // 6, 2.4, 3.2):
        if all(math.dist(spot, other.position_m) > 9 for other in landmarks):
            east, north = campus.nearest_line(spot)[1]
            landmarks.append(
                Landmark(LANDMARKS[len(landmarks) % len(LANDMARKS)], spot, math.atan2(north, east))
            )
    return tuple(landmarks)


def _trees(campus: Campus, random: np.random.Generator) -> tuple[Tree, ...]:
    trees: list[Tree] = []
    for spot in _beside_paths(campus, random, len(campus.paths) // 6, 3.0, 11):
        if all(math.dist(spot, other.position_m) > 5 for other in trees) and all(
            math.dist(spot, landmark.position_m) > 2 for landmark in campus.landmarks
        ):
            trees.append(Tree(spot, random.uniform(3.8, 5.5), random.uniform(1.5, 2.5)))
    return tuple(trees)
