"""The route's next instruction, in the words that are shown and spoken."""

from itertools import pairwise
from typing import NamedTuple

from ...sensors.maps.route import Direction
from ...sensors.maps.walk import SET_OFF_M, Step, Walk
from .route_tracker import RouteTracker

SOON_M, NOW_M = 50.0, 8.0  # a turn is announced at the first, and called at the second
TAKEN_M = 4.0  # this far past it, it is cleared
THEN_M = 20.0  # a turn this soon after another is told with it
FAR, SOON, NOW = range(3)


class Instruction(NamedTuple):
    kind: str  # a step's, or "on", "arrived", "goal", "wait" or "lost"
    text: str
    detail: str = ""
    in_m: float | None = None  # to the step that it is about
    cue: str = ""  # changes when there is something new to say
    now: bool = False


WAITING = {
    "no goal": Instruction("goal", "Choose a goal", "Press Goal, or touch the map."),
    "no fix": Instruction("wait", "Finding you", "Stand still under open sky, with location on."),
}


class Announcer:
    """An instruction only ever moves on, so a jittery fix cannot make it go back and forth."""

    def __init__(self, tracker: RouteTracker) -> None:
        self._tracker, self._plan, self._reached = tracker, 0, (0, FAR)

    def instruction(self) -> Instruction:
        tracker, walk = self._tracker, self._tracker.walk
        if trouble := WAITING.get(tracker.trouble if tracker.goal else "no goal"):
            return trouble._replace(cue=trouble.kind)
        if tracker.plans != self._plan or tracker.trouble:
            self._plan, self._reached = tracker.plans, (0, FAR)
        if tracker.failure and tracker.direction is None:
            remedy = "Go back to the last path that you were on, or choose another goal."
            return Instruction("lost", "No route from here", remedy, cue="no route")
        if not (walk and tracker.place):
            return Instruction("wait", "Finding a route")
        if tracker.trouble == "off the route":
            return Instruction("lost", "Off the route", "Wait here for a new route.")
        if tracker.trouble == "wrong way":
            why = "The new route is" if tracker.replanned else "The route is"
            return Instruction("round", "Turn round", f"{why} behind you.", cue="round", now=True)
        if tracker.direction is not Direction.ARRIVED:
            return self._on_the_way(walk, tracker.progress_m)
        ends_short = walk.goal_from(walk.route.points[-1])
        if beyond := ends_short and walk.goal_from(walk.frame.metres(tracker.place)):
            return Instruction("arrived", "The path ends here", f"Your goal is {beyond}.", 0, "end")
        name = tracker.goal.name if tracker.goal else ""
        return Instruction("arrived", "You have arrived", _sentence(name), 0, "arrived")

    def _on_the_way(self, walk: Walk, at_m: float) -> Instruction:
        steps = walk.steps
        cleared = [
            min(it.at_m + TAKEN_M, (it.at_m + then.at_m) / 2) for it, then in pairwise(steps)
        ]
        cleared[0] = min(walk.lead_m + SET_OFF_M, max(steps[1].at_m - THEN_M, cleared[0]))
        number = next((n for n, it in enumerate(cleared) if at_m < it), len(steps) - 1)
        stage = sum(steps[number].at_m - at_m <= it for it in (SOON_M, NOW_M))
        number, stage = self._reached = max(self._reached, (number, stage))
        step, cue = steps[number], f"{self._plan} {number} {stage}"
        in_m = max(step.at_m - at_m, 0)
        then = steps[number + 1] if number + 1 < len(steps) else None
        street = f"along {step.street}" if step.street else ""
        if then and not number:
            text = ("New route. " if self._tracker.replanned else "") + _capital(step.words)
            after = f"In {_rounded(then.at_m - at_m)}, {_words(then)}"
            return Instruction("start", text, _sentence(street, after), cue=cue)
        if stage == FAR:
            detail = _sentence(f"Then {_words(step)} {street}")
            return Instruction("on", f"Keep on for {_rounded(in_m)}", detail, in_m, cue)
        if not then:
            ends_short = walk.goal_from(walk.route.points[-1])
            end = "The path ends" if ends_short else "Your goal is"
            text = f"{end} just ahead" if stage == NOW else f"{end} {_rounded(in_m)} ahead"
            detail = f"Your goal is then {ends_short}." if ends_short else ""
            return Instruction("arrive", text, detail, in_m, cue)
        text = f"{_capital(step.words)} {'now' if stage == NOW else f'in {_rounded(in_m)}'}"
        after = f"Then {_words(then)}" if then.at_m - step.at_m < THEN_M else ""
        return Instruction(step.kind, text, _sentence(street, after), in_m, cue, stage == NOW)


def _words(step: Step) -> str:
    return "you reach the end" if step.kind == "arrive" else step.words


def _rounded(metres: float) -> str:
    """No finer than a fix is."""
    unit = 5 if metres < 50 else 10
    return f"{max(round(metres / unit), 1) * unit:,} m"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _sentence(*parts: str) -> str:
    return " ".join(f"{_capital(it.strip())}." for it in parts if it)
