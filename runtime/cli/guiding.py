"""The two runs of `toddle navigate`, and the stream that both give."""

import json
from contextlib import ExitStack, closing, suppress

from ...sensors.devices.camera import Camera
from ...sensors.devices.receiver import Receiver
from .. import loop
from ..agent import Agent
from ..brain import Brain
from ..clock import RealClock
from ..console.opening import ServerOptions
from ..live.run import get_ready
from ..walk import PERIOD_S
from ..walk.adviser import Advice, Adviser
from ..walk.phone import Phone
from ..walk.replayed import FilmedWalk
from ..walk.route_tracker import RouteTracker
from .session import Interrupted, Session


def guide_filmed(run: Session, brain: Brain, tracker: RouteTracker, walk: FilmedWalk) -> None:
    _stream(run, Agent(brain, ["campus"], "navigate"), walk, tracker, Adviser(tracker), None)


def guide_live(
    run: Session,
    brain: Brain,
    tracker: RouteTracker,
    server: ServerOptions,
    camera: int | None,
    receiver: tuple[str, int] | None,
) -> None:
    agent, adviser = Agent(brain, ["campus"], "navigate"), Adviser(tracker)
    with ExitStack() as stack:
        look = None if camera is None else stack.enter_context(closing(Camera(camera).start())).look
        locate = receiver and stack.enter_context(closing(Receiver(*receiver).start())).position.now
        phone = Phone(agent, tracker, look, locate)
        adviser.listeners.append(phone.advise)
        get_ready()
        stack.enter_context(server.open("walk.html", phone.routes))
        _stream(run, agent, phone, phone, adviser, RealClock(PERIOD_S))


def _stream(
    run: Session,
    agent: Agent,
    body: loop.Body,
    teacher: loop.Teacher,
    adviser: Adviser,
    clock: RealClock | None,
) -> None:
    """A line for each tick or, with --json, one object at the end that lists each change."""
    changes: list[Advice] = []

    def give(advice: Advice) -> None:
        run.announce("guidance", advice)
        if not run.as_json:
            print(json.dumps(advice), flush=True)
        elif not changes or any(
            advice[key] != changes[-1][key] for key in ("heading", "reason", "direction")
        ):
            changes.append(advice)

    adviser.listeners.append(give)
    with suppress(Interrupted, BrokenPipeError):
        run.run("", agent, body, teacher, PERIOD_S, None, [adviser], clock)
    if run.as_json:
        run.report({"guidance": changes, "neurons": sum(agent.brain.network.neurons.values())})
