"""The word that was heard last, or the thing that was seen, which stays in Z for a while."""

from dataclasses import dataclass

from ...config import Skill
from ...config.meaning import HELD_S
from ...effectors.guidance import NOTHING, Guidance
from ...sensors.senses import SOUND_HZ, Senses
from .learner import Learner
from .tick import Memory, Thought

TICK_S = 1 / 30  # where there is no sound to tell the time by


@dataclass
class Cue:
    zone: str
    name: str
    because: tuple[Memory, ...] = ()
    since_s: float = 0.0  # since it was last heard or seen
    lasted_s: float = 0.0  # and since it first was

    @property
    def fresh(self) -> bool:
        return self.since_s <= HELD_S[self.zone]


class Cues:
    """A fresh word comes before a thing. A word that works the brake clears both."""

    def __init__(self, learner: Learner) -> None:
        self._learner, self._had_sound = learner, False
        self.reset()

    def reset(self) -> None:
        self.word: Cue | None = None  # it stays until the next, for it may name a thing to find
        self.thing: Cue | None = None
        self.tick_s = 0.0

    @property
    def fresh(self) -> Cue | None:
        return next((cue for cue in (self.word, self.thing) if cue and cue.fresh), None)

    def begin(self, senses: Senses, guidance: Guidance) -> None:
        """Let a tick pass. An imposed word or thing is as good as one that is heard or seen."""
        if senses.sound is not None:
            self.tick_s = len(senses.sound) / SOUND_HZ
        else:  # a program may give sound and pictures in turns, which must not count twice
            self.tick_s = 0 if self._had_sound else TICK_S
        self._had_sound = senses.sound is not None
        for cue in filter(None, (self.word, self.thing)):
            cue.since_s += self.tick_s
            cue.lasted_s += self.tick_s
        for zone, name in guidance.impose.items():
            if zone in HELD_S and isinstance(name, str):
                self._take(zone, name, ())

    def follow(self, skill: Skill, thought: Thought, guidance: Guidance) -> None:
        """Take what a skill has just named, or is being taught."""
        for zone in skill.cues:
            answer = thought.answers.get(zone)
            name = str(guidance.teach.get(zone, answer.value if answer else NOTHING))
            self._take(zone, name, thought.because[:1])
            if not guidance.reckless and skill.order(name) in ("stop", "go"):
                self.word = self.thing = None

    def hold(self) -> dict[str, str]:
        """Put the fresh ones in Z."""
        held = {cue.zone: cue.name for cue in (self.word, self.thing) if cue and cue.fresh}
        self._learner.impose({} if self._learner.shared else held)
        return held

    def _take(self, zone: str, name: str, because: tuple[Memory, ...]) -> None:
        if name != NOTHING:
            name, held = self._learner.codec.spelled(zone, name), getattr(self, zone)
            lasted_s = held.lasted_s if held and held.fresh and held.name == name else 0.0
            setattr(self, zone, Cue(zone, name, because, 0.0, lasted_s))
