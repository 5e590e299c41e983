"""What the phone's map shows, in metres east and north. With Google, that is nothing."""

from typing import Any

import numpy as np

from ...sensors.maps.access import ROAD_COST
from ...sensors.maps.geo import Frame, Place
from ...sensors.maps.osm import CREDIT
from ...sensors.maps.planning import MapPlanner, Planner, TrackPlanner
from ...sensors.maps.route import Points
from ...sensors.maps.walk import Walk

HALF_M = 700  # of the square that is sent at once


class Sketch:
    def __init__(self, planner: Planner) -> None:
        self.frame: Frame | None = None
        self._shapes: list[dict[str, Any]] = []
        if isinstance(planner, TrackPlanner):
            self.frame, self._shapes = (
                planner.frame,
                [{"kind": "path", "points": planner.line.points}],
            )
        elif isinstance(planner, MapPlanner):
            self.frame = planner.chart.frame
            self._shapes = [{"kind": "building", "points": it} for it in planner.chart.buildings]
            self._shapes += [
                {
                    "kind": "road" if it.cost == ROAD_COST else "path",
                    "points": it.points_m,
                    "name": it.name,
                }
                for it in planner.chart.stretches
            ]
        self.credit = CREDIT if isinstance(planner, MapPlanner) else ""
        corners = [(it["points"].min(axis=0), it["points"].max(axis=0)) for it in self._shapes]
        self._boxes = np.reshape(corners, (-1, 2, 2))

    def around(self, east_m: float, north_m: float) -> dict[str, Any]:
        middle = np.array([east_m, north_m])
        near = (self._boxes[:, 0] < middle + HALF_M) & (self._boxes[:, 1] > middle - HALF_M)
        shapes = [self._shapes[n] for n in np.flatnonzero(near.all(axis=1))]
        return {
            "half_m": HALF_M,
            "shapes": [it | {"points": _plain(it["points"])} for it in shapes],
        }

    def spot(self, place: Place | None) -> Any:
        return _plain(self.frame.metres(place)) if self.frame and place else None

    def line(self, walk: Walk | None) -> Any:
        return _plain(walk.route.points) if self.frame and walk else None


def _plain(points_m: Points) -> Any:
    return points_m.round(1).tolist()
