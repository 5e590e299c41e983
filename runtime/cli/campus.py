"""`toddle sim teach`, `toddle sim drive` and `toddle demo`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from .options import BrainPath, ConfigName, Json, Publish, Record


class LightName(StrEnum):
    noon = "noon"
    morning = "morning"
    dusk = "dusk"
    overcast = "overcast"


class GroundName(StrEnum):
    lawn = "lawn"
    drought = "drought"
    gravel = "gravel"
    snow = "snow"


class ColoursName(StrEnum):
    ordinary = "ordinary"
    vivid = "vivid"


Where = Annotated[
    str, Option(metavar="SEED|MAP", help="A generated campus, or an OpenStreetMap file.")
]
At = Annotated[
    str | None, Option(metavar="LAT,LON", help="Where on the map.", show_default="its middle")
]
Obstacles = Annotated[float, Option(metavar="N", min=0, max=8, help="On a route, on average.")]
Routes = Annotated[int, Option(metavar="N", min=1, max=10_000, help="How many routes.")]
Light = Annotated[LightName, Option(help="The time of day, or the weather.")]
Ground = Annotated[GroundName, Option(help="What lies beside the paths.")]
Colours = Annotated[
    ColoursName, Option(help="Everyday ones, or a bright one for each kind of thing.")
]
Gui = Annotated[bool, Option("--gui", help="Watch in PyBullet's window, in real time.")]


def teach(
    brain: BrainPath,
    campus: Where = "1",
    at: At = None,
    routes: Routes = 10,
    light: Light = LightName.noon,
    ground: Ground = GroundName.lawn,
    colours: Colours = ColoursName.ordinary,
    obstacles: Obstacles = 2,
    config: ConfigName = None,
    gui: Gui = False,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """A scripted teacher demonstrates, then lets the network drive and corrects it."""
    from ... import config as configs
    from ..scenario import Scenario
    from .scenarios import chosen_campus, go
    from .session import session

    with session(as_json, brain, record, publish) as run:
        chosen = configs.load(config) if config else None
        with run.kept() as learner:
            learner.equip(["campus"], chosen)
            place = chosen_campus(campus, at, ground, colours, learner)
            scenario = Scenario(place, routes, light.value, obstacles, gui=gui)
            course = go(run, scenario.lesson(learner))
        neurons = sum(learner.network.neurons.values())
        minutes = sum(attempt.seconds for attempt in course.attempts) / 60
        run.report(
            {
                "neurons": neurons,
                "minutes": round(minutes, 2),
                "digest": learner.digest(),
                "routes": course.scores(),
            },
            f"After {minutes:.1f} simulated minutes of teaching, {brain} has {neurons:,} neurons.",
        )


def drive(
    brain: BrainPath,
    campus: Where = "2",
    at: At = None,
    routes: Routes = 10,
    light: Light = LightName.noon,
    ground: Ground = GroundName.lawn,
    colours: Colours = ColoursName.ordinary,
    obstacles: Obstacles = 2,
    blind: Annotated[bool, Option("--blind", help="Blank the camera, as a control.")] = False,
    reckless: Annotated[bool, Option("--reckless", help="Do not stop in strange scenes.")] = False,
    gui: Gui = False,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """The frozen network drives, from its camera and the GPS's direction."""
    from ...dn_core import BrainError
    from ..brain import Brain
    from ..scenario import Scenario
    from .scenarios import chosen_campus, go, route_lines
    from .session import session

    with session(as_json, brain, record, publish) as run:
        driver = Brain.load(brain)
        if not driver.knows("campus"):
            raise BrainError(f"{brain} has never been on a campus. Run `toddle sim teach` first")
        place = chosen_campus(campus, at, ground, colours, driver)
        scenario = Scenario(place, routes, light.value, obstacles, blind, gui)
        course = go(run, scenario.drive(driver, reckless=reckless))
        run.report({"routes": course.scores()}, *route_lines(course))


def demo(
    out: Annotated[Path, Option(metavar="DIR", help="Where the report and the brain go.")] = Path(
        "out"
    ),
    routes: Routes = 10,
    gui: Gui = False,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Teach a newborn on one campus, let it drive another, and write a report."""
    from dataclasses import replace
    from itertools import count

    from ...sim.campus.layout import generate
    from ..research.report import Film, LearningCurve, write_report
    from ..scenario import Scenario
    from .scenarios import go, verdict
    from .session import session

    # An earlier demo's brain may have been taught more since, so it is never replaced.
    names = (out / (f"demo-{n}.brain" if n > 1 else "demo.brain") for n in count(1))
    brain = next(path for path in names if not path.exists())
    with session(as_json, brain, record, publish) as run:
        school, noon = (Scenario(generate(seed), routes, gui=gui) for seed in (1, 2))
        with run.kept() as learner:
            learner.equip(["campus"])
            curve, film = LearningCurve(), Film(learner)
            lesson = go(run, school.lesson(learner), [curve])
        run.record = None  # a recording is of one run, and the teaching is the one to keep
        drives = {
            "noon": go(run, noon.drive(learner), [film]),
            "dusk": go(run, replace(noon, light="dusk").drive(learner)),
            "blind": go(run, replace(noon, blind=True).drive(learner, reckless=True)),
        }
        write_report(report := out / "report.html", lesson, drives, curve, film)
        run.report(
            {
                "routes": drives["noon"].scores(),
                "dusk_routes": drives["dusk"].scores(),
                "blind_routes": drives["blind"].scores(),
                "neurons": sum(learner.network.neurons.values()),
                "brain": str(brain),
                "report": str(report),
            },
            *(f"{name.title():<6} {verdict(course)}" for name, course in drives.items()),
            f"The report is {report}, and the brain is {brain}.",
        )
