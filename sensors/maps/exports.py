"""A walk as data for other programs: JSON, GPX, GeoJSON or a picture."""

import io
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from gpxpy import gpx

from ..senses import SourceError
from .osm import NAMED_BY_M, Map
from .walk import Walk

MAKER = "Toddle"  # each file says so near its start, and only such a file is replaced
KINDS = (".gpx", ".geojson", ".json", ".png", ".svg")
MARGIN_M = 60.0


def check(path: Path) -> None:
    if path.suffix.lower() not in KINDS:
        raise SourceError(f"--out {path}: end its name with one of {', '.join(KINDS)}")
    if path.exists():
        with path.open("rb") as file:
            if f"{MAKER} route".encode() not in file.read(2_000):
                raise SourceError(f"--out {path}: that file holds something else. Give a new name")


def write(path: Path, walk: Walk, chart: Map | None) -> None:
    kind = path.suffix.lower()
    if kind in (".png", ".svg"):
        path.write_bytes(_picture(walk, chart, kind[1:]))
    else:
        path.write_text(_gpx(walk) if kind == ".gpx" else _geojson(walk), encoding="utf-8")


def facts(walk: Walk) -> dict[str, Any]:
    """What `toddle route --json` gives. `turns` are at junctions, and `steps` are all it says."""
    streets = {it.at_m: it.street for it in walk.steps}

    def spot(at_m: float) -> dict[str, Any]:
        point = _places(walk, at_m)
        return {"at_m": round(at_m, 1), "point": point, "street": streets.get(at_m, "")}

    turns = walk.route.turns
    return {
        "metres": round(walk.route.length_m, 1),
        "points": _places(walk),
        "turns": [{"direction": it.direction.name.lower(), **spot(it.at_m)} for it in turns],
        "steps": [{"kind": it.kind, "text": str(it), **spot(it.at_m)} for it in walk.steps],
        "short_m": round(math.dist(walk.route.points[-1], walk.goal_m), 1),
        "notice": walk.notice,
    }


def _places(walk: Walk, at_m: float | None = None) -> list[Any]:
    """The whole line or one point of it, as latitude and longitude."""
    points = walk.route.points if at_m is None else walk.route.point(at_m)
    return list(walk.frame.places(points).round(7).tolist())


def _gpx(walk: Walk) -> str:
    file = gpx.GPX()
    file.creator, file.description = f"{MAKER} route", walk.notice or None
    for step in walk.steps:
        lat, lon = _places(walk, step.at_m)
        file.waypoints.append(gpx.GPXWaypoint(lat, lon, name=str(step)))
    file.routes.append(route := gpx.GPXRoute())
    route.points = [gpx.GPXRoutePoint(*place) for place in _places(walk)]
    return file.to_xml()


def _geojson(walk: Walk) -> str:
    """Longitude comes first there."""

    def feature(kind: str, coordinates: object, **properties: object) -> dict[str, object]:
        geometry = {"type": kind, "coordinates": coordinates}
        return {"type": "Feature", "geometry": geometry, "properties": properties}

    metres, points = round(walk.route.length_m, 1), [it[::-1] for it in _places(walk)]
    features = [feature("LineString", points, metres=metres, notice=walk.notice)]
    features += [
        feature("Point", _places(walk, it.at_m)[::-1], name=str(it), at_m=round(it.at_m, 1))
        for it in walk.steps
    ]
    collection = {"type": "FeatureCollection", "generator": f"{MAKER} route", "features": features}
    return json.dumps(collection, ensure_ascii=False)


def _picture(walk: Walk, chart: Map | None, kind: str) -> bytes:
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.figure import Figure

    route = walk.route
    low, high = route.points.min(axis=0), route.points.max(axis=0)
    middle, half_m = (low + high) / 2, (high - low).max() * 0.55 + MARGIN_M
    axes = (figure := Figure(figsize=(8, 8.4), layout="constrained")).subplots()
    if chart:
        ways, buildings = (
            [
                it
                for it in shapes
                if (it.min(0) < middle + half_m).all() and (it.max(0) > middle - half_m).all()
            ]
            for shapes in ([it.points_m for it in chart.stretches], chart.buildings)
        )
        axes.add_collection(PolyCollection(buildings, color="#e4e0d8"))
        axes.add_collection(LineCollection(ways, color="#b4bac2", linewidth=0.7))
    axes.plot(*route.points.T, color="#1565c0", linewidth=3)
    axes.plot(*route.points[0], "o", color="#2e7d32", markersize=11, label="start")
    axes.plot(*walk.goal_m, "*", color="#c62828", markersize=17, label="goal")
    legs = zip(walk.steps, np.diff([it.at_m for it in walk.steps]), strict=False)
    long_legs = sorted((it for it in legs if it[1] > half_m / 8), key=lambda it: it[1])
    longest = {it.street: it.at_m + min(leg_m, NAMED_BY_M) / 2 for it, leg_m in long_legs}
    for street, at_m in longest.items():
        box = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
        east, north = route.point(at_m) + half_m / 50
        axes.text(east, north, street, size=9, bbox=box, parse_math=False)
    axes.set(aspect="equal", xticks=[], yticks=[])
    axes.set(xlim=middle[0] + (-half_m, half_m), ylim=middle[1] + (-half_m, half_m))
    axes.set_title(f"{route.length_m:,.0f} m. North is up.")
    axes.set_xlabel(walk.notice, size=8, wrap=True, parse_math=False)
    axes.legend(loc="upper right")
    file = io.BytesIO()
    figure.savefig(file, format=kind, dpi=130, metadata={"Title": f"{MAKER} route"})
    return file.getvalue()
