"""The route's part in a walk: it imposes the coming direction, and plans again when it is left."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor, wait

from ...effectors.guidance import Guidance
from ...sensors.maps.follower import Follower
from ...sensors.maps.geo import Place
from ...sensors.maps.planning import Planner, Walk
from ...sensors.maps.route import Direction
from ...sensors.senses import Senses, SourceError
from . import PERIOD_S

log = logging.getLogger(__name__)

REPLAN_TICKS = 150  # at most this often, since Google charges for each


class RouteTracker:
    """A teacher. In a `live` run the ticks go on while it plans."""

    def __init__(self, planner: Planner, start: Place | None, goal: Place, *, live: bool) -> None:
        self._planner, self._goal, self._live = planner, goal, live
        self._walk: Walk | None = None
        self._follower: Follower | None = None
        self._thread, self._rest = ThreadPoolExecutor(1), 0
        self._planning: Future[Walk] | None = None
        self.direction: Direction | None = None
        self.trouble, self.notice, self.plans = "", "", 0
        if start:
            self._take(planner.plan(start, goal))

    @property
    def turn_in_m(self) -> float | None:
        """To the next turn, or else to the goal."""
        if not self._follower or self.direction is None:
            return None
        route, at_m = self._follower.route, self._follower.progress_m
        ahead_m = min(
            (turn.at_m for turn in route.turns if turn.at_m > at_m), default=route.length_m
        )
        return round(max(ahead_m - at_m, 0.0), 1)

    def guide(self, senses: Senses) -> Guidance:
        place = senses.place and Place(*senses.place)
        self._rest -= 1
        if place and (self._follower is None or self._follower.astray):
            self._plan(place)
        self.direction = None
        if self._walk and self._follower:
            self.direction = self._follower.follow(
                self._walk.frame.metres(place) if place else None, PERIOD_S
            )
        self.trouble = "no fix" if not place else "off the route" if self.direction is None else ""
        if self.direction is None:  # nothing is taught in an unknown context
            return Guidance(top_speed=0.0)
        return Guidance(impose={"direction": int(self.direction)})

    def _plan(self, place: Place) -> None:
        if self._planning is None and self._rest <= 0:
            self._planning = self._thread.submit(self._planner.plan, place, self._goal)
            self._rest = REPLAN_TICKS
        if self._planning and wait([self._planning], 0 if self._live else None).done:
            planned, self._planning = self._planning, None
            try:
                walk = planned.result()
                self._take(walk._replace(route=walk.route.led_in_from(walk.frame.metres(place))))
            except SourceError as error:
                self.notice = f"No route: {error}."
                log.warning("%s", self.notice)

    def _take(self, walk: Walk) -> None:
        self._walk, self._follower, self.notice = walk, Follower(walk.route), walk.notice
        self.plans += 1
        if walk.notice and self.plans == 1:
            log.warning("%s", walk.notice)
