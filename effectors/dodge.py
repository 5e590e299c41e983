"""Joins two of Z's actions: following the path, and keeping clear of a thing in the way."""

from typing import NamedTuple

from .drive import Drive

CREEP, PATIENCE_TICKS = 0.55, 10  # the brake with which it creeps, after this long a wait
AIM = 1.5  # a dodge steers this many times harder toward a point than path following does
UTMOST = 1.5  # a dodge keeps a margin, so full lock still clears a side that asks for this
STEADY = 0.7  # the share of the earlier ticks' view of where the path runs that is kept
LOYAL = 0.1  # each tick on one side counts as the path running this share of a berth that way


class Dodge(NamedTuple):
    """What a thing calls for. Steering between the first two would hit it."""

    pass_left: float = 0.0
    pass_right: float = 0.0
    brake: float = 0.0  # the share of the throttle that is taken away


def dodged(path: Drive, dodge: Dodge, wish: float, utmost: float = 1.0) -> Drive:
    """Steer as the path says if that is clear, and else pass on the side nearer to the `wish`.

    A side that needs more than the `utmost` steering is the last choice.
    """
    steering, sides = path.steering, (dodge.pass_left, dodge.pass_right)
    if dodge.pass_left < steering < dodge.pass_right:
        steering = min(sides, key=lambda side: (abs(side) > utmost, abs(side - wish)))
    return Drive(min(max(steering, -1), 1), path.throttle * (1 - dodge.brake))


class Dodger:
    """`dodged` from tick to tick.

    - It passes on the side where the path runs, as judged over a few ticks, and keeps to it.
    - A dodge and a brake outlast a missed frame or two.
    - Once it has waited for a thing that it can pass, it creeps by.
    """

    def __init__(self) -> None:
        self._dodge, self._missed, self._waited = Dodge(), 0, 0
        self._lean = 0.0  # how far to the thing's right the path runs
        self._held = 0  # ticks for which it has steered to the thing's right, or below 0 its left

    def __call__(self, path: Drive, thing: Dodge, *, alarmed: bool) -> Drive:
        """It steers round the `thing` only if it is `alarmed`, but brakes for it either way."""
        alarmed &= thing.pass_left < thing.pass_right
        self._missed = 0 if alarmed else self._missed + 1
        (left, right, _), before = thing if alarmed else Dodge(), self._dodge
        if 0 < self._missed <= 2:
            left, right, _ = before
        self._dodge = Dodge(left, right, max(thing.brake, before.brake - 0.2))

        steering = self._pass(path, left, right)
        brake = self._dodge.brake
        self._waited = self._waited + 1 if brake > CREEP else 0
        passable = thing.pass_left < thing.pass_right and not (
            thing.pass_left < steering < thing.pass_right
        )
        if passable and self._waited > PATIENCE_TICKS:
            brake = CREEP
        return Drive(steering, path.throttle * (1 - brake))

    def _pass(self, path: Drive, left: float, right: float) -> float:
        aim, middle, berth = AIM * path.steering, (left + right) / 2, (right - left) / 2
        self._lean = STEADY * self._lean + (1 - STEADY) * (aim - middle) if berth else 0.0
        wish = middle + self._lean + LOYAL * berth * self._held
        steering = dodged(path, Dodge(left, right), wish, max(UTMOST, abs(aim))).steering
        side = (steering > middle) - (steering < middle) if berth else 0
        self._held = side + self._held * (side * self._held > 0)
        return steering
