"""A map: the ways that can be walked, what bars them, and the buildings and names beside them."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import networkx as nx
import numpy as np

from ..senses import SourceError
from . import access
from .gazetteer import Gazetteer
from .geo import Frame, Place
from .osm_files import Node, elements
from .route import Points, Route, nearest_on

CREDIT = "Map data © OpenStreetMap contributors."
SHORT_OF_GATE_M = 1.0
BESIDE_M, PARALLEL = 20.0, 0.85  # a pavement is this near its street, and at this cosine to it
NAMED_BY_M = 80.0  # of a leg, from its start


class MapWay(NamedTuple):
    """A way, or a part of one whose nodes are all in the file: extracts cut ways at their edge."""

    nodes: list[int]
    points_m: Points
    cost: float  # of a metre of it; 1 for a public footpath
    outdoors: bool  # a line in the open air, and not a tunnel, a corridor or a square's edge
    name: str


@dataclass(frozen=True)
class Map:
    path: Path
    middle: Place
    frame: Frame
    stretches: list[MapWay]
    buildings: list[Points]
    sites: list[Points]  # building sites
    gates: dict[int, float]  # by node, the cost of passing it, for all that have tags
    names: Gazetteer

    @classmethod
    def read(cls, path: Path) -> "Map":
        lines, outlines, sites, gates, names = [], [], [], {}, Gazetteer(path)
        for tags, nodes in elements(path):
            runs = [list(filter(None, run)) for known, run in groupby(nodes, bool) if known]
            names.add(tags, (Place(*it[1:]) for run in runs for it in run))
            if len(nodes) == 1 and nodes[0]:
                gates[nodes[0][0]] = access.node_cost(tags)
            elif (cost := access.way_cost(tags)) < math.inf:
                kind = cost, _outdoors(tags), tags.get("name", "")
                lines += [(run, kind) for run in runs if len(run) > 1]
            elif tags.get("landuse") == "construction" and sum(map(len, runs)) > 3:
                sites.append(_places([it for run in runs for it in run]))
            elif tags.get("building", "no") not in ("no", "roof") and len(nodes) > 3 and all(nodes):
                outlines.append(_places(runs[0][:-1]))
        if not lines:
            raise SourceError(f"{path}: it has no paths or streets. Export a larger area")
        corners = np.array([run[0][1:] for run, _ in lines])
        middle = Place(
            *corners[abs(corners - np.median(corners, axis=0)).sum(axis=1).argmin()].tolist()
        )
        frame = Frame(middle)
        stretches = [
            MapWay([node for node, *_ in run], frame.metres(_places(run)), *kind)
            for run, kind in lines
        ]
        outlines, sites = ([*map(frame.metres, it)] for it in (outlines, sites))
        return cls(path, middle, frame, stretches, outlines, sites, gates, names)

    def network(self) -> nx.Graph:
        """Nodes have a `position_m`. Edges have a `length_m`, and a `cost` for walking them.

        A closed gate can be walked up to, from either side, but not through.
        """
        paths = nx.Graph()
        boxes = np.reshape([(it.min(axis=0), it.max(axis=0)) for it in self.sites], (-1, 2, 2))
        for nodes, points, cost, *_ in self.stretches:
            overlap = (boxes[:, 0] <= points.max(axis=0)) & (boxes[:, 1] >= points.min(axis=0))
            sites = [self.sites[n] for n in np.flatnonzero(overlap.all(axis=1))]
            for ends in pairwise(zip(nodes, points, strict=True)):
                (a, here), (b, there) = ends
                if a == b or any(_enters(site, here, there) for site in sites):
                    continue
                length_m, tolls, joined = math.dist(here, there), 0.0, list[object]()
                for (node, at), (other, toward) in (ends, ends[::-1]):
                    if (toll := self.gates.get(node, 0)) < math.inf:
                        tolls += toll
                        paths.add_node(node, position_m=at)
                        joined.append(node)
                    else:
                        share = SHORT_OF_GATE_M / max(length_m, 3 * SHORT_OF_GATE_M)
                        paths.add_node((node, other), position_m=at + share * (toward - at))
                        joined.append((node, other))
                paths.add_edge(*joined, length_m=length_m, cost=cost * length_m + tolls)
        return paths

    def street(self, route: Route, from_m: float, to_m: float) -> str:
        """The name of the street that most of a leg is on. A pavement has that of its street."""
        segments, names = self._named
        near = np.linalg.norm(segments - route.point(from_m), axis=2).min(axis=1) < 500
        starts, ends, names = segments[near, 0], segments[near, 1], names[near]
        bearings = np.arctan2(*(ends - starts).T[::-1])
        votes = Counter[str]()
        for at_m in np.linspace(from_m, min(to_m, from_m + NAMED_BY_M), 9)[1:-1].tolist():
            _, distance_m = nearest_on(starts, ends, route.point(at_m))
            parallel = abs(np.cos(bearings - route.heading_rad(at_m - 2, at_m + 2))) > PARALLEL
            if (beside := parallel & (distance_m < BESIDE_M)).any():
                votes[str(names[beside][distance_m[beside].argmin()])] += 1
        return next((name for name, count in votes.items() if count > 3), "")

    @cached_property
    def _named(self) -> tuple[Points, np.ndarray]:
        pieces = [
            (ends, it.name) for it in self.stretches if it.name for ends in pairwise(it.points_m)
        ]
        segments = np.reshape([ends for ends, _ in pieces], (-1, 2, 2))
        return segments, np.array([name for _, name in pieces], object)


def _places(nodes: list[Node]) -> Points:
    return np.array([node[1:] for node in nodes])


def _enters(site: Points, start: Points, end: Points) -> bool:
    """A way along its fence does not."""
    outline = site.astype(np.float32)
    spots = np.linspace(start, end, 2 + min(int(math.dist(start, end)), 1_000)).tolist()
    return any(cv2.pointPolygonTest(outline, spot, True) > 0.2 for spot in spots)


def _outdoors(tags: access.Tags) -> bool:
    no_line = any(tags.get(key, "no") != "no" for key in ("covered", "area"))
    return not (no_line or access.is_indoors(tags) or tags["highway"] == "platform")
