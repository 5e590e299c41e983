"""Keeps a walker on a route, notices when they go wrong, and plans again."""

import logging
import math
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait

from ...effectors.guidance import Guidance
from ...sensors.maps.follower import ASTRAY_M, Follower
from ...sensors.maps.gazetteer import Named
from ...sensors.maps.geo import Place
from ...sensors.maps.planning import Planner
from ...sensors.maps.route import Direction, Points
from ...sensors.maps.walk import Walk
from ...sensors.senses import Senses, SourceError
from . import PERIOD_S

log = logging.getLogger(__name__)

REPLAN_S, PAID_REPLAN_S = 3.0, 15.0  # at most this often, and less if Google charges for each
BACK_M, AGAIN_M = 12.0, 4.0  # this far back is the wrong way, until this far forward again
STEADY_S = 1.5  # fixes are averaged over this long
CRUMB_M, CRUMBS = 2.0, 9  # the way that they came is remembered by these
MISSED_M, MISSED_S = 12.0, 1.5  # this far beyond a corner, for this long, it has been missed
LEFT_M = 25.0  # this far from where they arrived, the walk is on again


class RouteTracker:
    """A teacher, who imposes the coming direction. In a `live` run the ticks go on while it plans.

    Its `trouble` is why there is no direction: "no goal", "no fix", "off the route" or "wrong way".
    """

    def __init__(
        self, planner: Planner, start: Place | None, goal: Named | None, *, live: bool
    ) -> None:
        self.planner, self._live, self._thread = planner, live, ThreadPoolExecutor(1)
        self.place: Place | None = None
        self.direction: Direction | None = None
        self.trouble, self.plans = "", 0
        self._crumbs: deque[Points] = deque(maxlen=CRUMBS)
        # Metres along the route, and the furthest that they have been: forward, or else back.
        self._along_m = self._extreme_m = self._missed_s = 0.0
        self.aim(goal)
        if start and goal:
            self._take(planner.plan(start, goal.place))

    def aim(self, goal: Named | None) -> None:
        """Go to this goal instead."""
        self.goal, self.failure, self.replanned = goal, "", False
        self.walk: Walk | None = None
        self._follower: Follower | None = None
        self._planning: Future[Walk] | None = None
        self._rest_s, self._backwards = 0.0, False

    def try_plan(self, start: Place, goal: Place) -> None:
        """Raise the SourceError, if there is no such walk. Any thread may."""
        self._thread.submit(self.planner.plan, start, goal).result()

    @property
    def progress_m(self) -> float:
        return self._follower.progress_m if self._follower else 0.0

    @property
    def turn_in_m(self) -> float | None:
        """To the next turn, or else to the goal."""
        if not self.walk or self.direction is None:
            return None
        route, at_m = self.walk.route, self.progress_m
        ahead_m = min(
            (turn.at_m for turn in route.turns if turn.at_m > at_m), default=route.length_m
        )
        return round(max(ahead_m - at_m, 0.0), 1)

    def guide(self, senses: Senses) -> Guidance:
        self.place = place = Place(*senses.place) if senses.place else None
        self._rest_s -= PERIOD_S
        if place and self.goal and self._is_lost(place):
            self._plan(place, self.goal.place)
        direction = self._follow(place)
        causes = {
            "no fix": not place,
            "no goal": not self.goal,
            "off the route": direction is None,
            "wrong way": self._backwards and direction is not Direction.ARRIVED,
        }
        self.trouble = next((cause for cause, holds in causes.items() if holds), "")
        self.direction = None if self.trouble else direction
        if self.direction is None:  # nothing is taught in an unknown context
            return Guidance(top_speed=0.0)
        return Guidance(impose={"direction": int(self.direction)})

    def _is_lost(self, place: Place) -> bool:
        if not (self.walk and self._follower) or self._follower.astray or self._planning:
            return True
        if self._missed_s > MISSED_S:
            return True
        end_m, here_m = self.walk.route.points[-1], self.walk.frame.metres(place)
        further_m = math.dist(here_m, self.walk.goal_m) - math.dist(end_m, self.walk.goal_m)
        gone = math.dist(here_m, end_m) > LEFT_M and further_m > LEFT_M / 2
        return self.direction is Direction.ARRIVED and gone

    def _follow(self, place: Place | None) -> Direction | None:
        if not (self.walk and self._follower):
            return None
        here_m = self.walk.frame.metres(place) if place else None
        direction = self._follower.follow(here_m, PERIOD_S)
        if here_m is not None:
            if not self._crumbs or math.dist(here_m, self._crumbs[-1]) > CRUMB_M:
                self._crumbs.append(here_m)
            self._watch_the_way(self.walk, self._follower, here_m)
        return direction

    def _watch_the_way(self, walk: Walk, follower: Follower, here_m: Points) -> None:
        """It goes by metres along the route, since a course over ground is noise at this pace."""
        along_m, aside_m = _along(walk, here_m, follower.progress_m)
        at_a_corner = any(abs(it.at_m - along_m) < AGAIN_M for it in walk.steps[1:-1])
        self._missed_s = self._missed_s + PERIOD_S if at_a_corner and aside_m > MISSED_M else 0.0
        if aside_m > ASTRAY_M:
            return
        self._along_m += (along_m - self._along_m) * PERIOD_S / STEADY_S
        if self._backwards:
            self._extreme_m = min(self._extreme_m, self._along_m)
            if self._along_m > self._extreme_m + AGAIN_M:
                self._backwards, self._extreme_m = False, self._along_m
            return
        self._extreme_m = max(self._extreme_m, self._along_m)
        if self._along_m < self._extreme_m - BACK_M:
            # The route itself may turn back here, as one that goes out and returns does.
            later_m, its_aside_m = walk.route.locate(here_m, self._extreme_m + 2.5 * BACK_M, BACK_M)
            if later_m > self._extreme_m + AGAIN_M and its_aside_m < aside_m + AGAIN_M:
                follower.progress_m = self._along_m = self._extreme_m = later_m
            else:
                self._backwards, self._extreme_m = True, self._along_m

    def _plan(self, place: Place, goal: Place) -> None:
        if self._planning is None and self._rest_s <= 0:
            self._planning = self._thread.submit(self._planned, place, goal)
            self._rest_s = PAID_REPLAN_S if self.planner.restricted else REPLAN_S
        if self._planning and wait([self._planning], 0 if self._live else None).done:
            planned, self._planning = self._planning, None
            try:
                self._take(planned.result())
            except SourceError as error:
                if not self.failure:
                    log.warning("No route: %s.", error, extra={"told": True})
                self.failure = str(error)

    def _planned(self, place: Place, goal: Place) -> Walk:
        walk = self.planner.plan(place, goal)
        walk = walk.led_in_from(walk.frame.metres(place))
        assert walk.steps  # naming a city's streets takes a while, so it is done on this thread
        return walk

    def _take(self, walk: Walk) -> None:
        if walk.notice and not self.plans:
            log.warning("%s", walk.notice, extra={"told": True})
        came = [*map(self.walk.frame.places, self._crumbs)] if self.walk else []
        self.replanned, self.failure, self.plans = bool(self.walk), "", self.plans + 1
        self.walk, self._follower = walk, Follower(walk.route)
        self._along_m = self._extreme_m = self._missed_s = 0.0
        self._crumbs.clear()
        # A new route that begins the way that they have just come begins with turning round.
        behind = [walk.route.locate(walk.frame.metres(it), 0, 2 * BACK_M) for it in came]
        self._backwards = any(along_m > BACK_M / 2 > aside_m for along_m, aside_m in behind)


def _along(walk: Walk, here_m: Points, near_m: float) -> tuple[float, float]:
    """How far along a route a place is, and how far aside. Behind its start is below 0."""
    route = walk.route
    along_m, aside_m = route.locate(here_m, near_m)
    if along_m:
        return along_m, aside_m
    heading_rad, (east, north) = route.heading_rad(0, BACK_M), here_m - route.points[0]
    return min(east * math.cos(heading_rad) + north * math.sin(heading_rad), 0), aside_m
