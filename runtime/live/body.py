"""A live run's body, put together from its rig."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from ...config import ConfigError
from ...effectors.actions import Action, Actions, Values
from ...effectors.drive import CAR
from ...effectors.gate import Gate
from ...sensors.channels import WEBCAM, Channels, sensed
from ...sensors.devices.camera import Camera
from ...sensors.devices.microphone import Microphone
from ...sensors.senses import Reading, Senses, SourceError
from ...sim.campus.campus import Campus
from ...sim.campus.light import Light
from ...sim.campus.playground import Playground
from ...sim.campus.robot import Robot
from ...sim.campus.world import World
from ..loop import Teacher, command
from .checked import blamed
from .remote import RemoteRobot
from .rig import Rig

PERIOD_S = 1 / 30
SIMULATED_SPEED, REAL_SPEED = 0.8, 0.3  # the caps on throttle, unless the rig sets one
CAMERA: Channels = {"camera": "picture"}


class Watched(Protocol):
    """A device as the console shows it."""

    name: str

    @property
    def fault(self) -> str | None: ...


@dataclass
class LiveBody:
    """Its channels from one place, and sound from another. At a desk it has no motors."""

    skill: str = ""  # the one that suits it
    look: Callable[[], Senses | Mapping[str, object] | None] = Senses
    channels: Channels = field(default_factory=dict)
    actions: Actions = field(default_factory=dict)
    motors: Callable[[Values], None] | None = None
    top_speed: float = REAL_SPEED
    simulated: bool = False  # then its camera cannot freeze
    teacher: Teacher | None = None
    devices: dict[str, Watched] = field(default_factory=dict)
    microphone: Microphone | None = None
    webcam: Camera | None = None
    remote: RemoteRobot | None = None
    complaint: str = ""  # what was wrong with its last reading
    gate: Gate = field(init=False)

    def __post_init__(self) -> None:
        self.gate = Gate(self.motors or (lambda _: None), self.actions, self.top_speed)

    def sense(self) -> Senses | None:
        """A reading that cannot be used counts as absent."""
        try:
            if (given := self.look()) is None:
                return None
            if isinstance(given, Senses):
                rest = {k: v for k, v in vars(given).items() if k not in ("channels", "cropped")}
                given = {k: v for k, v in rest.items() if v is not None} | {**given.channels}
            if not isinstance(given, Mapping):
                raise SourceError(f"sense() must give Senses, a dict or None, not {given!r:.40}")
            if self.webcam:
                given = {**given, WEBCAM: self.webcam.look()}
            senses, self.complaint = sensed(given, {"sound": "sound", **self.channels}), ""
        except SourceError as error:
            senses, self.complaint = Senses(), str(error)
        return replace(senses, sound=self.microphone.listen()) if self.microphone else senses

    def act(self, actions: Values) -> None:
        self.gate.act(actions)

    def pictures(self, senses: Senses) -> dict[str, Reading]:
        found = {
            name: senses.channel(name) for name, it in self.channels.items() if it == "picture"
        }
        return {name: it for name, it in found.items() if it is not None}

    def is_complete(self, senses: Senses) -> bool:
        return all(
            senses.channel(n) is not None for n, it in self.channels.items() if it != "sound"
        )


@contextmanager
def assembled(rig: Rig, campus: Callable[[], Campus], light: Light) -> Iterator[LiveBody]:
    with ExitStack() as stack:
        if rig.body:
            own = rig.body.make()
            stack.callback(blamed(rig.body.use, getattr(own, "close", lambda: None)))
            body = declared(own, rig.body.use)
        elif rig.robot:
            remote = stack.enter_context(closing(RemoteRobot(rig.robot)))
            body = LiveBody(
                "tub",
                remote.sense,
                CAMERA,
                CAR,
                remote.act,
                devices={"camera": remote},
                remote=remote,
            )
        elif rig.camera == "sim":
            world = stack.enter_context(closing(World(campus(), light)))
            lawn = Playground(world.campus, Robot(world, tick_s=PERIOD_S))
            motors = partial(command, lawn)
            body = LiveBody("campus", lawn.sense, CAMERA, CAR, motors, SIMULATED_SPEED, True, lawn)
        elif rig.camera == "none":
            body = LiveBody()
        else:
            camera = stack.enter_context(closing(Camera(_source(rig.camera or "0")).start()))
            body = LiveBody(
                "things", lambda: {"camera": camera.look()}, CAMERA, devices={"camera": camera}
            )

        body.gate.top_speed = rig.max_speed or body.top_speed
        body.skill = rig.skill or body.skill
        stack.callback(body.gate.close)
        if rig.webcam:  # as a declared channel, so that the robot stops if its gestures are lost
            body.webcam = stack.enter_context(closing(Camera(_source(rig.webcam)).start()))
            body.devices[WEBCAM], body.channels = body.webcam, {**body.channels, WEBCAM: "picture"}
        if rig.mic != "none":
            microphone = Microphone(_source(rig.mic) if rig.mic else None)
            body.devices["microphone"] = body.microphone = microphone
            stack.callback(microphone.close)
        yield body


def declared(own: Any, name: str) -> LiveBody:
    """A user's body. With no declarations it is a car with a camera."""
    if not (hasattr(own, "sense") and hasattr(own, "act")):
        raise ConfigError(f"{name} is not a body, which has sense() and act(). See docs/robots.md")
    try:
        actions = Action.declared(getattr(own, "actions", CAR))
    except (ValueError, AttributeError) as error:
        raise ConfigError(f"{name}: {error}") from error
    channels, simulated = dict(getattr(own, "channels", CAMERA)), getattr(own, "simulated", False)
    is_car = actions == CAR and {**channels, "sound": "sound"} == {**CAMERA, "sound": "sound"}
    return LiveBody(
        getattr(own, "skill", "tub" if is_car else "robot"),
        blamed(name, own.sense),
        channels,
        actions,
        blamed(name, partial(command, own)),
        1.0 if simulated else REAL_SPEED,
        simulated,
    )


def _source(text: str) -> int | Path:
    return int(text) if text.isdecimal() and len(text) < 4 else Path(text)
