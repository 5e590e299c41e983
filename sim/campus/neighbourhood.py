"""A campus built from the paths and buildings of a map, around a chosen place."""

import math
from dataclasses import replace
from itertools import groupby

import networkx as nx
import numpy as np

from ...sensors.maps.geo import Place
from ...sensors.maps.osm import Map
from ...sensors.maps.planning import MapPlanner
from ...sensors.maps.route import Points, Route
from ...sensors.senses import SourceError
from .campus import Campus
from .layout import cut_back, furnished, smoothed

HALF_M, RIM_M = 150.0, 12.0  # paths stop short of the world's edge
MERGE_M = 4.5  # ways closer than this, such as a pavement and its cycle lane, become one path
STUB_M = 8  # a dead end shorter than this is a doorstep
ENOUGH_M = 600  # of joined footpath; with less, the streets are paved too


def build(chart: Map, at: Place | None = None) -> Campus:
    if at:
        MapPlanner(chart).reach(at, "--at")
    origin = chart.frame.metres(at or chart.middle)
    outdoors = [stretch for stretch in chart.stretches if stretch.outdoors]
    paths = _paths([s.points_m - origin for s in outdoors if s.cost == 1])
    if len(paths) < ENOUGH_M:
        paths = _paths([s.points_m - origin for s in outdoors])
    if all(degree < 3 for _, degree in paths.degree):
        raise SourceError(
            f"{chart.path}: the paths here have no junction. Choose a place with --at"
        )
    lawns = Campus(len(paths), paths, half_m=HALF_M, name=chart.path.name)
    outlines = [outline - origin for outline in chart.buildings]
    return furnished(replace(lawns, buildings=tuple(cut_back(lawns, outlines))))


def _paths(lines: list[Points]) -> nx.Graph:
    """The largest connected part, with a node about every metre. Long ways are laid first."""
    paths, laid = nx.Graph(), np.zeros((0, 2))
    near = [
        Route(line)
        for line in lines
        if (line.min(0) < HALF_M).all() and (line.max(0) > -HALF_M).all()
    ]
    ends = []
    for way in sorted(near, key=lambda way: -way.length_m):
        marks_m = np.linspace(0, way.length_m, round(way.length_m) + 1)
        points = np.transpose([np.interp(marks_m, way.marks_m, axis) for axis in way.points.T])
        inside = abs(points).max(axis=1) < HALF_M - RIM_M
        new = [
            within and _nearest(laid, p)[1] > MERGE_M
            for p, within in zip(points, inside, strict=True)
        ]
        for is_new, run in groupby(range(len(points)), new.__getitem__):
            if is_new and (chosen := list(run)):
                nodes = range(len(laid), len(laid) + len(chosen))
                nx.add_path(paths, nodes)
                ends += [
                    (end, points[step], nodes)
                    for end, step in (
                        (nodes[0], max(chosen[0] - 1, 0)),
                        (nodes[-1], min(chosen[-1] + 1, len(points) - 1)),
                    )
                ]
                laid = np.vstack([laid, points[chosen]])
    for end, beyond, own in ends:  # each joins whatever it ran into
        others = laid.copy()
        others[max(own.start, end - 8) : min(own.stop, end + 9)] = np.inf
        node, gap_m = _nearest(others, beyond)
        if gap_m <= MERGE_M and node not in nx.single_source_shortest_path_length(paths, end, 8):
            between = np.linspace(
                laid[end], laid[node], round(math.dist(laid[end], laid[node])) + 1
            )[1:-1]
            nx.add_path(paths, [end, *range(len(laid), len(laid) + len(between)), node])
            laid = np.vstack([laid, between])
    _trim_stubs(paths)
    kept = sorted(max(nx.connected_components(paths), key=len, default=()))
    numbered = nx.relabel_nodes(paths.subgraph(kept), {node: n for n, node in enumerate(kept)})
    return smoothed(nx.Graph(numbered), laid[kept], 24) if len(kept) > 2 else nx.Graph()


def _nearest(points: Points, point: Points) -> tuple[int, float]:
    distances_m = np.append(np.linalg.norm(points - point, axis=1), np.inf)
    return int(distances_m.argmin()), float(distances_m.min())


def _trim_stubs(paths: nx.Graph) -> None:
    for tip in [node for node, degree in paths.degree if degree == 1]:
        stub = [tip]
        while len(stub) <= STUB_M and tip in paths and paths.degree[stub[-1]] <= 2:
            if not (onward := paths[stub[-1]].keys() - stub):
                break
            stub.extend(onward)
        if tip in paths and paths.degree[stub[-1]] > 2:
            paths.remove_nodes_from(stub[:-1])
