"""Puts the report's parts on one page."""

from collections.abc import Mapping
from pathlib import Path

from ....sim.campus.course import Course
from .curve import LearningCurve
from .film import Film
from .html import drawn, embedded, render
from .maps import course_map

TAUGHT, DRIVEN = "#e65100", "#0d47a1"


def write_report(
    path: Path, lesson: Course, drives: Mapping[str, Course], curve: LearningCurve, film: Film
) -> None:
    """`drives` are the unseen campus at "noon", at "dusk" and "blind"."""
    maps = {
        name: course_map(course, "dusk" if name == "dusk" else "noon", DRIVEN)
        for name, course in drives.items()
    }
    page = render(
        Path(__file__).with_name("report.html"),
        lesson=_summary(lesson),
        drives={name: _summary(course) for name, course in drives.items()},
        neurons=curve.neurons[-1],
        film=embedded(film.webp()),
        taught=curve,
        curves=[drawn(figure, lossless=True) for figure in curve.figures()],
        lesson_map=drawn(course_map(lesson, "noon", TAUGHT)),
        maps={name: drawn(figure) for name, figure in maps.items()},
    )
    path.write_text(page, encoding="utf-8")


def _summary(course: Course) -> dict[str, float]:
    attempts = course.attempts
    metres, seconds = sum(a.metres for a in attempts), sum(a.seconds for a in attempts)
    causes = [intervention.cause for attempt in attempts for intervention in attempt.interventions]
    return {
        "campus": course.campus.seed,
        "routes": len(attempts),
        "clean": sum(attempt.clean for attempt in attempts),
        "interventions": len(causes),
        "collisions": causes.count("collision"),
        "metres": metres,
        "minutes": seconds / 60,
        "speed_m_s": metres / seconds,
    }
