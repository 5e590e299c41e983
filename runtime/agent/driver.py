"""Driving: a picture in, steering and throttle out, and a stop where it is lost."""

from collections.abc import Mapping

from ...config import Driving
from ...effectors.drive import STOP, Drive, smooth
from ...effectors.guidance import Value
from ...sensors.senses import Senses
from .familiarity import Familiarity
from .pupil import Pupil, memories
from .tick import Thought


class Driver:
    zones = Drive._fields

    def __init__(self, pupil: Pupil, kind: str, skill: Driving, *, reckless: bool) -> None:
        self._pupil, self._kind, self._skill, self._reckless = pupil, kind, skill, reckless
        self._areas = pupil.writers("steering", skill.y)
        self._familiarity = Familiarity(skill.doubt)
        self._last: Drive | None = None

    def reset(self) -> None:
        self._last = None

    def think(self, senses: Senses, taught: Mapping[str, Value]) -> Thought:
        if senses.camera is None:
            self.reset()
            return Thought(drive=STOP)
        skill, pupil = self._skill, self._pupil
        view, gist = skill.retina.see(senses.camera), skill.gist.see(senses.camera)
        x = {f"{self._kind}_view": view, f"{self._kind}_gist": gist}
        out = pupil.step(x, taught)
        novelty = 1 - max(out.match[area] for area in self._areas)
        steering, throttle = (pupil.answer(zone, out.response[zone]) for zone in self.zones)
        if steering is None or throttle is None:
            return Thought(x, out, novelty=novelty, drive=STOP)

        drive = smooth(
            self._last, Drive(float(steering.value), float(throttle.value)), skill.smoothing
        )
        self._last = drive
        # Under a teacher's eye a new scene is the point, and not a reason to stop.
        strange = not (taught or self._reckless) and (
            not view.any() or self._familiarity.is_strange(pupil.brain.network, out.match)
        )
        if strange:
            drive = drive._replace(throttle=0.0)
        answers = {
            "steering": steering._replace(value=drive.steering),
            "throttle": throttle._replace(value=drive.throttle),
        }
        return Thought(
            x, out, answers, memories(out, self._areas), novelty, "strange" * strange, drive
        )
