"""Turns noisy positions along a route into the direction that comes next."""

import math

from numpy.typing import ArrayLike

from .route import ANNOUNCE_M, HOLD_M, SEARCH_M, Direction, Route, Turn

ARRIVED_M = 2.0  # before the route's end
ASTRAY_M, ASTRAY_S = 20.0, 4.0  # this far from the route, for this long, it has been left
STEADY_M = 6.0  # it must go back this far to undo an announcement, or its end
FASTEST_M_S = 3.0  # how far it may have got while there was no fix

# How long it takes to believe the fixes. With wheels to count the metres it can take its time,
# which averages away their drift. On foot, fixes are all that it has.
ON_FOOT_S, ON_WHEELS_S = 0.8, 15.0


class Follower:
    """It uses no course over ground, which is noise at rest, and looks only at the stretch of
    the route that it is on, so a route may cross itself.
    """

    def __init__(self, route: Route) -> None:
        self.route = route
        self.progress_m = 0.0
        self._arrived = False
        self._announced: Turn | None = None
        self._over: Turn | None = None
        self._age_s = self._blind_s = self._astray_s = 0.0

    @property
    def astray(self) -> bool:
        return self._astray_s > ASTRAY_S and not self._arrived

    def follow(
        self, fix_m: ArrayLike | None, elapsed_s: float, speed_m_s: float | None = None
    ) -> Direction | None:
        """The coming direction, or None with no fix or off the route."""
        self._blind_s += elapsed_s
        self.progress_m += (speed_m_s or 0) * elapsed_s
        if fix_m is None:
            return None
        gap_s, self._blind_s = self._blind_s, 0.0
        at_m, offset_m = self.route.locate(fix_m, self.progress_m, SEARCH_M + FASTEST_M_S * gap_s)
        self._astray_s = self._astray_s + elapsed_s if offset_m > ASTRAY_M else 0.0
        if not self._astray_s:
            self._age_s += gap_s
            patience_s = min(self._age_s, ON_FOOT_S if speed_m_s is None else ON_WHEELS_S)
            self.progress_m += (at_m - self.progress_m) * -math.expm1(-gap_s / (patience_s or 1))
            self._arrived |= self.progress_m > self.route.length_m - ARRIVED_M
        return None if self.astray else self._coming()

    def doubt(self) -> None:
        """The body was picked up and put down, so the metres counted so far are off."""
        self._age_s = 0.0

    def _coming(self) -> Direction:
        """A turn stays announced until it is over, so that noise cannot make it flicker.

        Of two turns close together, each has its own half of the way between them.
        """
        if self._arrived:
            return Direction.ARRIVED
        turn = min(self.route.turns, key=lambda it: abs(it.at_m - self.progress_m), default=None)
        if turn is None:
            return Direction.STRAIGHT
        beyond_m, give_m = self.progress_m - turn.at_m, STEADY_M * (turn is self._announced)
        if beyond_m > HOLD_M:
            self._announced, self._over = None, turn
        elif turn is self._over and beyond_m > HOLD_M - STEADY_M:
            self._announced = None
        else:
            near = beyond_m > -min(ANNOUNCE_M, turn.clear_m) - give_m
            self._announced = turn if near else None
        return self._announced.direction if self._announced else Direction.STRAIGHT
