"""Joins two of Z's actions: following the path, and keeping clear of a thing in the way."""

from typing import NamedTuple

from .drive import Drive

CREEP, PATIENCE_TICKS = 0.55, 10  # the brake with which it creeps, after this long a wait


class Dodge(NamedTuple):
    """What a thing calls for. Steering between the first two would hit it."""

    pass_left: float = 0.0
    pass_right: float = 0.0
    brake: float = 0.0  # the share of the throttle that is taken away


def dodged(path: Drive, dodge: Dodge, last_steering: float) -> Drive:
    """Steer as the path says if that is clear, and else pass on the nearer side that it can.

    The last steering has a say, so that it keeps to the side that it chose.
    """
    steering, sides = path.steering, (dodge.pass_left, dodge.pass_right)
    if dodge.pass_left < steering < dodge.pass_right:
        wish = (steering + last_steering) / 2
        steering = min(sides, key=lambda side: (abs(side) > 1, abs(side - wish)))
    return Drive(min(max(steering, -1), 1), path.throttle * (1 - dodge.brake))


class Dodger:
    """`dodged` from tick to tick.

    - A dodge and a brake outlast a missed frame or two.
    - Once it has waited for a thing that it can pass, it creeps by.
    """

    def __init__(self) -> None:
        self._dodge, self._missed, self._waited, self._steering = Dodge(), 0, 0, 0.0

    def __call__(self, path: Drive, thing: Dodge, *, alarmed: bool) -> Drive:
        """It steers round the `thing` only if it is `alarmed`, but brakes for it either way."""
        alarmed &= thing.pass_left < thing.pass_right
        self._missed = 0 if alarmed else self._missed + 1
        (left, right, _), before = thing if alarmed else Dodge(), self._dodge
        if 0 < self._missed <= 2:
            left, right, _ = before
        self._dodge = Dodge(left, right, max(thing.brake, before.brake - 0.2))

        self._steering = dodged(path, Dodge(left, right), self._steering).steering
        brake = self._dodge.brake
        self._waited = self._waited + 1 if brake > CREEP else 0
        passable = thing.pass_left < thing.pass_right and not (
            thing.pass_left < self._steering < thing.pass_right
        )
        if passable and self._waited > PATIENCE_TICKS:
            brake = CREEP
        return Drive(self._steering, path.throttle * (1 - brake))
