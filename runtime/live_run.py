"""A live run: its skills, its teachers, its console, and the loop that they share."""

import json
import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

from .. import config as configs
from ..config import Config, ConfigError
from ..config.plugins import imported
from ..effectors.gate import Halt
from ..sensors.channels import WEBCAM
from ..sensors.senses import SourceError
from .agent import Agent
from .brain import Brain
from .clock import RealClock
from .console import api
from .console.monitor import Monitor
from .console.opening import ServerOptions
from .live.body import PERIOD_S, LiveBody
from .live.checked import blamed
from .live.operator import Operator
from .live.rig import Rig
from .loop import Observer, Teacher
from .readiness import get_ready
from .telemetry import Responder

log = logging.getLogger(__name__)


class LiveRun:
    """All that `loop.run` needs, but for the body."""

    def __init__(
        self, brain: Brain, title: str, body: LiveBody, rig: Rig, config: Config | None
    ) -> None:
        brain.plugins = {**brain.plugins, **{path: imported(path) for path in rig.plugins}}
        self._body, self._rig = body, rig
        self.agent = _agent(brain, body, config)
        teacher: Teacher | None = body.teacher
        if rig.teacher:
            teacher = SimpleNamespace(guide=blamed(rig.teacher.use, rig.teacher.make().guide))
        self.operator = Operator(self.agent, body, teacher)
        self.clock = RealClock(PERIOD_S, sleep=self.operator.inbox.sleep)
        self.monitor = Monitor(title, self.agent, body, self.operator, self.clock)
        plugins = [blamed(plugin.use, plugin.make()) for plugin in rig.observers]
        self.observers: list[Observer] = [self.operator, self.monitor, *plugins]
        if body.remote:
            body.remote.reason = lambda: self.operator.stopped
        if rig.unattended:
            self.observers.append(lambda _: self._go_when_ready())

    @contextmanager
    def open(self, server: ServerOptions) -> Iterator[None]:
        """Start its sockets, its page and its watchdog."""
        body = self._body
        with ExitStack() as stack:
            if self._rig.commands:
                stack.enter_context(
                    closing(Responder(self._rig.commands, "--commands", self._answer))
                )
            get_ready()
            logging.getLogger("toddle").addHandler(self.monitor.notices)
            stack.callback(logging.getLogger("toddle").removeHandler, self.monitor.notices)
            if not self._rig.unattended:
                routes = api.routes(self.monitor, self.operator.inbox)
                stack.enter_context(server.open("console.html", routes))
            if body.microphone:
                body.microphone.start()
            if body.motors:
                body.gate.watch()
            yield

    def _answer(self, parts: list[bytes]) -> list[bytes]:
        reply = self.operator.inbox.ask(b"".join(parts))
        return [json.dumps(reply | {"state": self.monitor.state()}).encode()]

    def _go_when_ready(self) -> None:
        """Only the first wait ends by itself. After a fault it still waits for Go."""
        if not self._body.gate.blocked:
            self._body.gate.lift(Halt.WAITING)


def _agent(brain: Brain, body: LiveBody, config: Config | None) -> Agent:
    offered = dict(config.skills) if config else {}
    drivers = [
        name
        for name, it in offered.items()
        if it.actions and it.actions.keys() == body.actions.keys()
    ]
    main = drivers[0] if drivers and body.skill not in drivers else body.skill
    if body.motors and not (main in offered or main in configs.presets()):
        main = _known_driver(brain, body, main) or main
        if main not in brain.config.skills:
            senses = {
                name: it for name, it in body.channels.items() if it != "sound" and name != WEBCAM
            }
            offered |= configs.build(
                {main: {"senses": senses, "actions": body.actions}}, main
            ).skills
    # What it has learned from a real camera, it goes on using with any real camera.
    real = body.channels.get("camera") == "picture" and not body.simulated
    known = [
        it
        for it in ("things", "tub")
        if real and brain.knows(it) and (it == "things" or not body.motors)
    ]
    if WEBCAM in body.channels:
        known.append("things")
    if real and main == "campus" and main not in offered and not brain.knows(main):
        offered[main] = configs.load("campus-camera").skills[main]
    others = [
        name
        for name, it in offered.items()
        if not it.actions
        and it.inputs.keys() <= body.channels.keys()
        and (real or name != "things")
    ]
    hears = body.microphone or "sound" in body.channels
    skills = [*dict.fromkeys(filter(None, [main, *known, *others, "words" if hears else ""]))]
    brain.equip(
        skills, Config(brain.config.skills | offered) if offered.keys() & skills else config
    )

    if body.motors:
        _check_fit(brain, body, main)
    spare = hears and main and "words" not in offered and not brain.knows("words")
    agent = Agent(
        brain,
        [it for it in skills if not (spare and it == "words")],
        "live",
        actions=body.actions if body.motors else None,
    )
    try:
        agent.use(skills)
    except SourceError as error:  # a robot that is offline can still drive
        log.warning("It cannot hear: %s.", error)
        body.microphone = None
        body.devices.pop("microphone", None)
    if not body.motors:
        body.gate.actions = agent.actions
    return agent


def _known_driver(brain: Brain, body: LiveBody, name: str) -> str | None:
    """A skill that was made for this body from Python, under whatever name."""
    fitting = [
        it
        for it, skill in brain.config.skills.items()
        if skill.actions.keys() == body.actions.keys()
        and skill.inputs.items() <= body.channels.items()
    ]
    return name if name in fitting else next(reversed(fitting), None)


def _check_fit(brain: Brain, body: LiveBody, name: str) -> None:
    skill = brain.config.skills[name]
    if (
        not skill.inputs.items() <= body.channels.items()
        or not skill.actions.keys() >= body.actions.keys()
    ):
        raise ConfigError(
            f"the skill {name!r} senses {skill.inputs} and does {list(skill.actions)}, "
            "but this body "
            f"has {body.channels} and {list(body.actions)}. Give the rig another `skill`, "
            "or use a new brain"
        )
