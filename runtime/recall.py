"""Why it acted: what a winning neuron remembers, what it votes for, and who taught it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..dn_core.genome import Vector
from ..effectors.actions import Value
from ..sensors.senses import Image
from .agent import Memory
from .agent.codec import ZoneCodec
from .brain import Brain, Lesson


class Recalled(NamedTuple):
    memory: Memory
    lesson: Lesson
    says: dict[str, Value]  # by zone
    picture: Callable[[], Image]  # drawn from a copy of its weights, so on any thread


class Recall:
    def __init__(self, brain: Brain) -> None:
        self._brain, self._codec = brain, ZoneCodec(brain)
        self._painters: dict[str, dict[str, Callable[[Vector], Image]]] = {}  # by skill and port

    def __call__(self, memory: Memory) -> Recalled:
        network, (area, neuron, _) = self._brain.network, memory
        genes = network.genome.y[area]
        zones = [zone for zone in genes.writes if zone in network.genome.z]
        answers = {it: self._codec.answer(it, network.links(area, it)[neuron]) for it in zones}
        says = {zone: answer.value for zone, answer in answers.items() if answer}
        skill = next(name for name, it in self._brain.config.skills.items() if area in it.y)
        if skill not in self._painters:
            self._painters[skill] = dict(self._painters_of(skill))
        picture: Callable[[], Image] = np.zeros((1, 1, 3), np.uint8).copy
        for port, draw in self._painters[skill].items():
            if port in genes.reads:
                picture = partial(draw, network.weights(area, port)[neuron].copy())
                break
        return Recalled(memory, self._brain.lesson_of(area, neuron), says, picture)

    def examples(self, zone: str, name: str, count: int) -> list[Recalled]:
        """Some of the neurons that vote for a name, from its first lesson to its last."""
        network, place = self._brain.network, self._codec.patterns({zone: name})[zone].argmax()
        for area, genes in network.genome.y.items():
            if zone in genes.writes:
                voters = network.voters(area, zone, int(place))
                some = voters[:: max(-(-len(voters) // count), 1)].tolist()
                return [self(Memory(area, neuron, 0)) for neuron in some]
        return []

    def sample(self, lesson: int) -> Recalled | None:
        """A neuron from the middle of a lesson."""
        for area, genes in self._brain.network.genome.y.items():
            first, stop = self._brain.network.owners(area).searchsorted([lesson, lesson + 1])
            if first < stop and self._brain.network.genome.z.keys() & genes.writes:
                return self(Memory(area, int(first + stop) // 2, 0))
        return None

    def _painters_of(self, name: str) -> Iterator[tuple[str, Callable[[Vector], Image]]]:
        """How to draw each of a skill's ports, the most telling first."""
        skill = self._brain.config.skills[name]
        if skill.line:
            yield f"{name}_sound", skill.line.picture
        for feed in skill.feeds(name, self._brain.plugins):
            if hasattr(feed.encoder, "picture"):
                yield next(iter(feed.ports.values())), feed.encoder.picture
        if skill.shapes:
            yield f"{name}_focus", skill.shapes.picture
        if skill.fixations:
            yield f"{name}_fixation", skill.fixations.picture
        if skill.ground:
            yield f"{name}_beside", skill.ground.picture
