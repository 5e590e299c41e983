"""Plans a walk between two places: on a map, or along a track."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import cv2
import networkx as nx
import numpy as np

from ..senses import SourceError
from .geo import Frame, Place
from .osm import Map, network
from .route import Points, Route, nearest_on, turning_at

REACH_M = 150.0  # a place further than this from any path is off the map
DETOUR_M = 40.0  # how much further it will look for a path that does lead to the goal
CREDIT = "Map data © OpenStreetMap contributors."
JUMP_M = 300.0  # in a track that is otherwise dense, a longer step is a gap
WOBBLE_M = 4.0  # a track's bends that are smaller than this are its receiver's noise


class Walk(NamedTuple):
    route: Route
    frame: Frame
    notice: str = ""  # to be shown with it


class Planner(Protocol):
    def plan(self, start: Place, goal: Place) -> Walk: ...


class MapPlanner:
    def __init__(self, chart: Map) -> None:
        self._chart, self._paths = chart, network(chart.stretches)
        position = self._paths.nodes(data="position_m")
        self._edges = [(a, b) for a, b, length_m in self._paths.edges(data="length_m") if length_m]
        self._segments = np.array([(position[a], position[b]) for a, b in self._edges])
        parts = nx.connected_components(self._paths)
        island = {node: number for number, part in enumerate(parts) for node in part}
        self._islands = np.array([island[a] for a, _ in self._edges])

    def plan(self, start: Place, goal: Place) -> Walk:
        """Footpaths come in islands, so it takes the island that comes closest to both places."""
        ends = {"start": self.reach(start, "the start"), "goal": self.reach(goal, "the goal")}
        gaps = np.full((2, self._islands.max() + 1), np.inf)
        for gap, (_, distance_m) in zip(gaps, ends.values(), strict=True):
            np.minimum.at(gap, self._islands, distance_m)
        island = gaps.sum(axis=0).argmin()
        if (gaps[:, island] - gaps.min(axis=1)).max() > DETOUR_M:
            raise SourceError(
                f"{self._chart.path}: the goal is unreachable, since no path on this map joins "
                f"{start} to {goal}. Choose another, or export a larger area"
            )
        for name, (share, distance_m) in ends.items():
            edge = int(np.where(self._islands == island, distance_m, np.inf).argmin())
            self._graft(name, edge, share[edge])
        same_edge = {*self._paths["start"]} == {*self._paths["goal"]}
        line = [] if same_edge else nx.shortest_path(self._paths, *ends, weight="cost")[1:-1]
        positions = [self._paths.nodes[name]["position_m"] for name in ends]
        self._paths.remove_nodes_from(ends)
        points = [positions[0], *(self._paths.nodes[n]["position_m"] for n in line), positions[1]]
        junctions = [place for place, node in enumerate(line, 1) if self._paths.degree[node] > 2]
        return Walk(turning_at(np.array(points), junctions), self._chart.frame, CREDIT)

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
            f"{self._chart.path}, whose middle is {self._chart.middle}. Check it"
        )

    def _nearest(self, place: Place) -> tuple[Points, Points]:
        return nearest_on(
            self._segments[:, 0], self._segments[:, 1], self._chart.frame.metres(place)
        )

    def _graft(self, name: str, edge: int, share: float) -> None:
        """Add a node part of the way along an edge."""
        first, last = self._segments[edge]
        self._paths.add_node(name, position_m=first + share * (last - first))
        cost = self._paths.edges[self._edges[edge]]["cost"]
        for node, part in zip(self._edges[edge], (share, 1 - share), strict=True):
            self._paths.add_edge(name, node, cost=part * cost)


class TrackPlanner:
    """Follows a line that somebody drew or walked. Each of its corners is a turn."""

    def __init__(self, places: Sequence[Place], name: str) -> None:
        self.first, self.last, self._name = places[0], places[-1], name
        self._frame = Frame(places[0])
        points = self._frame.metres(places).astype(np.float32)
        self._line = Route(
            np.reshape(cv2.approxPolyDP(points, WOBBLE_M, False), (-1, 2)).astype(float)
        )
        jumps_m = np.linalg.norm(np.diff(points, axis=0), axis=1)
        jumps_m = (
            jumps_m[jumps_m > max(JUMP_M, 20 * np.median(jumps_m))] if len(jumps_m) else jumps_m
        )
        self._notice = bool(len(jumps_m)) * (
            f"{name} has gaps, as between two tracks: {jumps_m.sum():,.0f} m of it are straight "
            "lines, and not paths. Keep one track in the file."
        )
        if not self._line.length_m:
            raise SourceError(f"{name}: it holds one place only. A route needs two or more")

    def plan(self, start: Place, goal: Place) -> Walk:
        """Of a track that passes a place twice, the most is walked."""
        line = self._line
        from_m, to_m = self._passes(start, "the start").min(), self._passes(goal, "the goal").max()
        between = line.points[
            (min(from_m, to_m) < line.marks_m) & (line.marks_m < max(from_m, to_m))
        ]
        points = np.array(
            [line.point(from_m), *between[:: 1 if from_m < to_m else -1], line.point(to_m)]
        )
        return Walk(turning_at(points, range(1, len(points) - 1)), self._frame, self._notice)

    def _passes(self, place: Place, what: str) -> Points:
        line = self._line
        share, distance_m = nearest_on(line.points[:-1], line.points[1:], self._frame.metres(place))
        if distance_m.min() > REACH_M:
            raise SourceError(
                f"{what}, {place}, is {distance_m.min() / 1_000:,.1f} km off the track in "
                f"{self._name}, which begins at {self.first}. Check for swapped coordinates"
            )
        at_m = line.marks_m[:-1] + share * np.diff(line.marks_m)
        return np.asarray(at_m[distance_m < distance_m.min() + 2 * WOBBLE_M])
