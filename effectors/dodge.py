"""Joins two of Z's actions: following the path, and keeping clear of a thing in the way."""

from typing import NamedTuple

from .drive import Drive

CREEP, PATIENCE_TICKS = 0.55, 10  # the brake with which it creeps, after this long a wait
BLINK_TICKS, MEMORY_TICKS = 2, 8  # for which a thing may be unseen: at least, and at most
EDGE = 1.2  # a thing that lies this much steering to one side is about to leave the picture
SWING = 0.13  # how far a tick of full steering moves a thing the other way
AIM = 1.5  # a dodge steers this many times harder toward a point than path following does
UTMOST = 1.5  # a dodge keeps a margin, so full lock still clears a side that asks for this
STEADY = 0.7  # the share of the earlier ticks' view of where the path runs that is kept
# It changes sides if the path runs this far to the other one: for any thing, times the berth cubed
# as it nears, and once it has already changed.
LOYAL, LOYAL_NEAR, LOYAL_AGAIN = 0.08, 1.4, 0.7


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

    - It passes on the side where the path runs. It is slow to change sides when near, or twice.
    - A dodge and a brake outlast a missed frame or two. A thing that has long been in sight, and
      fades before it reaches the picture's edge, is taken to be still there.
    - Once it has waited for a thing that it can pass, it creeps by. If the thing stays in its way,
      it goes round.
    """

    def __init__(self) -> None:
        self._dodge, self._steering = Dodge(), 0.0
        self._seen = self._missed = self._waited = 0  # ticks
        self._lean = 0.0  # how far to the thing's right the path runs
        self._side = 0  # on which it is passing: -1, 1, or 0 for neither
        self._changed = False

    @property
    def dodging(self) -> bool:
        return self._dodge.pass_left < self._dodge.pass_right

    def __call__(self, path: Drive, thing: Dodge, *, alarmed: bool) -> Drive:
        """It steers round the `thing` only if it is `alarmed`, but brakes for it either way."""
        known = thing.pass_left < thing.pass_right
        alarmed |= self._waited > 2 * PATIENCE_TICKS
        left, right = self._track(thing if alarmed and known else None)
        brake = max(thing.brake, self._dodge.brake - 0.2)
        self._dodge, self._steering = Dodge(left, right, brake), self._pass(path, left, right)

        self._waited = self._waited + 1 if brake > CREEP else 0
        passable = known and not thing.pass_left < self._steering < thing.pass_right
        if passable and self._waited > PATIENCE_TICKS:
            brake = CREEP
        return Drive(self._steering, path.throttle * (1 - brake))

    def _track(self, thing: Dodge | None) -> tuple[float, float]:
        """The steering that clears it on each side, as seen or as remembered."""
        if thing:
            self._seen, self._missed = self._seen + 1, 0
            return thing.pass_left, thing.pass_right
        self._missed += 1
        left, right, _ = self._dodge
        remembered = min(self._seen // 2, MEMORY_TICKS) if abs(left + right) / 2 < EDGE else 0
        if self.dodging and self._missed <= max(BLINK_TICKS, remembered):
            return left - SWING * self._steering, right - SWING * self._steering
        self._seen = 0
        return 0.0, 0.0

    def _pass(self, path: Drive, left: float, right: float) -> float:
        aim, middle, berth = AIM * path.steering, (left + right) / 2, (right - left) / 2
        self._lean = STEADY * self._lean + (1 - STEADY) * (aim - middle) if berth else 0.0
        loyalty = LOYAL + LOYAL_NEAR * berth**3 + LOYAL_AGAIN * self._changed
        wish = middle + self._lean + loyalty * self._side
        # In a hard turn the other side is no way out: it leads off the path.
        utmost = max(UTMOST, 2.2 * abs(path.steering))
        steering = dodged(path, Dodge(left, right), wish, utmost).steering
        side = (steering > middle) - (steering < middle) if berth else 0
        self._side, self._changed = side, bool(side) and (self._changed or side == -self._side)
        return steering
