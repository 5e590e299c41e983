"""A live run's body, put together from its rig."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from ...effectors.drive import Drive
from ...effectors.safety import Watchdog
from ...sensors.devices.camera import Camera
from ...sensors.devices.microphone import Microphone
from ...sensors.senses import Senses
from ...sim.campus.campus import Campus
from ...sim.campus.light import Light
from ...sim.campus.playground import Playground
from ...sim.campus.robot import Robot
from ...sim.campus.world import World
from ..loop import Teacher
from .remote import RemoteRobot
from .rig import Rig

PERIOD_S = 1 / 30
SIMULATED_SPEED, REAL_SPEED = 0.8, 0.3  # the caps on throttle, unless the rig sets one


class Watched(Protocol):
    """A device as the console shows it."""

    name: str

    @property
    def fault(self) -> str | None: ...


@dataclass
class LiveBody:
    """A picture from one place and sound from another. At a desk it has no motors."""

    kinds: list[str] = field(default_factory=list)  # the skills that suit it
    look: Callable[[], Senses | None] = Senses
    motors: Callable[[Drive], None] | None = None
    microphone: Microphone | None = None
    top_speed: float = REAL_SPEED
    teacher: Teacher | None = None
    devices: dict[str, Watched] = field(default_factory=dict)

    def sense(self) -> Senses | None:
        senses = self.look()
        if senses and self.microphone:
            return replace(senses, sound=self.microphone.listen())
        return senses

    def act(self, drive: Drive) -> None:
        if self.motors:
            self.motors(drive)


@contextmanager
def assembled(rig: Rig, campus: Callable[[], Campus], light: Light) -> Iterator[LiveBody]:
    with ExitStack() as stack:
        if rig.body:
            own = rig.body.make()
            stack.callback(getattr(own, "close", lambda: None))
            body = LiveBody(["tub"], own.sense, stack.enter_context(closing(Watchdog(own.act))).act)
        elif rig.robot:
            remote = stack.enter_context(closing(RemoteRobot(rig.robot)))
            body = LiveBody(["tub"], remote.sense, remote.act, devices={"camera": remote})
        elif rig.camera == "sim":
            world = stack.enter_context(closing(World(campus(), light)))
            lawn = Playground(world.campus, Robot(world, tick_s=PERIOD_S))
            body = LiveBody(
                ["campus"], lawn.sense, lawn.act, top_speed=SIMULATED_SPEED, teacher=lawn
            )
        elif rig.camera == "none":
            body = LiveBody()
        else:
            camera = stack.enter_context(closing(Camera(_source(rig.camera or "0")).start()))
            body = LiveBody(["things"], lambda: Senses(camera.look()), devices={"camera": camera})

        body.top_speed = rig.max_speed or body.top_speed
        if rig.mic != "none":
            microphone = Microphone(_source(rig.mic) if rig.mic else None)
            body.devices["microphone"] = body.microphone = microphone
            stack.callback(microphone.close)
        if body.microphone or rig.body:
            body.kinds.append("words")
        yield body


def _source(text: str) -> int | Path:
    return int(text) if text.isdecimal() and len(text) < 4 else Path(text)
