"""A walk that was filmed, with the track that was logged beside it."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ...effectors.drive import Drive
from ...sensors.devices.receiver import LOST_S
from ...sensors.files.video import video
from ...sensors.maps.geo import Place
from ...sensors.maps.trail import Trail
from ...sensors.senses import Image, Senses, SourceError
from . import PERIOD_S, STALE_S

GAP_S = 30.0  # loggers skip points on a straight, but after this long the fix was lost


class TimedTrack:
    """Time 0 is `offset_s` after its first fix."""

    def __init__(self, path: Path, offset_s: float) -> None:
        fixes, self.notice = trail = Trail.read(path)
        self.places = trail.places
        timed = [(fix.time_s, fix.place) for fix in fixes if fix.time_s is not None]
        self._fixes = sorted(timed, key=lambda fix: fix[0])
        if not self._fixes or self._fixes[0][0] == self._fixes[-1][0]:
            raise SourceError(
                f"{path}: its points have no times to match pictures to. Give a logged track"
            )
        self._zero_s = self._fixes[0][0] + offset_s
        self.seconds = self._fixes[-1][0] - self._zero_s

    def at(self, elapsed_s: float) -> Place | None:
        now_s = self._zero_s + elapsed_s
        if not (after := bisect_right(self._fixes, now_s, key=lambda fix: fix[0])):
            return None
        then_s, last = self._fixes[after - 1]
        next_s, coming = self._fixes[after] if after < len(self._fixes) else (math.inf, None)
        if last and coming and next_s - then_s <= GAP_S:
            share = (now_s - then_s) / (next_s - then_s)
            eastward = math.remainder(coming.lon - last.lon, 360)
            return Place(last.lat + share * (coming.lat - last.lat), last.lon + share * eastward)
        return last if now_s - then_s < LOST_S else None


class FilmedWalk:
    """A body. It ends with the video."""

    def __init__(self, path: Path, track: TimedTrack) -> None:
        next(video(path))
        self._senses = (Senses(frame, place=track.at(at_s)) for at_s, frame in _each_tick(path))

    def sense(self) -> Senses | None:
        return next(self._senses, None)

    def act(self, drive: Drive) -> None:
        """The past cannot be steered."""


def filmed(path: Path, every_s: float = 0) -> Iterator[tuple[float, Image]]:
    """Of an upright video it takes the middle, as the phone's page does."""
    for at_s, frame in video(path, every_s):
        height, width = frame.shape[:2]
        cut = (height - width * 3 // 4) // 2 if height > width else 0
        yield at_s, frame[cut : height - cut]


def _each_tick(path: Path) -> Iterator[tuple[float, Image | None]]:
    frames = filmed(path)
    shown, coming = next(frames), next(frames, None)
    for now_s in (tick * PERIOD_S for tick in count()):
        while coming and coming[0] <= now_s + 1e-6:
            shown, coming = coming, next(frames, None)
        yield now_s, shown[1] if now_s - shown[0] < STALE_S else None
        if coming is None:
            return
