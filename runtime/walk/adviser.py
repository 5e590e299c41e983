"""Each tick as advice to the walker: the route's instruction, and what the camera adds."""

from collections.abc import Callable
from typing import Any

from ...effectors.navigation import Heading
from ...sensors.encoders.places import COLUMNS, ROWS, SPAN_PLACES, centre
from ...sensors.maps.route import Direction
from ..agent import Tick
from ..brain import Brain
from . import PERIOD_S
from .instructions import Announcer
from .route_tracker import RouteTracker
from .sight import Sight

Advice = dict[str, Any]

REMEDIES = {
    "no picture": "The camera gives no picture. Follow the route, and watch where you walk.",
    "no goal": "Choose a goal.",
    "no fix": "Your position is unknown. Stand still under open sky, with location on.",
    "off the route": "You are off the route. Wait for a new one.",
    "wrong way": "You are going the wrong way. Turn round.",
    "arrived": "The walk is over. Choose another goal to go on.",
    "not taught yet": "It has not been taught this yet. Follow the route, or teach it.",
    "strange scene": "It does not know this kind of place. Follow the route, or teach it.",
    "it would stop here": "Something may be in your way. Look before you go on.",
}


class Adviser:
    """An observer. With any doubt the heading is "stop", and the `reason` says why."""

    def __init__(self, tracker: RouteTracker, brain: Brain) -> None:
        self.listeners: list[Callable[[Advice], None]] = []
        self._tracker, self._announcer, self._sight = tracker, Announcer(tracker), Sight(brain)
        self._ticks = 0

    def __call__(self, tick: Tick) -> None:
        tracker, (camera, blind) = self._tracker, self._sight.advice(tick)
        direction, walk = tracker.direction, tracker.walk
        arrived = "arrived" if direction is Direction.ARRIVED else ""
        astray = blind if blind == "no picture" else tracker.trouble or arrived
        reason = astray or blind or ("it would stop here" if camera is Heading.STOP else None)
        told = self._announcer.instruction()
        advice = {
            "tick": self._ticks,
            "time_s": round(self._ticks * PERIOD_S, 1),
            "heading": Heading.STOP if reason else camera,
            "reason": reason,
            "remedy": REMEDIES[reason] if reason else None,
            "direction": None if direction is None else direction.name.lower(),
            "turn_in_m": tracker.turn_in_m,
            "attended": _attended(tick),
            "camera": None if astray else camera,
            "instruction": told._replace(in_m=told.in_m and round(told.in_m, 1))._asdict(),
            "left_m": walk and round(max(walk.route.length_m - tracker.progress_m, 0), 1),
        }
        self._ticks += 1
        for listener in self.listeners:
            listener(advice)


def _attended(tick: Tick) -> dict[str, Any] | None:
    """The box is left, top, width and height, as shares of the picture."""
    if "place" not in (predicted := tick.predicted):
        return None
    (across, down), width, height = (
        centre(int(predicted["place"])),
        SPAN_PLACES / COLUMNS,
        SPAN_PLACES / ROWS,
    )
    box = [round(share, 3) for share in (across - width / 2, down - height / 2, width, height)]
    return {"type": predicted["type"], "place": predicted["place"], "box": box}
