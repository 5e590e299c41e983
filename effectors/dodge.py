"""Joins two of Z's actions: following the path, and keeping clear of a thing in the way."""

from typing import NamedTuple

from .drive import Drive

CLOSE = 1.6  # a thing is close if it rules out this wide a range of steering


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
    """`dodged` from tick to tick. A dodge and a brake outlast a missed frame or two.

    A thing that was close is still alongside when it leaves the picture, so for a little longer
    the robot does not turn toward it.
    """

    def __init__(self) -> None:
        self._dodge, self._missed, self._steering = Dodge(), 0, 0.0

    def __call__(self, path: Drive, dodge: Dodge) -> Drive:
        self._missed = 0 if dodge.pass_left < dodge.pass_right else self._missed + 1
        sides, (left, right, _) = dodge, self._dodge
        if 0 < self._missed <= 2:
            sides = self._dodge
        elif 2 < self._missed <= 5 and right - left > CLOSE:
            sides = Dodge(max(left, 0), right) if left + right > 0 else Dodge(left, min(right, 0))
        self._dodge = sides._replace(brake=max(dodge.brake, self._dodge.brake - 0.2))
        drive = dodged(path, self._dodge, self._steering)
        self._steering = drive.steering
        return drive
