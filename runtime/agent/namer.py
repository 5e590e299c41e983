"""Naming: a picture in, the name of the thing in the box out."""

import numpy as np

from ...config import Naming
from ...effectors.guidance import NOTHING, Guidance
from ...sensors.senses import Senses
from .pupil import Pupil, memories
from .tick import Answer, Thought

LINGER = 0.6  # the share of earlier votes that is kept, so that one odd frame does not flicker


class Namer:
    zones = ("thing",)

    def __init__(self, pupil: Pupil, skill: Naming) -> None:
        self._pupil, self._skill = pupil, skill
        self._areas = pupil.writers("thing", skill.y)
        self.reset()

    def reset(self) -> None:
        self._votes = np.zeros(self._skill.z["thing"].size, np.float32)

    def think(self, senses: Senses, guidance: Guidance) -> Thought:
        taught = guidance.taught(self.zones)
        if senses.camera is None:
            self.reset()
            return Thought()
        x = {f"things_{sense}": v for sense, v in self._skill.fovea.see(senses.camera).items()}
        out = self._pupil.step(x, taught)
        match = max(out.match[area] for area in self._areas)
        if match < self._skill.sure_above:
            self.reset()
        else:
            self._votes = LINGER * self._votes + out.response["thing"]
        answer = self._pupil.answer("thing", self._votes)
        if taught:  # so that a correction shows at the next tick
            self.reset()
        answers = {"thing": answer or Answer(NOTHING, 0.0)}
        return Thought(
            x, out, answers, memories(out, self._areas), 1 - match, "" if answer else "unknown"
        )
