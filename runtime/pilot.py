"""A taught brain as a Donkeycar part."""

import logging
import time
from pathlib import Path

from ..dn_core import BrainError
from ..dn_core.network import compile_kernels
from ..effectors.drive import STOP, Drive
from ..effectors.gate import FreezeCheck
from ..effectors.guidance import Guidance
from ..sensors.files.video import PICTURE_SIDE, shrunk
from ..sensors.senses import Image, Senses, SourceError, as_picture
from .agent import Agent
from .brain import Brain

log = logging.getLogger(__name__)

NO_PICTURE = "It has stopped, because the camera gives no picture."
FROZEN = "It has stopped, because the camera keeps giving the same picture. Restart the camera."
STRANGE = (
    "It has stopped, because this scene is unlike any that it was taught in. "
    "Put it back where it was taught, or record a tub here and teach it that."
)


class Pilot:
    """Drives from a camera, exactly as `toddle test` does on a tub. It learns nothing.

    docs/donkeycar.md says where it and its `brake` go in manage.py.
    """

    def __init__(self, brain: Brain | str | Path) -> None:
        loaded = brain if isinstance(brain, Brain) else Brain.load(brain)
        if not loaded.knows("tub"):
            raise BrainError(
                f"{brain}: never taught from a tub. Run `toddle teach BRAIN TUB` first"
            )
        self._agent, self._freeze, self._drive = Agent(loaded, ["tub"]), FreezeCheck(), STOP
        self.strange = False  # whether the last picture was unlike any that it was taught
        self.stopped = ""  # why the last call gave a stop, if it did
        self.brake = ThrottleCut(self)
        compile_kernels()  # before the car moves

    def run(self, rgb: Image | None) -> Drive:
        """Steering and throttle, each from −1 to 1, for a uint8 picture of any size.

        Both are 0 with no picture, a frozen one, or a strange one. It has no Go to wait for, so
        it drives on when good pictures come again.
        """
        why, picture = NO_PICTURE, None
        try:
            picture = (
                None if rgb is None else shrunk(as_picture("Pilot", rgb, copy=False), PICTURE_SIDE)
            )
        except SourceError as error:
            why = f"It has stopped, because {error}."
        tick = self._agent.tick(Senses(picture), Guidance())
        self.strange = tick.strange
        if (seen := tick.senses.camera) is not None:
            frozen = self._freeze(
                {"camera": seen}, time.monotonic(), moving=bool(self._drive.throttle)
            )
            why = FROZEN if frozen else STRANGE if tick.strange else ""
        if why and why != self.stopped:
            log.warning("%s", why)
        self.stopped, self._drive = why, STOP if why else tick.drive
        return self._drive


class ThrottleCut:
    """A part for after Donkeycar's `DriveMode`, which holds the throttle at 0 in a pilot's stop.

    The pilot's own 0 is not enough: `local_angle` mode takes the user's throttle, and a launch
    boost takes its own. In `user` mode it does nothing.
    """

    def __init__(self, pilot: Pilot) -> None:
        self._pilot = pilot

    def run(self, mode: str | None, throttle: float | None) -> float | None:
        return 0.0 if mode != "user" and self._pilot.stopped else throttle
