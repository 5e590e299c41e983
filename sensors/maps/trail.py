"""What a track says of a walk, once its receiver's faults are out: wild fixes, jitter and drift."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from . import tracks
from .geo import Frame, Place
from .route import Points, Route, nearest_on, turning_at

JUMP_M, JUMP_S = 300.0, 3_600.0  # a longer step is a jump, if it is also...
UNUSUAL = 20  # ...this many times the track's usual one
LEAP_M, FASTEST_M_S = 50.0, 20.0  # and so is a shorter one, at a speed that no walker has
JITTER_M = 3.0  # fixes this near each other are averaged
PAUSE_M, PAUSE_S = 12.0, 45.0  # to stay within this radius for this long is to stand still
WOBBLE_M = 4.0  # smaller bends are the receiver's noise
KINK_M, KINK_LEG_M = 7.0, 14.0  # and so are these, in a logged track, if they are soon over


class Trail(NamedTuple):
    fixes: list[tracks.Fix]
    notice: str  # what was left out, and what is only a straight line

    @classmethod
    def read(cls, path: Path) -> "Trail":
        fixes, form = tracks.read_with_form(path)
        notes = []
        if form == "track":
            fixes, misdated = _without_misdated(fixes)
            fixes, wild = _without_wild(fixes)
            if misdated:
                notes.append(f"Left out {_some(misdated)} of {path}, dated far from the rest.")
            if wild:
                notes.append(f"Left out {_some(wild)} of {path}, far from the rest.")
        steps_m = _steps_m([fix.place for fix in fixes if fix.place])
        if form == "waypoints":
            notes.append(
                f"{path} holds only saved places, so the route is straight lines between them, "
                "and not paths. Plan on a map instead."
            )
        elif straight_m := steps_m[steps_m > JUMP_M].sum():
            notes.append(
                f"{path} has gaps, as between two tracks: {straight_m:,.0f} m of it are straight "
                "lines, and not paths."
            )
        return cls(fixes, " ".join(notes))

    @property
    def places(self) -> list[Place]:
        return [fix.place for fix in self.fixes if fix.place]

    def line(self, frame: Frame) -> Route:
        times_s = [math.nan if it.time_s is None else it.time_s for it in self.fixes if it.place]
        return walked(frame.metres(self.places), np.array(times_s))


def walked(points_m: Points, times_s: Points) -> Route:
    """The line that these fixes were logged along. Each of its corners is a turn."""
    runs = _runs(points_m, JITTER_M)
    if dense := len(runs) > 1 and np.median(np.linalg.norm(np.diff(points_m, axis=0), axis=1)) < 6:
        means = np.array([points_m[run].mean(axis=0) for run in runs])
        times_s = np.array([times_s[run].mean() for run in runs])
        points_m = np.array([points_m[0], *_without_pauses(means, times_s), points_m[-1]])
    line = _without_kinks(_corners(points_m)) if dense else _corners(points_m)
    return turning_at(line, range(1, len(line) - 1))


def _corners(points_m: Points) -> Points:
    """Douglas and Peucker's method. OpenCV's drops the last leg of a round trip."""
    kept, spans = {0, len(points_m) - 1}, [(0, len(points_m) - 1)]
    while spans:
        first, last = spans.pop()
        _, aside_m = nearest_on(points_m[[first]], points_m[[last]], points_m[first : last + 1])
        if aside_m.max() > WOBBLE_M:
            kept.add(corner := first + int(aside_m.argmax()))
            spans += [(first, corner), (corner, last)]
    return points_m[sorted(kept)]


def _runs(points_m: Points, radius_m: float) -> list[slice]:
    """The points, cut wherever one is further than that from the mean of the run so far."""
    starts, total = [0], np.zeros(2)
    for n, point in enumerate(points_m):
        if n and math.dist(point, total / (n - starts[-1])) > radius_m:
            starts.append(n)
            total = np.zeros(2)
        total += point
    return [*map(slice, starts, [*starts[1:], len(points_m)])]


def _without_pauses(points_m: Points, times_s: Points) -> list[Points]:
    """A receiver that stands still drifts about, so each pause becomes one point."""
    kept, start = [], 0
    while start < len(points_m):
        stop = start + 1
        while stop < len(points_m) and (
            math.dist(points_m[stop], points_m[start:stop].mean(axis=0)) < PAUSE_M
        ):
            stop += 1
        stay = points_m[start:stop]
        paused = times_s[stop - 1] - times_s[start] > PAUSE_S or Route(stay).length_m > 4 * PAUSE_M
        kept.append(np.median(stay, axis=0) if paused else stay[0])
        start = stop if paused else start + 1
    return kept


def _without_kinks(line: Points) -> Points:
    while len(line) > 2:
        legs_m = np.linalg.norm(np.diff(line, axis=0), axis=1)
        _, aside_m = nearest_on(line[:-2], line[2:], line[1:-1])
        aside_m[np.minimum(legs_m[:-1], legs_m[1:]) > KINK_LEG_M] = math.inf
        if aside_m.min() > KINK_M:
            break
        line = np.delete(line, aside_m.argmin() + 1, axis=0)
    return line


def _without_misdated(fixes: list[tracks.Fix]) -> tuple[list[tracks.Fix], int]:
    """A logger may date a fix before it has the time, as in 1970."""
    timed = {n: it.time_s for n, it in enumerate(fixes) if it.time_s is not None}
    gaps_s = abs(np.diff(np.array([*timed.values()], float)))
    lone = {[*timed][n] for n in _lone(gaps_s > max(JUMP_S, _unusual(gaps_s)))}
    return [it for n, it in enumerate(fixes) if n not in lone], len(lone)


def _without_wild(fixes: list[tracks.Fix]) -> tuple[list[tracks.Fix], int]:
    """A receiver's first fix may be the last that it had, somewhere else. That one is made void."""
    good = {n: it.place for n, it in enumerate(fixes) if it.place}
    steps_m = _steps_m([*good.values()])
    gaps_s = np.diff(np.array([fixes[n].time_s for n in good], float))
    too_far = (steps_m > JUMP_M) | (steps_m > np.maximum(LEAP_M, FASTEST_M_S * gaps_s))
    lone = {[*good][n] for n in _lone(too_far & (steps_m > _unusual(steps_m)))}
    return [it._replace(place=None) if n in lone else it for n, it in enumerate(fixes)], len(lone)


def _lone(jumps: np.ndarray) -> list[int]:
    """Of the points that these steps join, those with a jump or an end on both sides."""
    cut = np.array([True, *jumps, True])
    return np.flatnonzero(cut[:-1] & cut[1:]).tolist() if len(jumps) > 3 else []


def _unusual(steps: np.ndarray) -> float:
    return UNUSUAL * float(np.median(steps)) if len(steps) else 0.0


def _steps_m(places: list[Place]) -> Points:
    return np.asarray(np.linalg.norm(np.diff(Frame(places[0]).metres(places), axis=0), axis=1))


def _some(count: int) -> str:
    return "one fix" if count == 1 else f"{count:,} fixes"
