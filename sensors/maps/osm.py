"""OpenStreetMap files: the ways that can be walked, and the buildings beside them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
import osmium
from osmium.osm import TagList, Way

from ..senses import SourceError
from .geo import Frame, Place
from .route import Points

SUFFIXES = (".osm", ".pbf", ".bz2", ".gz")
MAX_BYTES = {
    ".pbf": 200e6,
    ".bz2": 300e6,
    ".gz": 400e6,
    "": 3e9,
}  # a large city, with room to spare

FOOTPATHS = {"footway", "path", "pedestrian", "steps", "living_street", "cycleway", "bridleway"}
NOT_FOR_WALKING = {"motorway", "motorway_link", "construction", "proposed", "raceway", "busway"}
ROAD_COST = 1.2  # so that a pavement is preferred to the road beside it
PRIVATE_COST = 50  # so that a private way serves only to reach a place on it
CLOSED, OPEN = {"no", "use_sidepath"}, {"yes", "designated", "permissive"}


class Stretch(NamedTuple):
    """A way, or a part of one whose nodes are all in the file: extracts cut ways at their edge."""

    nodes: list[int]
    points_m: Points
    cost: float  # of a metre of it; 1 for a public footpath
    outdoors: bool  # a line in the open air, and not a tunnel, a corridor or a square's edge


@dataclass(frozen=True)
class Map:
    path: Path
    middle: Place
    frame: Frame
    stretches: list[Stretch]
    buildings: list[Points]

    @classmethod
    def read(cls, path: Path) -> "Map":
        lines, outlines = [], []
        for way in _ways(path):
            whole = [(n.ref, n.lat, n.lon) if n.location.valid() else None for n in way.nodes]
            runs = [list(filter(None, run)) for known, run in groupby(whole, bool) if known]
            if _walkable(way.tags):
                kind = _cost(way.tags), _outdoors(way.tags)
                lines += [(run, *kind) for run in runs if len(run) > 1]
            elif (
                way.tags.get("building", "no") not in ("no", "roof")
                and len(whole) > 3
                and all(whole)
            ):
                outlines.append(np.array(runs[0])[:-1, 1:])
        if not lines:
            raise SourceError(f"{path}: it has no paths or streets. Export a larger area")
        corners = np.array([run[0][1:] for run, *_ in lines])
        middle = Place(
            *corners[abs(corners - np.median(corners, axis=0)).sum(axis=1).argmin()].tolist()
        )
        frame = Frame(middle)
        stretches = [
            Stretch(
                [node for node, *_ in run], frame.metres([at for _, *at in run]), cost, outdoors
            )
            for run, cost, outdoors in lines
        ]
        return cls(path, middle, frame, stretches, list(map(frame.metres, outlines)))


def network(stretches: list[Stretch]) -> nx.Graph:
    """Nodes have a `position_m`. Edges have a `length_m`, and a `cost` for walking them."""
    paths = nx.Graph()
    for nodes, points, cost, _ in stretches:
        paths.add_nodes_from((n, {"position_m": p}) for n, p in zip(nodes, points, strict=True))
        lengths = np.linalg.norm(np.diff(points, axis=0), axis=1).tolist()
        for a, b, length_m in zip(nodes, nodes[1:], lengths, strict=False):
            if a != b:
                paths.add_edge(a, b, length_m=length_m, cost=cost * length_m)
    return paths


def _ways(path: Path) -> Iterator[Way]:
    if not path.is_file():
        raise SourceError(f"{path}: no such map. Give an .osm, .osm.bz2 or .osm.pbf file")
    suffix = path.suffix.lower()
    if path.stat().st_size > MAX_BYTES.get(suffix, MAX_BYTES[""]):
        raise SourceError(f"{path}: larger than a city. Cut out a part with `osmium extract`")
    kind = {".pbf": "pbf", ".bz2": "osm.bz2", ".gz": "osm.gz"}.get(suffix, "osm")
    # Some exports put ways before their nodes, so the nodes are read first.
    file, places = osmium.io.File(str(path.resolve()), kind), osmium.index.create_map("flex_mem")
    locator = osmium.NodeLocationsForWays(places)
    locator.ignore_errors()
    try:
        osmium.apply(osmium.io.Reader(file, osmium.osm.NODE), locator)
        ways = osmium.FileProcessor(file, osmium.osm.WAY)
        for way in ways.with_filter(osmium.filter.KeyFilter("highway", "building")).with_filter(
            locator
        ):
            assert isinstance(way, Way)
            yield way
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise SourceError(
            f"{path}: not an OpenStreetMap file, or a damaged one ({error}). Export it again"
        ) from error


def _walkable(tags: TagList) -> bool:
    if "highway" not in tags or tags.get("foot") in CLOSED:
        return False
    barred = tags["highway"] in NOT_FOR_WALKING or tags.get("access") in CLOSED
    return not barred or tags.get("foot") in OPEN


def _cost(tags: TagList) -> float:
    if (tags.get("foot") or tags.get("access")) == "private":
        return PRIVATE_COST
    return 1 if tags["highway"] in FOOTPATHS else ROAD_COST


def _outdoors(tags: TagList) -> bool:
    hidden = any(tags.get(key, "no") != "no" for key in ("tunnel", "indoor", "covered", "area"))
    below = (tags.get("layer") or tags.get("level") or "").startswith("-")
    return not (hidden or below or tags["highway"] in ("corridor", "elevator", "platform"))
