"""The paper's main experiment: taught paths, disjoint paths, other lights, and two controls.

Each seed teaches a newborn on a campus of its own at noon, and tries it on five others.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from .... import config as configs
from ....effectors.guidance import Guidance
from ....sensors.encoders.places import PLACES, Scale, neighbours
from ....sensors.senses import Senses
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.syllabus import syllabus
from ....sim.campus.teachers import Navigator
from ...brain import Brain
from ...scenario import Scenario
from ..report import maps
from .attention import Examiner
from .findings import Estimate, Findings, Row, panels, rate, share
from .lab import Lab, Result

UNSEEN, ROUTES = 5, 5  # campuses for each seed, and routes on each in each light
FIRST_SCHOOL = 163  # no route on a lawn from here to 200 had a say in the preset


class Inattentive(Navigator):
    def guide(self, senses: Senses) -> Guidance:
        guidance = super().guide(senses)
        return replace(guidance, impose={**guidance.impose, "scale": Scale.GLOBAL})


def teach(path: Path, campus: int, routes: int, config: str | None) -> Result:
    brain = Brain()
    brain.equip(["campus"], configs.load(config) if config else None)
    with Scenario(generate(campus), routes).lesson(brain) as trip:
        course = trip.run()
    brain.save(path)
    return {"minutes": sum(attempt.seconds for attempt in course.attempts) / 60}


def drive(path: Path, condition: str, campus: int, light: str, routes: int) -> Result:
    """Each light has routes of its own."""
    brain, plan = Brain.load(path), generate(campus)
    offered, skipped = plan.routes(), routes * list(LIGHTS).index(light)
    chosen = (
        syllabus(plan, routes)
        if condition == "taught paths"
        else [next(offered) for _ in range(skipped + routes)][skipped:]
    )
    scenario = Scenario(plan, routes, light, blind=condition == "blind")
    with scenario.drive(brain, reckless=scenario.blind, routes=chosen) as trip:
        examiner = Examiner(trip.course, brain)
        trip.teacher = Inattentive(trip.course) if condition == "attention off" else examiner
        trip.observers.append(examiner)
        course = trip.run()
    facts = {"condition": condition, "campus": campus, "light": light, "marks": examiner.marks}
    return facts | {"routes": course.scores(), "tracks": course.tracks()}


def run(lab: Lab) -> Findings:
    unseen, routes = (1, 1) if lab.quick else (UNSEEN, ROUTES)
    schools = [FIRST_SCHOOL + (UNSEEN + 1) * seed for seed in lab.seed_range(3)]
    brains = {school: lab.path("campus.brain", school, routes, lab.config) for school in schools}
    lessons = lab.live(
        teach,
        [(path, school, 2 if lab.quick else 10, lab.config) for school, path in brains.items()],
    )
    cases = []
    for school, path in brains.items():
        others = range(school + 1, school + 1 + unseen)
        lights = ["noon", "dusk"] if lab.quick else LIGHTS
        cases += [(path, "taught paths", school, "noon", routes)]
        cases += [
            (path, "disjoint paths", other, light, routes) for other in others for light in lights
        ]
        cases += [
            (path, control, other, "noon", routes)
            for control in ("blind", "attention off")
            for other in others[:1]
        ]
    drives = lab.live(drive, cases)

    def those(condition: str, *lights: str) -> list[Result]:
        return [
            d for d in drives if d["condition"] == condition and d["light"] in (lights or LIGHTS)
        ]

    groups = {
        "taught paths": those("taught paths"),
        "disjoint paths, noon": those("disjoint paths", "noon"),
        "disjoint paths, other lights": those("disjoint paths", "morning", "dusk", "overcast"),
        "disjoint paths, all lights": those("disjoint paths"),
        "attention off": those("attention off"),
        "blind": those("blind"),
    }
    rival = _scores(groups["attention off"])  # the stronger control: a blind robot cannot win
    rows = [Row("minutes of teaching, at most", Estimate(max(it["minutes"] for it in lessons)))]
    for name, group in groups.items():
        for measure, ours in _scores(group).items():
            control = (rival[measure], "attention off") if name.startswith("disjoint") else ()
            rows.append(Row(f"{name}: {measure}", ours, None, *control))
    for school in schools:
        its = [d for d in those("disjoint paths") if school < d["campus"] <= school + unseen]
        rows.append(
            Row(f"taught on campus {school}: finished unaided", _scores(its)["finished unaided"])
        )
    rows += _attention(sum((Counter(d["marks"]) for d in those("disjoint paths")), Counter[str]()))

    figure, axes = panels(3, 2, height=4.8)
    shown = {**groups, "disjoint paths, all lights": those("disjoint paths", "dusk")[::-1]}
    for one, (first, *_) in zip(axes, shown.values(), strict=True):
        maps.draw(one, generate(first["campus"]), first["tracks"], first["light"], "#0d47a1")
        one.set_title(f"{first['condition']}: campus {first['campus']}, {first['light']}")
    return Findings(rows, figure)


def _scores(drives: Sequence[Result]) -> dict[str, Estimate]:
    routes = [route for one in drives for route in one["routes"]]
    km = sum(route["metres"] for route in routes) / 1_000 or 1e-3
    clean = sum(route["arrived"] and not route["interventions"] for route in routes)
    return {
        "finished unaided": share(clean, len(routes)),
        **{
            f"{what} per km": rate(sum(route[what] for route in routes), km)
            for what in ("interventions", "collisions")
        },
    }


def _attention(marks: Counter[str]) -> Iterator[Row]:
    """Neighbouring frames are not independent, so these have no interval."""

    def of(count: int, among: str = "marked") -> Estimate:
        return Estimate(count / max(marks[among], 1))

    kind = of(max((n for mark, n in marks.items() if mark.startswith("kind ")), default=0))
    near = (sum(marks[f"at {b}"] for b in range(PLACES) if neighbours(a, b)) for a in range(PLACES))
    place = of(max(near))
    yield Row("attended landmark: type", of(marks["type"]), None, kind, "majority")
    yield Row("attended landmark: place within a cell", of(marks["place"]), None, place, "majority")
    yield Row("place imposed: type", of(marks["named"], "asked"), None, kind, "majority")
    yield Row(
        "type imposed: place within a cell", of(marks["found"], "asked"), None, place, "majority"
    )
    yield Row("frames taken for strange", of(marks["strange"], "frames"))
