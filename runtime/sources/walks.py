"""A filmed walk and its GPS track as a source."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...sensors.files.folders import FILMS, is_shown
from ...sensors.maps import tracks
from ...sensors.maps.geo import Frame
from ...sensors.senses import Senses, SourceError
from ..walk import SKILL
from ..walk.hindsight import END, FRAME_S, Label, Seen, copies, labels
from ..walk.motion import MotionSensor
from ..walk.replayed import TimedTrack, filmed
from .part import Part
from .source import Moment, Source

TOGETHER_S = 5  # a video and a track whose lengths differ by less were started together
EARLY_S = 60  # the camera may have been started this long before the logger
TURN_S = 4  # a turn is the change of heading from this long before to this long after
ALIKE = 0.6  # the least correlation between the video's turns and the track's
LONGEST_S = 86_400


def paired(paths: Sequence[Path]) -> dict[Path, Path]:
    """The track of each video among these files: by name, else in order, else from beside it."""
    files = [it for it in paths if it.is_file()]
    videos = [it for it in files if it.suffix.lower() in FILMS]
    logs = [it for it in files if it not in videos and _is_track(it)]
    pairs = _by_name(videos, logs)
    spare = [it for it in logs if it not in pairs.values()]
    if len(spare) == len(alone := [it for it in videos if it not in pairs]):
        return pairs | dict(zip(alone, spare, strict=True))
    if spare:
        raise SourceError(
            f"{spare[0]}: a track teaches only beside its video. Give each video and its track, "
            "as in: toddle teach BRAIN walk.mp4 walk.gpx"
        )
    for video in alone:
        beside = [it for it in video.parent.iterdir() if _title(it) == _title(video)]
        if not (found := _by_name([video], [*filter(_is_track, sorted(beside))])):
            raise SourceError(
                f"{video}: a video alone teaches nothing. For a walk, give its GPX track too. For "
                "a thing, put it in a folder of that name, and give the folder above"
            )
        pairs |= found
    return pairs


def in_folder(folder: Path, depth: int = 2) -> dict[Path, Path]:
    """A folder that holds both videos and tracks is one of walks. So is a folder of such."""
    inside = sorted(filter(is_shown, folder.iterdir()))
    videos = [it for it in inside if it.suffix.lower() in FILMS and it.is_file()]
    logs = [*filter(_is_track, inside)] if videos else []
    if len(videos) == len(logs) == 1:
        return {videos[0]: logs[0]}
    if logs or not depth:
        return paired(videos) if logs else {}
    below = (in_folder(it, depth - 1) for it in inside if it.is_dir())
    return {video: track for pairs in below for video, track in pairs.items()}


def _by_name(videos: Sequence[Path], logs: Sequence[Path]) -> dict[Path, Path]:
    pairs = [(video, log) for video in videos for log in logs if _title(video) == _title(log)]
    return dict(sorted(pairs, key=lambda pair: pair[0].parent == pair[1].parent))


def _title(path: Path) -> str:
    return Path(path.name.casefold().removesuffix(".gz")).stem


def _is_track(path: Path) -> bool:
    """A recording or an archive may hold what looks like one."""
    holder = path.name.lower().endswith((".mcap", ".zip", ".tar", ".tar.gz", ".tgz", *FILMS))
    return path.is_file() and not holder and tracks.is_track(path)


class WalkSource(Source):
    kinds = (SKILL,)
    period_s = FRAME_S / 2

    def __init__(self, path: Path, video: Path, track: Path, part: Part) -> None:
        super().__init__(path)
        self._video, timed, sensor = video, TimedTrack(track, 0), MotionSensor()
        motions = {at_s: sensor(frame) for at_s, frame in filmed(video, FRAME_S)}
        frame, times_s = Frame(timed.places[0]), np.array([*motions])
        self.notes = [*filter(None, [timed.notice])]
        offset_s = 0
        if abs(timed.seconds - times_s[-1]) > TOGETHER_S:
            pans = np.cumsum([it.pan for it in motions.values()])
            found_s = _offset_s(np.interp(np.arange(times_s[-1]), times_s, pans), timed, frame)
            offset_s = found_s or 0
            self.notes.append(
                f"{path.name} and {track.name} differ in length, and have no turns to match, so "
                "they are taken to begin together."
                if found_s is None
                else f"Going by their turns, {path.name} begins {found_s} s into {track.name}."
            )
        self._part = part.of(len(motions))
        walk = []
        for at_s, motion in [*motions.items()][self._part]:
            place = timed.at(at_s + offset_s)
            walk.append(Seen(at_s, motion, frame.metres(place) if place else None))
        self._labels = labels(walk)
        self.skipped = Counter(it for it in self._labels if isinstance(it, str) and it != END)
        halts = [False, *(isinstance(it, Label) and it.halt for it in self._labels)]
        stops_s = [it.time_s for it, (a, b) in zip(walk, pairwise(halts), strict=True) if b > a]
        if stops_s:
            times = ", ".join("{:.0f}:{:02.0f}".format(*divmod(int(it), 60)) for it in stops_s)
            self.notes.append(f"The walker stops at {times} in {path.name}, as for an obstacle.")

    def moments(self) -> Iterator[Moment]:
        random, count = np.random.default_rng(0), len(self._labels)
        for n, (at_s, frame) in enumerate(filmed(self._video, FRAME_S), -self._part.start):
            if n >= count:
                return
            if n >= 0 and isinstance(label := self._labels[n], Label) and label.due(n):
                for copy, (view, its) in enumerate(copies(frame, label, random)):
                    told, item = its.guidance, f"{self.path.name}#t={at_s:.2f}"
                    yield Moment(
                        Senses(view), told, item, told.teach, (n + 1) / count, made_up=copy > 0
                    )

    def describe(self) -> dict[str, object]:
        taught = [it for it in self._labels if isinstance(it, Label)]
        stops = sum(it.halt for it in taught)
        return {"kind": "walk", "frames": len(taught), "frames_before_a_stop": stops}


def _offset_s(pans: np.ndarray, track: TimedTrack, frame: Frame) -> int | None:
    """From the first fix to the first frame. `pans` has the camera's heading at each second."""
    places = {at_s: track.at(at_s) for at_s in range(min(int(track.seconds), LONGEST_S))}
    known = {at_s: place for at_s, place in places.items() if place}
    if min(len(known), len(pans)) < 6 * TURN_S:
        return None
    metres = frame.metres([*known.values()]).T
    east, north = (
        gaussian_filter1d(np.interp([*places], [*known], it), 3, order=1) for it in metres
    )
    courses = np.unwrap(np.arctan2(east, north))  # clockwise, as pans are
    seen, logged = (np.subtract(it[2 * TURN_S :], it[: -2 * TURN_S]) for it in (pans, courses))
    logged *= (np.hypot(east, north) > 0.5)[TURN_S:-TURN_S]  # at rest, a course is noise
    padded = np.pad(logged, (EARLY_S, EARLY_S + max(len(seen) - len(logged), 0)))
    energy = np.convolve(padded**2, np.ones(len(seen)), "valid") * (seen @ seen)
    likeness = np.correlate(padded, seen) / np.sqrt(energy + 1e-9)
    return int(likeness.argmax()) - EARLY_S if likeness.max() > ALIKE else None
