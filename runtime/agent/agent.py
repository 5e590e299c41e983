"""Sends each tick's senses and guidance to the skills that are in use."""

from collections.abc import Collection, Mapping
from typing import Protocol

from ...config import Driving, Hearing, Naming
from ...dn_core import InputError
from ...effectors.drive import STOP
from ...effectors.guidance import Guidance
from ...effectors.safety import capped
from ...sensors.senses import Senses
from ..brain import Brain
from .driver import Driver
from .listener import Listener
from .namer import Namer
from .pupil import Pupil
from .tick import Thought, Tick


class Faculty(Protocol):
    """A skill at work."""

    @property
    def zones(self) -> tuple[str, ...]:
        """Those that a teacher can teach."""

    def reset(self) -> None: ...

    def think(self, senses: Senses, guidance: Guidance) -> Thought: ...


class Agent:
    """Uses some of a brain's skills. What it is taught is one lesson from `source`, unless the
    teacher begins another. A `reckless` one drives on through strange scenes.
    """

    def __init__(
        self,
        brain: Brain,
        kinds: Collection[str],
        source: str = "Python",
        *,
        reckless: bool = False,
    ) -> None:
        self.brain, self.source, self.reckless = brain, source, reckless
        self.skills = {kind: brain.config.skills[kind] for kind in kinds}
        self._pupil = Pupil(brain, source)
        self._faculties = {kind: self._faculty(kind) for kind in kinds}
        self._ticks = 0

    def tick(self, senses: Senses, guidance: Guidance) -> Tick:
        pupil, lessons = self._pupil, self._pupil.lessons_begun
        if guidance.undo:
            self.brain.undo()
        if guidance.undo or guidance.lesson:
            pupil.next_lesson(guidance.lesson)
        pupil.reward(-1.0 if guidance.practice and senses.bump else guidance.reward)
        if senses.fresh or guidance.undo or not self._ticks:
            self.brain.network.reset()
            for faculty in self._faculties.values():
                faculty.reset()

        pupil.impose(guidance.impose)
        thoughts = {
            kind: faculty.think(senses, guidance)
            for kind, faculty in self._faculties.items()
            if guidance.skills is None or kind in guidance.skills
        }
        self.brain.keep()

        own = next((thought.drive for thought in thoughts.values() if thought.drive), STOP)
        number, self._ticks = self._ticks, self._ticks + 1
        neurons, began = self.brain.network.neurons, pupil.lessons_begun > lessons
        drive = capped(guidance.drive or own, guidance.top_speed)
        return Tick(number, senses, guidance, thoughts, drive, neurons, began)

    @property
    def teachable(self) -> list[str]:
        return [zone for faculty in self._faculties.values() for zone in faculty.zones]

    @property
    def imposable(self) -> list[str]:
        """The zones that can be set with no lesson: the direction, and those of attention."""
        zones = {zone for skill in self.skills.values() for zone in skill.z}
        return [zone for zone in ("direction", "place", "type", "scale") if zone in zones]

    def check(self, values: Mapping[str, object], allowed: Collection[str]) -> None:
        """Raise an InputError for anything from an outside teacher that a tick would refuse."""
        for zone, value in values.items():
            if zone not in allowed:
                raise InputError(f"{zone!r} is not one of the zones for this: {list(allowed)}")
            self._pupil.check(zone, value)

    def check_names(self, zone: str, names: Collection[str]) -> None:
        """Raise an InputError unless the zone can take all of these."""
        self._pupil.check_names(zone, names)

    def _faculty(self, kind: str) -> Faculty:
        match skill := self.skills[kind]:
            case Driving():
                return Driver(self._pupil, kind, skill, reckless=self.reckless)
            case Hearing():
                return Listener(self._pupil, skill)
            case Naming():
                return Namer(self._pupil, skill)
        raise TypeError(f"no faculty uses a {type(skill).__name__}")
