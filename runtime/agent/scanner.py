"""Attention by shape: finds things at any place of the picture, and learns what is touched."""

from typing import NamedTuple

import numpy as np

from ...config import Skill
from ...dn_core import Output
from ...dn_core.genome import Vector
from ...effectors.actions import Values
from ...effectors.guidance import NOTHING
from ...sensors.encoders.places import PLACES, Scale, around, neighbours
from .learner import Learner, Ports
from .namer import Namer
from .tick import Answer, Memory, Thought, memories

MOST_THINGS = 5
SAME_WINDOW = 0.97, 0.99  # the match of the very same view: `recruit_below`, within these bounds
EXPECTED = 1.3  # the gain in pull where a thing was a moment ago
LENIENT = 0.5  # the share of the usual pull that will do at a place that is held or imposed


class Found(NamedTuple):
    place: int
    pull: float
    kind: Answer
    out: Output  # of the step at that place
    votes: Vector  # for its type
    closer: tuple[Memory, ...]  # the memories of a second look


class Scanner:
    """Sets the zones that pull on a scanning area, and reads where they pull."""

    def __init__(self, learner: Learner, name: str, skill: Skill) -> None:
        self._learner, self._skill, self._namer = learner, skill, Namer(learner, name, skill)
        self._areas = [area for area, genes in skill.y.items() if genes.scans]
        self._ports = {port for area in self._areas for port in skill.y[area].reads}

    def find(
        self, x: Ports, kind: str | None = None, near: int | None = None, held: int | None = None
    ) -> list[Found]:
        """Things of that type or of any, the plainest first.

        It expects one `near` that place. By the place that it has `held`, a faint one will do.
        """
        if not (cue := self.cue(kind)).any():
            return []
        gains = np.where(around(near), EXPECTED, 1.0)
        pulls = self._step(x, gains, cue).response["place"]
        enough = np.flatnonzero(pulls >= self.bar * np.where(around(held), LENIENT, 1))
        places: list[int] = []
        for place in enough[(-pulls[enough]).argsort(kind="stable")].tolist():
            if len(places) < MOST_THINGS and not any(neighbours(place, it) for it in places):
                places.append(place)
        return [self._at(x, place, cue, 0, gains[place]) for place in places]

    def survey(
        self, x: Ports, sought: str | None, near: int | None, held: int | None
    ) -> list[Found]:
        """Things of any type. In a crowd, also those that are `sought` but less plain."""
        things = self.find(x, None, near, held)
        if sought is None or len(things) < MOST_THINGS:
            return things
        more, taken = self.find(x, sought), [it.place for it in things]
        return things + [it for it in more if not any(neighbours(it.place, at) for at in taken)]

    def name(self, x: Ports, place: int) -> Found:
        """What is at one place, which may be "nothing". It is less wary than when it searches."""
        return self._at(x, place, self.cue(None), self.bar * LENIENT)

    def kind(self, votes: Vector, cue: Vector | None = None) -> Answer | None:
        """The type with most votes, of those that are cued or else of all things."""
        cued = votes * (self.cue(None) if cue is None else cue)
        return self._learner.codec.answer("type", votes, int(cued.argmax()))

    def learn(self, x: Ports, touch: Values) -> None:
        """A touch is deliberate, so it overrules older memories of that very window."""
        learner, lesson = self._learner, {"type": touch["type"]}
        learner.begin(lesson)
        learner.impose({"place": touch["place"]})
        grain = min(self._skill.y[area].recruit_below for area in self._areas)
        learner.overrule(self._own(x), lesson, float(np.clip(grain, *SAME_WINDOW)))
        learner.step(self._own(x), lesson | {"place": touch["place"]}, self._areas)
        if touch["type"] != NOTHING:
            self._namer.learn(x, int(touch["place"]), touch["type"])

    def thought(self, found: Found | None) -> Thought:
        """Its answers have a place and a type only if it attends to one."""
        if found is None:
            return Thought(answers={"scale": Answer(Scale.GLOBAL, 1.0)})
        sure = found.kind.confidence
        answers = {"place": Answer(found.place, sure), "scale": Answer(Scale.LOCAL, sure)}
        because = found.closer + memories(found.out, self._areas)
        return Thought({}, found.out, answers | {"type": found.kind}, because)

    @property
    def bar(self) -> float:
        """The pull that it takes to be found."""
        return max(self._skill.found_above, 1e-6)

    def _at(self, x: Ports, place: int, cue: Vector, bar: float, gain: float = 1.0) -> Found:
        out = self._step(x, gain * (np.arange(PLACES) == place), cue)
        pull, votes = float(out.response["place"][place]), out.response["type"]
        kind, closer = None, tuple[Memory, ...]()
        if pull > bar and cue.any():
            votes, closer = self._namer.revise(x, place, votes, cue)
            if closer:  # a thing that now looks more like another type pulls less
                pull *= float((votes * cue).max() / (votes * self.cue(None)).max())
            kind = self.kind(votes, cue)
        return Found(place, pull, kind or Answer(NOTHING, 1 - pull), out, votes, closer)

    def cue(self, kind: str | None) -> Vector:
        """That type's neuron, or every neuron of the zone that has a thing's name."""
        brain = self._learner.brain
        if kind is not None:
            return self._learner.codec.patterns({"type": kind})["type"]
        cue = np.zeros(brain.network.genome.size("type"), np.float32)
        labels = brain.labels.get("type", ())
        cue[: len(labels)] = [name != NOTHING for name in labels]
        return cue

    def _step(self, x: Ports, places: np.ndarray, cue: Vector) -> Output:
        self._learner.brain.network.impose({"place": places, "type": cue})
        return self._learner.step(self._own(x), {}, self._areas)

    def _own(self, x: Ports) -> Ports:
        return {port: x[port] for port in self._ports}
