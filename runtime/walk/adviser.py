"""Each tick as advice to the walker."""

from collections.abc import Callable, Sequence
from typing import Any

from ...effectors.drive import STOP
from ...effectors.navigation import Heading, Steadier
from ...sensors.encoders.places import COLUMNS, ROWS, SPAN_PLACES, centre
from ...sensors.maps.route import Direction
from ..agent import Tick
from . import PERIOD_S
from .route_tracker import RouteTracker

Advice = dict[str, Any]

WARY_TICKS = 15  # after a strange frame, one that looks known may only be luck


class Adviser:
    """An observer. With any doubt the heading is "stop", and the `reason` says why."""

    def __init__(self, tracker: RouteTracker) -> None:
        self.listeners: list[Callable[[Advice], None]] = []
        self._tracker, self._steadier = tracker, Steadier()
        self._wary = 0

    def __call__(self, tick: Tick) -> None:
        self._wary = WARY_TICKS if tick.strange else max(self._wary - 1, 0)
        direction, reason = self._tracker.direction, self._doubt(tick)
        heading = self._steadier.heading(STOP if reason else tick.drive)
        advice = {
            "tick": tick.number,
            "time_s": round(tick.number * PERIOD_S, 1),
            "heading": heading,
            "reason": reason or ("it would stop here" if heading is Heading.STOP else None),
            "direction": None if direction is None else direction.name.lower(),
            "turn_in_m": self._tracker.turn_in_m,
            "attended": _attended(tick),
        }
        for listener in self.listeners:
            listener(advice)

    def _doubt(self, tick: Tick) -> str:
        causes: Sequence[tuple[str, object]] = [
            ("no picture", tick.senses.camera is None),
            (self._tracker.trouble, self._tracker.trouble),
            ("arrived", self._tracker.direction is Direction.ARRIVED),
            ("not taught yet", "steering" not in tick.predicted and not tick.guidance.drive),
            ("strange scene", self._wary and not tick.guidance.drive),
        ]
        return next((cause for cause, holds in causes if holds), "")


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
