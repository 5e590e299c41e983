"""Joins two of Z's actions: following the path, and keeping clear of a thing in the way."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .drive import Drive

CREEP, PATIENCE_TICKS = 0.55, 10  # the brake with which it creeps, after this long a wait
HALTED = 0.7  # it is waiting if it brakes harder than this
BLINK_TICKS, MEMORY_TICKS = 2, 8  # for which a thing may be unseen: at least, and at most
EDGE = 1.2  # a thing that lies this much steering to one side is about to leave the picture
SWING = 0.13  # how far a tick of full steering moves a thing the other way
AIM = 1.5  # a dodge steers this many times harder toward a point than path following does
UTMOST = 1.5  # a dodge keeps a margin, so full lock still clears a side that asks for this
KEPT, ALARMED = 0.12, 0.25  # the alarm that it takes to keep dodging a thing, and to begin
# To begin takes more for each unit of steering, since a false thing in a turn costs the turn, or of
# berth, since real things first show far off. This much is always enough.
WARY, CERTAIN = 0.45, 0.7
MINDED = 0.4  # slowing this much for a thing, short of waiting, also keeps it in mind
RIVAL = 0.15  # how much more alarming another thing must be, to displace a near one
FAR = 0.45  # the berth of a thing at 5 m or so
SIDE_VOTE = 0.6  # the steering that a sure vote for a side is worth, beside where the path runs
STEADY = 0.8  # the share of the earlier ticks' view of the better side that is kept
LOYAL = 0.2  # it changes sides for a `FAR` thing if the other is better by this much steering,
COMMITTED = 0.56  # but not once the thing has needed this berth, as it does from 3 m or so
# Path following pulls back harder the farther out the robot is, so a dodge that keeps within this
# much of its steering stays on the path.
LEEWAY = 0.44
NEAR_LEEWAYS = 0.56, 1.34  # for a near thing that is doubtful, and for one that is not
DOUBT = 0.55, 0.8  # shadows often cause the first alarm, and seldom the second
TURNING = 0.3  # once an announced turn takes this much steering, a doubtful thing has no say
# How hard the path pulls back shows how near its edge is. By the edge it takes a narrower berth,
# within a teacher's usual margin. With room to spare it takes a wider one for a doubtful thing.
PULLED_BACK, NARROWEST, WIDEST = (0.15, 0.4, 0.65), 0.75, 1.35
BESIDE = 0.8  # it does not turn toward a doubtful thing that lies this much steering to one side
SLIP = 0.05  # by how much the steering that clears a near thing may ease in a tick


class Dodge(NamedTuple):
    """What a thing calls for. Steering between the first two would hit it."""

    pass_left: float = 0.0
    pass_right: float = 0.0
    brake: float = 0.0  # the share of the throttle that is taken away

    @property
    def middle(self) -> float:
        return (self.pass_left + self.pass_right) / 2

    @property
    def berth(self) -> float:
        """How far from its middle to steer. It grows as the thing nears."""
        return (self.pass_right - self.pass_left) / 2


def dodged(path: Drive, dodge: Dodge, wish: float, utmost: float = 1.0) -> Drive:
    """Steer as the path says if that is clear, and else pass on the side nearer to the `wish`.

    A side that needs more than the `utmost` steering is the last choice.
    """
    steering, sides = path.steering, (dodge.pass_left, dodge.pass_right)
    if dodge.pass_left < steering < dodge.pass_right:
        steering = min(sides, key=lambda side: (abs(side) > utmost, abs(side - wish)))
    return Drive(min(max(steering, -1), 1), path.throttle * (1 - dodge.brake))


@dataclass
class _Track:
    """One thing that is being passed."""

    dodge: Dodge
    widest: float = 0.0  # the berth that it has lately needed
    alarm: float = 0.0  # the most that it has lately caused
    peak: float = 0.0  # the same, though it has since been missed
    seen: int = 0  # ticks
    missed: int = 0
    lean: float = 0.0  # how much better it is to pass on its right
    side: int = 0  # -1 or 1, once one is chosen
    cleared: bool = True  # by the last steering

    @property
    def near(self) -> bool:
        return self.widest > COMMITTED

    def may_be(self, thing: Dodge) -> bool:
        """A thing neither jumps nor backs away, though a faint one is seen to slide by in jerks."""
        middle, moved = self.dodge.middle, thing.middle - self.dodge.middle
        sliding = self.doubt > 0 and moved * middle > 0 and abs(middle) > self.widest
        return (abs(moved) < self.widest or sliding) and thing.berth > 0.55 * self.widest

    def see(self, thing: Dodge, alarm: float) -> None:
        """A near thing fills several places, and some of them put its side too far in."""
        self.widest = max(thing.berth, 0.97 * self.widest)
        self.alarm, self.peak = max(alarm, self.alarm), max(alarm, 0.99 * self.peak)
        left, right, _ = thing
        if self.near:
            left = min(left, self.dodge.pass_left + SLIP)
            right = max(right, self.dodge.pass_right - SLIP)
        self.dodge, self.seen, self.missed = Dodge(left, right), self.seen + 1, 0

    def miss(self, *, waiting: bool) -> None:
        """A thing is not left behind while the robot waits for another."""
        self.missed, self.alarm = 1 if waiting else self.missed + 1, 0.9 * self.alarm

    def outweighs(self, alarm: float) -> bool:
        """Whether to keep to this thing, though another causes that alarm."""
        return self.near and alarm < self.alarm + RIVAL

    @property
    def gone(self) -> bool:
        passed = abs(self.dodge.middle) > EDGE and self.doubt < 1
        return self.missed > max(BLINK_TICKS, 0 if passed else min(self.seen // 2, MEMORY_TICKS))

    def steering(self, path: Drive, vote: float, turn: int, *, waiting: bool) -> float:
        middle = self.dodge.middle
        lean = AIM * path.steering - middle + SIDE_VOTE * vote
        self.lean = STEADY * self.lean + (1 - STEADY) * lean
        loyalty = float(np.interp(self.widest, (FAR, COMMITTED), (LOYAL, UTMOST)))
        wish = middle + self.lean + self.side * loyalty
        # In a hard turn the other side is no way out: it leads off the path.
        utmost = max(UTMOST, 2.2 * abs(path.steering))
        self.side = 1 if dodged(path, self.dodge, wish, utmost).steering > middle else -1
        berth = self._berth(-self.side * path.steering)
        berth = max(berth, self.dodge.berth) if waiting else berth
        swerve = berth + self.side * (middle - path.steering)
        swerve = min(max(swerve, 0), self._leeway(turn * path.steering))
        steering = min(max(path.steering + self.side * swerve, -1), 1)
        self.cleared = abs(steering - middle) > 0.99 * NARROWEST * self.dodge.berth
        self.dodge = Dodge(*(it - SWING * steering for it in self.dodge[:2]))
        return steering

    @property
    def doubt(self) -> float:
        return float(np.interp(self.peak, DOUBT, (1, 0)))

    def _berth(self, pulled_back: float) -> float:
        widest = 1 + (WIDEST - 1) * self.doubt
        share = float(np.interp(pulled_back, PULLED_BACK, (widest, 1, NARROWEST)))
        aside = abs(self.dodge.middle)
        beside = self.doubt > 0 and aside > BESIDE and self.seen > 2 * BLINK_TICKS
        return max(share * self.dodge.berth, beside * min(share, 1) * aside)

    def _leeway(self, turning: float) -> float:
        doubtful, certain = NEAR_LEEWAYS if self.near else (LEEWAY, LEEWAY)
        doubtful *= float(np.interp(turning, (0, TURNING), (1, 0)))
        return certain + self.doubt * (doubtful - certain)


class Dodger:
    """`dodged` from tick to tick.

    - It passes on the side that it was taught, and where the path runs. Once near, it keeps to it.
    - It strays only so far from the path's steering, so a false thing seldom takes it off the path.
    - It does not give up an announced turn for a doubtful thing, but creeps.
    - A dodge and a brake outlast a missed frame or two. A thing that has long been in sight, and
      fades before it reaches the picture's edge, is taken to be still there.
    - Once it has waited for a thing that it can pass, it creeps by. If the thing stays in its way,
      it goes round.
    """

    def __init__(self) -> None:
        self._track: _Track | None = None
        self._brake, self._waited = 0.0, 0

    @property
    def dodging(self) -> bool:
        return self._track is not None

    @property
    def passing(self) -> bool:
        """Whether it is dodging a thing that is likely to be real."""
        return bool(self._track and self._track.doubt < 0.5)

    def __call__(
        self, path: Drive, thing: Dodge, *, alarm: float, side: float = 0, turn: int = 0
    ) -> Drive:
        """It steers round the `thing` only with enough `alarm`, but brakes for it either way.

        `side` is the vote for passing on its left, -1, or on its right, 1. `turn` is the side
        of a turn that is announced.
        """
        alarm = 1.0 if self._waited > 2 * PATIENCE_TICKS else alarm
        bar = min(ALARMED + WARY * max(abs(path.steering), thing.berth - FAR), CERTAIN)
        track = self._track = self._follow(thing, alarm, bar)
        steering = path.steering
        if track:
            vote = 0 if track.missed else side
            steering = track.steering(path, vote, turn, waiting=self._waited > 0)

        brake = self._brake = max(thing.brake, self._brake - 0.2)
        self._waited = self._waited + 1 if brake > HALTED else 0
        passable = thing.berth > 0 and abs(steering - thing.middle) > 0.99 * thing.berth
        if passable and self._waited > PATIENCE_TICKS:
            brake = CREEP
        elif track and track.near and not track.cleared:
            brake = max(brake, CREEP)
        return Drive(steering, path.throttle * (1 - brake))

    def _follow(self, thing: Dodge, alarm: float, bar: float) -> _Track | None:
        if track := self._track:
            # A barrel that is taken for a person causes no alarm, but is still there.
            if track.may_be(thing) and (alarm >= KEPT or MINDED < thing.brake <= HALTED):
                track.see(thing, alarm)
                return track
            track.miss(waiting=self._waited > 0)
            track = None if track.gone else track
        if thing.berth > 0 and alarm >= bar and not (track and track.outweighs(alarm)):
            (track := _Track(thing)).see(thing, alarm)
        return track
