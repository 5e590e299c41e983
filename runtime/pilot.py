"""A taught brain as a Donkeycar part."""

from pathlib import Path

import numpy as np

from ..dn_core import BrainError
from ..dn_core.network import compile_kernels
from ..effectors.drive import Drive
from ..effectors.guidance import Guidance
from ..sensors.senses import Image, Senses
from .agent import Agent
from .brain import Brain


class Pilot:
    """Drives from a camera, exactly as `toddle test` does on a tub. It learns nothing.

    V.add(Pilot("my.brain"), inputs=["cam/image_array"], outputs=["pilot/angle", "pilot/throttle"])
    """

    def __init__(self, brain: Brain | str | Path) -> None:
        loaded = brain if isinstance(brain, Brain) else Brain.load(brain)
        if not loaded.knows("tub"):
            raise BrainError(
                f"{brain}: never taught from a tub. Run `toddle teach BRAIN TUB` first"
            )
        self._agent = Agent(loaded, ["tub"])
        self.strange = False  # whether the last picture made it stop
        compile_kernels()  # before the car moves

    def run(self, rgb: Image | None) -> Drive:
        """Steering and throttle, each from −1 to 1, for a uint8 RGB picture of any size.

        The throttle is 0 with no picture, and in a scene unlike any that it was taught in.
        """
        tick = self._agent.tick(Senses(camera=None if rgb is None else np.asarray(rgb)), Guidance())
        self.strange = tick.strange
        return tick.drive
