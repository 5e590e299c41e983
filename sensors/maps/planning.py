"""Plans a walk between two places: on a map, or along a track."""

from itertools import pairwise
from pathlib import Path
from typing import Protocol

import networkx as nx
import numpy as np

from ..senses import SourceError
from .access import INDOOR_COST
from .gazetteer import Named
from .geo import Frame, Place
from .osm import CREDIT, Map
from .osm_files import QUERY
from .route import Points, nearest_on, turning_at
from .trail import WOBBLE_M, Trail
from .walk import Walk

REACH_M = 150.0  # a place further than this from any path is off the map
DETOUR_M = 40.0  # how much further it will look for a path that does lead to the goal
PRIVATE = "Part of this route is private, or is closed at times."
NO_GATES = f"This map's nodes have no tags, so its gates are unknown. {QUERY}."
MANY_WAYS = 30  # a map of more than this would have some node with tags


class Planner(Protocol):
    restricted: bool = False  # its terms forbid drawing, speaking or saving its routes

    def plan(self, start: Place, goal: Place) -> Walk: ...

    def locate(self, text: str, option: str) -> Named:
        """The place that a user means, if a walk can begin or end there."""
        place = Place.parse(text, option)
        return Named(str(place), place)


class MapPlanner(Planner):
    def __init__(self, chart: Map) -> None:
        self.chart, self._paths = chart, chart.network()
        if not self._paths:
            raise SourceError(f"{chart.path}: all its paths are closed. Export a larger area")
        position = self._paths.nodes(data="position_m")
        self._edges = [(a, b) for a, b, length_m in self._paths.edges(data="length_m") if length_m]
        self._segments = np.array([(position[a], position[b]) for a, b in self._edges])
        parts = nx.connected_components(self._paths)
        island = {node: number for number, part in enumerate(parts) for node in part}
        self._islands = np.array([island[a] for a, _ in self._edges])

    def locate(self, text: str, option: str) -> Named:
        """By name, too."""
        numbers = Place.typed(text) or not any(map(str.isalpha, text))
        found = super().locate(text, option) if numbers else self.chart.names.find(text, option)
        self.reach(found.place, "the start" if option == "--from" else "the goal")
        return found

    def plan(self, start: Place, goal: Place) -> Walk:
        """Footpaths come in islands, so it takes the island that comes closest to both places."""
        ends = {"start": self.reach(start, "the start"), "goal": self.reach(goal, "the goal")}
        gaps = np.full((2, self._islands.max() + 1), np.inf)
        for gap, (_, distance_m) in zip(gaps, ends.values(), strict=True):
            np.minimum.at(gap, self._islands, distance_m)
        island = gaps.sum(axis=0).argmin()
        if (gaps[:, island] - gaps.min(axis=1)).max() > DETOUR_M:
            raise SourceError(
                f"{self.chart.path}: the goal is unreachable, since no open path on this map "
                f"joins {start} to {goal}. Choose another, or export a larger area"
            )
        grafted = []
        for name, (share, distance_m) in ends.items():
            edge = int(np.where(self._islands == island, distance_m, np.inf).argmin())
            self._graft(name, edge, share[edge])
            grafted.append(self._paths.edges[self._edges[edge]])
        same_edge = {*self._paths["start"]} == {*self._paths["goal"]}
        line = [] if same_edge else nx.shortest_path(self._paths, *ends, weight="cost")[1:-1]
        positions = [self._paths.nodes[name]["position_m"] for name in ends]
        self._paths.remove_nodes_from(ends)
        points = [positions[0], *(self._paths.nodes[n]["position_m"] for n in line), positions[1]]
        junctions = [place for place, node in enumerate(line, 1) if self._paths.degree[node] > 2]
        edges = [*(self._paths.edges[it] for it in pairwise(line)), *grafted]
        private = any(it["cost"] > 2 * INDOOR_COST * it["length_m"] for it in edges)
        chart = self.chart
        untagged = not chart.gates and len(chart.stretches) > MANY_WAYS
        notice = " ".join([PRIVATE] * private + [NO_GATES] * untagged + [CREDIT])
        route = turning_at(np.array(points), junctions)
        return Walk(route, chart.frame, chart.frame.metres(goal), notice, chart.street)

    def reach(self, place: Place, what: str) -> tuple[Points, Points]:
        """How far along each edge a place is closest, and how close. It must be on the map."""
        share, distance_m = self._nearest(place)
        if distance_m.min() <= REACH_M:
            return share, distance_m
        swapped = Place(place.lon, place.lat)
        if swapped.real and self._nearest(swapped)[1].min() <= REACH_M:
            raise SourceError(
                f"{what}, {place}: latitude and longitude are swapped. Give {swapped}"
            )
        raise SourceError(
            f"{what}, {place}, is off the map: {distance_m.min() / 1_000:,.1f} km from any path in "
            f"{self.chart.path}, whose middle is {self.chart.middle}. Check it"
        )

    def _nearest(self, place: Place) -> tuple[Points, Points]:
        return nearest_on(
            self._segments[:, 0], self._segments[:, 1], self.chart.frame.metres(place)
        )

    def _graft(self, name: str, edge: int, share: float) -> None:
        """Add a node part of the way along an edge."""
        first, last = self._segments[edge]
        self._paths.add_node(name, position_m=first + share * (last - first))
        cost = self._paths.edges[self._edges[edge]]["cost"]
        for node, part in zip(self._edges[edge], (share, 1 - share), strict=True):
            self._paths.add_edge(name, node, cost=part * cost)


class TrackPlanner(Planner):
    """Follows a line that somebody drew or walked. Each of its corners is a turn."""

    def __init__(self, path: Path) -> None:
        trail, self._path = Trail.read(path), path
        self.first, self.last, self._notice = trail.places[0], trail.places[-1], trail.notice
        self.frame = Frame(self.first)
        self.line = trail.line(self.frame)
        if not self.line.length_m:
            raise SourceError(f"{path}: it holds one place only. A route needs two or more")

    def locate(self, text: str, option: str) -> Named:
        found = super().locate(text, option)
        self._passes(found.place, "the start" if option == "--from" else "the goal")
        return found

    def plan(self, start: Place, goal: Place) -> Walk:
        """Of a track that passes a place twice, the most is walked."""
        line = self.line
        from_m, to_m = self._passes(start, "the start").min(), self._passes(goal, "the goal").max()
        between = line.points[
            (min(from_m, to_m) < line.marks_m) & (line.marks_m < max(from_m, to_m))
        ]
        points = np.array(
            [line.point(from_m), *between[:: 1 if from_m < to_m else -1], line.point(to_m)]
        )
        route = turning_at(points, range(1, len(points) - 1))
        return Walk(route, self.frame, self.frame.metres(goal), self._notice)

    def _passes(self, place: Place, what: str) -> Points:
        line = self.line
        share, distance_m = nearest_on(line.points[:-1], line.points[1:], self.frame.metres(place))
        if distance_m.min() > REACH_M:
            raise SourceError(
                f"{what}, {place}, is {distance_m.min() / 1_000:,.1f} km off the track in "
                f"{self._path}, which begins at {self.first}. Check for swapped coordinates"
            )
        at_m = line.marks_m[:-1] + share * np.diff(line.marks_m)
        return np.asarray(at_m[distance_m < distance_m.min() + 2 * WOBBLE_M])
