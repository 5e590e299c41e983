"""`toddle live` and `toddle doctor`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .campus import At, Colours, ColoursName, Ground, GroundName, Light, LightName, Where
from .options import (
    BrainPath,
    ConfigName,
    Json,
    Lan,
    Models,
    NoBrowser,
    Plugin,
    Port,
    Publish,
    Record,
)

ADDRESS = "tcp://127.0.0.1:PORT"


def live(
    brain: BrainPath,
    camera: Annotated[
        str | None,
        Option(
            metavar="N|FILE|sim|none", help="A webcam, a video, or the campus.", show_default="0"
        ),
    ] = None,
    webcam: Annotated[
        str | None,
        Option(metavar="N|FILE", help="A second camera, for gestures to a robot or the campus."),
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
    skill: Annotated[
        str | None, Option(metavar="NAME", help="The skill that drives the robot, such as campus.")
    ] = None,
    unattended: Annotated[
        bool, Option("--unattended", help="Drive at once, with no Go and no console.")
    ] = False,
    campus: Where = "1",
    at: At = None,
    light: Light = LightName.noon,
    ground: Ground = GroundName.lawn,
    colours: Colours = ColoursName.ordinary,
    port: Port = None,
    lan: Lan = False,
    no_browser: NoBrowser = False,
    config: ConfigName = None,
    plugin: Plugin = None,
    models: Models = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Teach it as it runs, from a console in the browser. Ctrl-C saves and ends."""
    from contextlib import suppress

    from ... import config as configs
    from ...effectors.gate import Halt
    from ...sim.campus.light import LIGHTS
    from ..console.opening import ServerOptions
    from ..live.body import PERIOD_S, assembled
    from ..live.rig import Rig
    from ..live_run import LiveRun
    from .scenarios import chosen_campus
    from .session import Interrupted, session, trusted

    with session(as_json, brain, record, publish) as run:
        devices = {"camera": camera, "webcam": webcam, "mic": mic, "robot": robot}
        parts = Rig.load(
            rig,
            **devices,
            commands=commands,
            max_speed=max_speed,
            skill=skill,
            unattended=unattended or None,
        )
        chosen = configs.load(config) if config else None
        with (
            run.kept() as kept,
            assembled(
                parts, lambda: chosen_campus(campus, at, ground, colours, kept), LIGHTS[light]
            ) as body,
        ):
            run.signals.stop = lambda for_good: body.gate.halt(
                Halt.ENDING if for_good else Halt.STALL
            )
            kept.plugins = configs.code_of(chosen or configs.Config(), trusted(plugin))
            life = LiveRun(kept, brain.name, body, parts, chosen)
            with life.open(ServerOptions(port, lan, not no_browser)), suppress(Interrupted):
                run.run(
                    "Live",
                    life.agent,
                    body,
                    life.operator,
                    PERIOD_S,
                    None,
                    life.observers,
                    life.clock,
                )
        neurons = sum(kept.network.neurons.values())
        run.report(
            {
                "neurons": neurons,
                "digest": kept.digest(),
                "ticks": life.clock.ticks,
                "late_ticks": life.clock.late,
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
                line
                for what, ok, detail, remedy in findings
                for line in (f"{'ok' if ok else 'FAIL':<5}{what:<15}{detail}", f"     {remedy}")
                if line.strip()
            ),
        )
