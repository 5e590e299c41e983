"""Sends each tick's senses and guidance to the skills that are in use."""

from collections.abc import Collection, Mapping

from threadpoolctl import ThreadpoolController

from ...config import Skill, parse
from ...config.parts import trusted
from ...dn_core import InputError, Rules
from ...effectors.actions import Actions, limited
from ...effectors.guidance import Guidance
from ...sensors.senses import Senses
from ..brain import Brain
from .cue import Cues
from .learner import Learner, Ports
from .reflex import Reflex
from .routine import Routine
from .spotter import Spotter
from .tick import Thought, Tick
from .utterances import UtteranceNamer

CONTEXT = ("direction", "place", "type", "scale")
# A product that is shared among threads is summed in another order, so a replay would differ.
BLAS = ThreadpoolController().select(user_api="blas")


class Agent:
    """Uses some of a brain's skills. What it is taught is one lesson from `source`, unless the
    teacher begins another.

    A `reckless` one drives on through strange scenes. The `actions` are its body's, if those are
    not just its skills'. With `shared` it learns as the first release did, to replay its
    recordings.
    """

    def __init__(
        self,
        brain: Brain,
        skills: Collection[str],
        source: str = "Python",
        *,
        reckless: bool = False,
        actions: Actions | None = None,
        shared: bool = False,
    ) -> None:
        self.brain, self.source, self.reckless = brain, source, reckless
        self.skills: dict[str, Skill] = {}
        self._body_actions = actions
        self._learner, self._ports = Learner(brain, source, shared=shared), Ports()
        self.codec, self._cues = self._learner.codec, Cues(self._learner)
        self._routines: dict[str, Routine] = {}
        self.use(skills)
        self._ticks = 0

    def use(self, skills: Collection[str]) -> None:
        """Set these of the brain's skills to work too. This is when a model is downloaded."""
        for name in skills:
            if (skill := self.brain.config.skills[name]) != self.skills.get(name):
                with BLAS.limit(limits=1):
                    self._routines[name], self.skills[name] = self._routine(name, skill), skill
        own = {name: it for skill in self.skills.values() for name, it in skill.actions.items()}
        self.actions = own if self._body_actions is None else self._body_actions

    def tick(self, senses: Senses, guidance: Guidance) -> Tick:
        with BLAS.limit(limits=1):
            return self._tick(senses, guidance)

    def _tick(self, senses: Senses, guidance: Guidance) -> Tick:
        learner, latest = self._learner, self._learner.latest
        if guidance.config and guidance.skills:
            if new := [name for name in guidance.skills if not self.brain.knows(name)]:
                self.brain.equip(new, parse(dict(guidance.config), "the recording"))
            self.use(guidance.skills)
        edited = self._edit(guidance)
        if edited or guidance.lesson:
            learner.next_lesson(guidance.lesson, after_edit=bool(edited))
        learner.reward(-1.0 if guidance.practice and senses.bump else guidance.reward)
        if senses.fresh or edited or not self._ticks:
            self.reset()

        learner.impose(guidance.impose)
        self._cues.begin(senses, guidance)
        awake = [it for it in self._routines if guidance.skills is None or it in guidance.skills]
        thoughts = dict.fromkeys(awake, Thought())
        # Words and things come first, so that the others can act on them in this very tick.
        for name in sorted(awake, key=lambda it: not (self.skills[it].cues or learner.shared)):
            thoughts[name] = self._routines[name].think(senses, guidance)
            self._cues.follow(self.skills[name], thoughts[name], guidance)
        held = self._cues.hold()
        self.brain.keep()

        # A teacher who has the wheel may leave a choice, such as a grip, to the network.
        own = next((thought.actions for thought in thoughts.values() if thought.actions), {})
        actions = limited({**own, **guidance.wheel}, self.actions, guidance.top_speed)
        number, self._ticks = self._ticks, self._ticks + 1
        began = learner.latest if learner.latest != latest else 0
        return Tick(
            number,
            senses,
            guidance,
            thoughts,
            actions,
            self.brain.network.neurons,
            began,
            edited,
            held,
        )

    def reset(self) -> None:
        """Forget the context."""
        self.brain.network.reset()
        self._ports.clear()
        self._cues.reset()
        for routine in self._routines.values():
            routine.reset()

    def finish(self) -> None:
        """Learn what is still on its way, such as the last take of a word."""
        with BLAS.limit(limits=1):
            for routine in self._routines.values():
                routine.finish()

    @property
    def encoded(self) -> dict[str, int]:
        """For `Guidance.encoded`, in a run that must not wait for a slow encoder."""
        return {name: ready for name, it in self._routines.items() if (ready := it.encoded)}

    @property
    def teachable(self) -> list[str]:
        return list(dict.fromkeys(zone for it in self._routines.values() for zone in it.zones))

    @property
    def imposable(self) -> list[str]:
        """The zones that can be set with no lesson: attention's, and any that none predicts."""
        unwritten = [
            z for it in self.skills.values() for z in it.z if z not in it.written and z != "alarm"
        ]
        zones = {zone for skill in self.skills.values() for zone in skill.z}
        return list(dict.fromkeys([*(zone for zone in CONTEXT if zone in zones), *unwritten]))

    def check(self, values: Mapping[str, object], allowed: Collection[str]) -> None:
        """Raise an InputError for anything from an outside teacher that a tick would refuse."""
        for zone, value in values.items():
            if zone not in allowed:
                raise InputError(f"{zone!r:.80} is not one of the zones for this: {list(allowed)}")
            self.codec.check(zone, value)

    def _edit(self, guidance: Guidance) -> str:
        if not guidance.undo:
            return self.brain.edit(**guidance.edit) if guidance.edit else ""  # type: ignore[arg-type]
        said = self.brain.edit("forget")
        if self._learner.shared:  # then an undo was for good, and freed its names' neurons
            self.brain.purge()
        return said

    def _routine(self, name: str, skill: Skill) -> Routine:
        for area, paths in skill.rules.items():
            rules = {rule: trusted(path, self.brain.plugins) for rule, path in paths.items()}
            self.brain.network.give_rules(area, Rules(**rules))
        if skill.ear:
            return Spotter(self._learner, name, skill)
        if skill.cochlea:
            return UtteranceNamer(self._learner, name, skill)
        return Reflex(self._learner, name, skill, self._ports, self._cues, reckless=self.reckless)
