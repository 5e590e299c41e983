"""A simulated person who walks a campus with a phone, and leaves a video and a noisy track."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from gpxpy import gpx
from scipy.ndimage import gaussian_filter1d

from ....sensors.maps.geo import Frame, Place
from ....sensors.maps.route import Points, Route
from ....sensors.senses import Image
from ....sim.campus.gps import Gps
from ....sim.campus.world import World

FRAME = Frame(Place(48.0, 11.0))  # anywhere will do
FPS, SPEED_M_S = 5, 1.4
WANDER_M, SWAY_RAD = 0.25, math.radians(3)  # standard deviations


class Lens(NamedTuple):
    height_m: float = 1.4
    down_deg: float = 18.0
    fov_deg: float = 60.0  # top to bottom; 75° across
    size: tuple[int, int] = (128, 96)

    def look(self, world: World, position_m: Points, heading_rad: float) -> Image:
        eye = np.append(position_m, self.height_m)
        aim = (math.cos(heading_rad), math.sin(heading_rad), -math.tan(math.radians(self.down_deg)))
        return world.photograph(eye, eye + aim, (0, 0, 1), self.size, self.fov_deg)


def film(world: World, route: Route, path: Path, lens: Lens, random: np.random.Generator) -> Path:
    """Writes the video, and beside it a GPX track with a fix each second and 2 m of error."""
    marks_m = np.arange(0, route.length_m, SPEED_M_S / FPS)

    def drifting(seconds: float) -> Points:
        values = gaussian_filter1d(random.standard_normal(len(marks_m)), seconds * FPS)
        return np.asarray(values / values.std())

    headings = np.array([route.heading_rad(at_m - 1.5, at_m + 1.5) for at_m in marks_m])
    left = np.column_stack([-np.sin(headings), np.cos(headings)])
    middle = gaussian_filter1d([*map(route.point, marks_m)], FPS / 2, axis=0, mode="nearest")
    positions = middle + WANDER_M * drifting(4)[:, None] * left
    poses = zip(positions, headings + SWAY_RAD * drifting(0.5), strict=True)
    write_video(path, (lens.look(world, *pose) for pose in poses), lens.size)
    gps = Gps(random, 1.0)
    write_track(path.with_suffix(".gpx"), [gps.fix(it) for it in positions[::FPS]])
    return path


def write_video(path: Path, frames: Iterable[Image], size: tuple[int, int]) -> None:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, size)
    for frame in frames:
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()


def write_track(path: Path, each_second_m: Iterable[Iterable[float]]) -> None:
    start, places = datetime(2026, 1, 1, tzinfo=UTC), FRAME.places(np.array([*each_second_m]))
    points = [
        gpx.GPXTrackPoint(lat, lon, time=start + timedelta(seconds=second))
        for second, (lat, lon) in enumerate(places.tolist())
    ]
    (file := gpx.GPX()).tracks.append(track := gpx.GPXTrack())
    track.segments.append(gpx.GPXTrackSegment(points))
    path.write_text(file.to_xml())
