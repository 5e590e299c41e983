"""`toddle live` and `toddle doctor`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .campus import At, Light, LightName, Where
from .options import BrainPath, ConfigName, Json, Lan, NoBrowser, Port, Publish, Record

ADDRESS = "tcp://127.0.0.1:PORT"


def live(
    brain: BrainPath,
    camera: Annotated[
        str | None,
        Option(
            metavar="N|FILE|sim|none", help="A webcam, a video, or the campus.", show_default="0"
        ),
    ] = None,
    mic: Annotated[
        str | None,
        Option(
            metavar="N|FILE|none", help="A microphone or a sound file.", show_default="the system's"
        ),
    ] = None,
    robot: Annotated[str | None, Option(metavar=ADDRESS, help="Drive your own robot.")] = None,
    commands: Annotated[str | None, Option(metavar=ADDRESS, help="Let scripts teach.")] = None,
    rig: Annotated[Path | None, Option(metavar="FILE", help="Devices and plug-ins.")] = None,
    max_speed: Annotated[
        float | None,
        Option(min=0.01, max=1, help="The cap on throttle.", show_default="0.3; 0.8 in sim"),
    ] = None,
    campus: Where = "1",
    at: At = None,
    light: Light = LightName.noon,
    port: Port = None,
    lan: Lan = False,
    no_browser: NoBrowser = False,
    config: ConfigName = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Teach it as it runs, from a console in the browser. Ctrl-C saves and ends."""
    from ... import config as configs
    from ...sim.campus.light import LIGHTS
    from ..brain import KeptBrain
    from ..live.body import assembled
    from ..live.rig import Rig
    from .living import ServerOptions, live_with
    from .scenarios import chosen_campus
    from .session import session

    with session(as_json, brain, record, publish) as run:
        chosen = configs.load(config) if config else None
        parts = Rig.load(
            rig, camera=camera, mic=mic, robot=robot, commands=commands, max_speed=max_speed
        )
        with (
            KeptBrain.open(brain) as pupil,
            assembled(parts, lambda: chosen_campus(campus, at), LIGHTS[light]) as body,
        ):
            pupil.equip(body.kinds, chosen)
            clock = live_with(run, pupil, body, parts, ServerOptions(port, lan, not no_browser))
        neurons = sum(pupil.network.neurons.values())
        run.report(
            {
                "neurons": neurons,
                "digest": pupil.digest(),
                "ticks": clock.ticks,
                "late_ticks": clock.late,
            },
            f"{brain} is saved, with {neurons:,} neurons."
            if brain.exists()
            else "Nothing was taught.",
        )


def doctor(as_json: Json = False) -> None:
    """Try the cameras, microphones, simulator and port, and say how to mend what fails."""
    from ..console.server import PORT
    from ..live.doctor import examine
    from .session import session

    with session(as_json) as run:
        findings = examine(PORT)
        run.report(
            {"checks": [finding._asdict() for finding in findings]},
            *(
                f"{'ok' if ok else 'FAIL':<5}{what:<15}{detail}" + f"\n     {remedy}" * bool(remedy)
                for what, ok, detail, remedy in findings
            ),
        )
