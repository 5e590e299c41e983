"""The two runs of `toddle navigate`, and the stream that both give."""

import json
import logging
from contextlib import ExitStack, closing, suppress

from ...sensors.devices.camera import Camera
from ...sensors.devices.receiver import Receiver
from ...sensors.senses import SourceError
from .. import loop
from ..agent import Agent
from ..brain import Brain
from ..console.opening import ServerOptions
from ..readiness import get_ready
from ..walk import CAMPUS, PERIOD_S, SKILL, SKILLS
from ..walk.adviser import Advice, Adviser
from ..walk.live import LiveWalk
from ..walk.phone import Phone
from ..walk.replayed import FilmedWalk
from ..walk.route_tracker import RouteTracker
from ..walk.teaching import Tutor
from .session import Interrupted, Session, say


def guide_filmed(
    run: Session, brain: Brain, tracker: RouteTracker, walk: FilmedWalk, notice: str
) -> None:
    if notice and not (tracker.walk and notice in tracker.walk.notice):
        say(notice, "yellow")
    agent = Agent(brain, [*filter(brain.knows, SKILLS)] or [CAMPUS], "navigate")
    _stream(run, agent, walk, tracker, Adviser(tracker, brain), None)


def guide_live(
    run: Session,
    brain: Brain,
    tracker: RouteTracker,
    server: ServerOptions,
    camera: int | None,
    receiver: tuple[str, int] | None,
) -> None:
    agent, unable = Agent(brain, [CAMPUS], "navigate"), ""
    try:
        agent.use([SKILL])
    except SourceError as error:  # the route needs no model, so a new brain can still guide
        if brain.knows(SKILL):
            raise
        say(f"It can guide, but cannot learn the way: {error}.", "yellow")
        unable = "its model is missing. See Toddle's terminal"
    with ExitStack() as stack:
        live = LiveWalk(
            agent,
            tracker,
            Tutor(agent, unable),
            None if camera is None else stack.enter_context(closing(Camera(camera).start())),
            stack.enter_context(closing(Receiver(*receiver).start())) if receiver else None,
        )
        live.adviser.listeners.append((phone := Phone(live)).advise)
        (log := logging.getLogger("toddle")).addHandler(phone.notices)
        stack.callback(log.removeHandler, phone.notices)
        get_ready()
        stack.enter_context(server.open("walk.html", phone.routes))
        _stream(run, agent, live, live, live.adviser, live)


def _stream(
    run: Session,
    agent: Agent,
    body: loop.Body,
    teacher: loop.Teacher,
    adviser: Adviser,
    live: LiveWalk | None,
) -> None:
    """A line for each tick or, with --json, one object at the end that lists each change."""
    changes: list[Advice] = []

    def give(advice: Advice) -> None:
        run.announce("guidance", advice)
        if not run.as_json:
            print(json.dumps(advice), flush=True)
        elif not changes or _gist(advice) != _gist(changes[-1]):
            changes.append(advice)

    adviser.listeners.append(give)
    with suppress(Interrupted, BrokenPipeError):
        run.run("", agent, body, teacher, PERIOD_S, None, [live.observe if live else adviser], live)
    if live:
        live.finish()
    if run.as_json:
        run.report({"guidance": changes, "neurons": sum(agent.brain.network.neurons.values())})


def _gist(advice: Advice) -> tuple[object, ...]:
    return advice["heading"], advice["reason"], advice["direction"], advice["instruction"]["cue"]
