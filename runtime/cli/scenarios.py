"""A campus from the command line, and what is said of a course."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from ...sensors.maps.geo import Place
from ...sensors.maps.osm import Map
from ...sensors.senses import SourceError
from ...sim.campus import neighbourhood
from ...sim.campus.campus import GROUNDS, Campus
from ...sim.campus.course import Course
from ...sim.campus.layout import generate
from ...sim.campus.robot import TICK_S
from ..brain import Brain
from ..clock import RealClock
from ..loop import Observer
from ..scenario import Trip
from .session import Session

log = logging.getLogger(__name__)


def chosen_campus(
    campus: str,
    at: str | None,
    ground: str = "lawn",
    colours: str = "ordinary",
    brain: Brain | None = None,
) -> Campus:
    skill = brain.config.skills.get("campus") if brain else None
    if skill and skill.windows and colours != "vivid":
        log.warning("This brain knows things by their bright colours. Give it --colours vivid.")
    return replace(_plan(campus, at), ground=GROUNDS[ground], vivid=colours == "vivid")


def _plan(campus: str, at: str | None) -> Campus:
    if campus.isdecimal() and len(campus) < 30:
        if at:
            raise SourceError("--at is a place on a map. Give --campus a map, or leave --at out")
        return generate(int(campus))
    if not Path(campus).is_file():
        raise SourceError(f"--campus {campus}: give a seed of 0 or more, or an OpenStreetMap file")
    return neighbourhood.build(Map.read(Path(campus)), Place.parse(at, "--at") if at else None)


def go(
    run: Session, setting_out: AbstractContextManager[Trip], observers: Sequence[Observer] = ()
) -> Course:
    with setting_out as trip:
        course, watchers = trip.course, [*trip.observers, *observers]
        clock = RealClock(TICK_S) if course.robot.world.gui else None
        run.run(
            trip.agent.source,
            trip.agent,
            course,
            trip.teacher,
            TICK_S,
            lambda: course.done,
            watchers,
            clock,
        )
    return course


def verdict(course: Course) -> str:
    clean = sum(attempt.clean for attempt in course.attempts)
    return f"{clean} of {len(course.attempts)} routes finished with no intervention."


def route_lines(course: Course) -> list[str]:
    lines = []
    for number, attempt in enumerate(course.attempts, 1):
        causes = ", ".join(intervention.cause for intervention in attempt.interventions)
        outcome = "arrived" if attempt.arrived else "given up"
        if causes:
            outcome += f" after: {causes}"
        lines.append(
            f"Route {number:>2}: {attempt.metres:3.0f} m in {attempt.seconds:3.0f} s, "
            f"{len(attempt.route.turns)} turns, {len(attempt.obstacles)} obstacles, {outcome}"
        )
    return [*lines, verdict(course)]
