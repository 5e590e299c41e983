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


Seed = Annotated[int, Option(metavar="SEED", min=0, help="Which campus.")]
Routes = Annotated[int, Option(metavar="N", min=1, max=10_000, help="How many routes.")]
Light = Annotated[LightName, Option(help="The time of day, or the weather.")]
Gui = Annotated[bool, Option("--gui", help="Watch in PyBullet's window, in real time.")]


def teach(
    brain: BrainPath,
    campus: Seed = 1,
    routes: Routes = 10,
    light: Light = LightName.noon,
    config: ConfigName = None,
    gui: Gui = False,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """A scripted teacher demonstrates, then lets the network drive and corrects it."""
    from ... import config as configs
    from ..brain import KeptBrain
    from .outings import Outing
    from .session import session

    with session(as_json, brain, record, publish) as run:
        chosen = configs.load(config) if config else None
        with KeptBrain.open(brain) as pupil:
            pupil.equip(["campus"], chosen)
            course = Outing(campus, routes, light.value, gui=gui).teach(run, pupil)
        neurons = sum(pupil.network.neurons.values())
        minutes = sum(attempt.seconds for attempt in course.attempts) / 60
        run.report(
            {
                "neurons": neurons,
                "minutes": round(minutes, 2),
                "digest": pupil.digest(),
                "routes": course.scores(),
            },
            f"After {minutes:.1f} simulated minutes of teaching, {brain} has {neurons:,} neurons.",
        )


def drive(
    brain: BrainPath,
    campus: Seed = 2,
    routes: Routes = 10,
    light: Light = LightName.noon,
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
    from .outings import Outing, route_lines
    from .session import session

    with session(as_json, brain, record, publish) as run:
        driver = Brain.load(brain)
        if not driver.knows("campus"):
            raise BrainError(f"{brain} has never been on a campus. Run `toddle sim teach` first")
        course = Outing(campus, routes, light.value, blind, gui).drive(
            run, driver, reckless=reckless
        )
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

    from ..brain import KeptBrain
    from ..report import Film, LearningCurve, write_report
    from .outings import Outing, verdict
    from .session import session

    # An earlier demo's brain may have been taught more since, so it is never replaced.
    names = (out / (f"demo-{n}.brain" if n > 1 else "demo.brain") for n in count(1))
    brain = next(path for path in names if not path.exists())
    with session(as_json, brain, record, publish) as run:
        school, noon = Outing(1, routes, gui=gui), Outing(2, routes, gui=gui)
        with KeptBrain.open(brain) as pupil:
            pupil.equip(["campus"])
            curve, film = LearningCurve(), Film(pupil)
            lesson = school.teach(run, pupil, [curve])
        run.record = None  # a recording is of one run, and the teaching is the one to keep
        drives = {
            "noon": noon.drive(run, pupil, [film]),
            "dusk": replace(noon, light="dusk").drive(run, pupil),
            "blind": replace(noon, blind=True).drive(run, pupil, reckless=True),
        }
        write_report(report := out / "report.html", lesson, drives, curve, film)
        run.report(
            {
                "routes": drives["noon"].scores(),
                "dusk_routes": drives["dusk"].scores(),
                "blind_routes": drives["blind"].scores(),
                "neurons": sum(pupil.network.neurons.values()),
                "brain": str(brain),
                "report": str(report),
            },
            *(f"{name.title():<6} {verdict(course)}" for name, course in drives.items()),
            f"The report is {report}, and the brain is {brain}.",
        )
