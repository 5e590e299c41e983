"""Teaching by walking: what the walker did next is the lesson for each frame.

A track is metres out, which is too coarse to show where on a path somebody went. So the track
gives the coming direction, as a route would have, and the video shows where the camera turned.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from ...effectors.guidance import Guidance
from ...sensors.maps.follower import Follower
from ...sensors.maps.route import TURN_RAD, Direction, Points, Route
from ...sensors.maps.trail import walked
from ...sensors.senses import Image
from . import SKILL
from .motion import Motion

FRAME_S = 0.2  # frames are taken this often
SOON_S, LATER_S = 1.0, 3.5  # the way that the walker went is where the camera points between these
FULL_VEER_RAD = math.radians(48)
LENS, LENSES = 0.6, (0.4, 0.9)  # widths of the picture in a radian: usually, and at the extremes
TURN_M = 9.0  # a turn is measured from this far before it to this far after
ASIDE = (0.1, 0.3)  # how far a copy is turned aside, in widths
WARNING_S, STOP_S = 1.5, 1.0  # a stop is taught for this long before it, and this long into it
STILL_FLOW = 0.003  # widths from one frame to the next
STILL_M_S, PARKED_M_S = 0.9, 0.3  # a track's speed when the video is still, and when it is not
UNSEEN_M, UNSEEN_PAN = 4.0, 0.1  # a turn with no more pan than this is taught from this far off
STANDING, END = "standing still", "the end of the walk"


class Seen(NamedTuple):
    time_s: float
    motion: Motion
    position_m: Points | None


class Label(NamedTuple):
    direction: Direction
    veer: float  # from −1, hard left, to 1
    halt: bool = False
    lens: float = LENS

    def due(self, frame: int) -> bool:
        """Neighbouring frames are much alike, so every other one is enough. Stops are rare."""
        return self.halt or frame % 2 == 0

    @property
    def guidance(self) -> Guidance:
        taught = {"veer": 0.0 if self.halt else min(max(self.veer, -1), 1), "halt": 1.0 * self.halt}
        return Guidance({"direction": int(self.direction)}, taught, skills=[SKILL])


def labels(walk: Sequence[Seen]) -> list[Label | str]:
    """For each frame its lesson, or else why it has none."""
    found: list[Label | str] = ["no GPS fix"] * len(walk)
    located = [n for n, it in enumerate(walk) if it.position_m is not None]
    if not located:
        return found
    times_s = np.array([it.time_s for it in walk])
    pans = np.cumsum([it.motion.pan for it in walk])
    positions_m = np.array([walk[n].position_m for n in located])
    still = _standing(walk, times_s[located], positions_m)
    route = walked(positions_m, times_s[located])
    directions, marks_m = zip(*_followed(route, times_s[located], positions_m), strict=True)
    lens = _lens(route, np.maximum.accumulate(marks_m), pans[located])
    for n, direction, at_m in zip(located, directions, marks_m, strict=True):
        now_s = times_s[n]
        before, soon, later, warned = times_s.searchsorted(
            now_s + np.array([-STOP_S, SOON_S, LATER_S, WARNING_S]) - 1e-6
        )
        if still[before : n + 1].all():
            found[n] = STANDING
        elif still[n:warned].any():
            found[n] = Label(direction, 0.0, halt=True)
        elif soon >= later:
            found[n] = END
        else:
            veer = (pans[soon:later].mean() - pans[n]) / lens / FULL_VEER_RAD
            around = pans[slice(*times_s.searchsorted([now_s - 8, now_s + 8]))]
            if np.ptp(around) < UNSEEN_PAN and _at_a_turn(route, at_m):
                veer = direction - Direction.STRAIGHT
            found[n] = Label(direction, float(veer), lens=lens)
    return found


def copies(
    picture: Image, label: Label, random: np.random.Generator
) -> Iterator[tuple[Image, Label]]:
    """A frame, and the same with the camera turned aside. Then both in a mirror.

    Somebody who keeps to the path never shows how to get back to it, so the turned copy does.
    """
    aside = random.uniform(*ASIDE) * random.choice((-1, 1))
    turned = (
        _turned(picture, aside),
        label._replace(veer=label.veer - aside / label.lens / FULL_VEER_RAD),
    )
    for view, its in [(picture, label)] if label.halt else [(picture, label), turned]:
        yield view, its
        yield view[:, ::-1], its._replace(direction=its.direction.mirrored, veer=-its.veer)


def _followed(
    route: Route, times_s: Points, positions_m: Points
) -> Iterator[tuple[Direction, float]]:
    """At each fix, the direction that this route would have given, and how far along it is."""
    follower, gaps_s = Follower(route), np.diff(times_s, prepend=times_s[0] - FRAME_S)
    for position_m, gap_s in zip(positions_m, gaps_s.tolist(), strict=True):
        direction = follower.follow(position_m, gap_s) if route.turns else None
        if direction is None or direction is Direction.ARRIVED:
            direction = Direction.STRAIGHT
        yield direction, follower.progress_m


def _lens(route: Route, marks_m: Points, pans: Points) -> float:
    """Widths in a radian. The video shows each turn in the first, and the track in the second."""
    found = [LENS]
    for at_m, *_ in route.turns:
        ends_m = at_m - TURN_M, at_m + TURN_M
        before, after = (route.heading_rad(it - 3, it + 3) for it in ends_m)
        if abs(turned_rad := math.remainder(before - after, math.tau)) > TURN_RAD:
            found.append(float(np.diff(np.interp(ends_m, marks_m, pans))[0]) / turned_rad)
    return float(np.clip(np.median(found), *LENSES))


def _turned(picture: Image, aside: float) -> Image:
    """To the right. The ground at the walker's feet moves less than the horizon does."""
    height, width = picture.shape[:2]
    shear = np.array([[1, -0.5 * aside * width / height, 1.15 * aside * width], [0, 1, 0]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    turned = cv2.warpAffine(picture, shear, (width, height), None, flags, cv2.BORDER_REPLICATE)
    return np.asarray(turned, np.uint8)


def _standing(walk: Sequence[Seen], fixed_s: Points, positions_m: Points) -> np.ndarray:
    """By frame. A track drifts while it stands, and traffic moves a picture, so both have a say."""
    times_s, flows = np.transpose([(it.time_s, it.motion.flow) for it in walk])

    def speeds_m_s(reach_s: float) -> Points:
        ends_s = np.clip([times_s - reach_s, times_s + reach_s], fixed_s[0], fixed_s[-1])
        east, north = (np.diff(np.interp(ends_s, fixed_s, it), axis=0)[0] for it in positions_m.T)
        return np.asarray(np.hypot(east, north) / np.maximum(ends_s[1] - ends_s[0], FRAME_S))

    speeds, still = speeds_m_s(2), np.zeros(len(walk), bool)
    parked = np.maximum(speeds_m_s(8), speeds_m_s(4)) < PARKED_M_S
    quiet = flows < STILL_FLOW
    for resting, run in groupby(range(len(walk)), (quiet | parked).__getitem__):
        frames = list(run)
        lasting = times_s[frames[-1]] - times_s[frames[0]] >= STOP_S
        still[frames] = resting and lasting and np.min(speeds[frames]) < STILL_M_S
    return still


def _at_a_turn(route: Route, at_m: float) -> bool:
    """For a video that is too dark or blurred to show the turn itself."""
    return any(abs(turn.at_m - at_m - UNSEEN_M / 2) < UNSEEN_M for turn in route.turns)
