"""A brain in teachers' terms: names and numbers in and out, and learning in lessons."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from ...dn_core import InputError, Output
from ...dn_core.genome import Vector
from ...effectors.guidance import Value
from ..brain import Brain
from .tick import Answer, Memory

NAMED = {
    "thing": 0,
    "type": 0,
    "word": 2,
}  # zones whose neurons are given names, and the first that is
MAX_NAME = 64


class Pupil:
    def __init__(self, brain: Brain, source: str) -> None:
        self.brain = brain
        self.lessons_begun = 0
        self._source, self._in_lesson = source, False

    def next_lesson(self, source: str | None = None) -> None:
        """Whatever is learned next begins a lesson. If nothing is, there is none."""
        self._source, self._in_lesson = source or self._source, False

    def impose(self, values: Mapping[str, Value]) -> None:
        """A name that it has never been taught leaves its zone silent."""
        self.brain.network.impose(self._patterns(values))

    def begin(self, taught: Mapping[str, Value]) -> None:
        """Get ready to learn this: in a lesson, and with a neuron for each new name."""
        for zone, value in taught.items():
            self.check(zone, value)
        if taught:
            self._open_lesson()
        for zone, value in taught.items():
            if isinstance(value, str) and value not in self.brain.names.get(zone, ()):
                self.brain.names.setdefault(zone, []).append(value)

    def step(self, x: dict[str, Vector], taught: Mapping[str, Value]) -> Output:
        """Predict. If anything is taught, every area that fires then learns."""
        self.begin(taught)
        return self.brain.network.step(x, self._patterns(taught), learn=bool(taught))

    def correct(
        self, x: dict[str, Vector], taught: Mapping[str, Value], edge: dict[str, Vector]
    ) -> None:
        self.begin(taught)
        self.brain.network.correct(x, self._patterns(taught), edge=edge)

    def practise(self, x: dict[str, Vector]) -> None:
        """Learn its own answer to this."""
        self._open_lesson()
        self.brain.network.step(x, learn=True)

    def reward(self, amount: float) -> None:
        """For what it has just done. Below 0 is pain."""
        if amount:
            self._open_lesson()
            self.brain.network.feel(pain=max(-amount, 0), sweet=max(amount, 0))

    def check(self, zone: str, value: object) -> None:
        """Raise an InputError unless the zone can be taught this."""
        genes = self.brain.network.genome.z[zone]
        if zone in NAMED:
            self.check_names(zone, [value])
        elif not isinstance(value, int | float) or not abs(value) < math.inf:
            raise InputError(f"{zone} takes a number, not {value!r}")
        elif genes.span is None and value not in range(genes.size):
            raise InputError(f"{zone} takes a whole number from 0 to {genes.size - 1}")

    def check_names(self, zone: str, names: Collection[object]) -> None:
        for name in names:
            if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME or not name.isprintable():
                raise InputError(
                    f"a {zone}'s name is 1 to {MAX_NAME} printable characters, not {name!r:.80}"
                )
        room = self.brain.network.genome.z[zone].size - NAMED[zone]
        if len({*names, *self.brain.names.get(zone, [])}) > room:
            raise InputError(
                f"zone {zone!r} has room for {room} names. A new brain's config can give it more"
            )

    def answer(self, zone: str, response: Vector) -> Answer | None:
        """What a zone's response says, or None if it is silent."""
        genes = self.brain.network.genome.z[zone]
        if (value := genes.decode(response)) is None:
            return None
        if genes.span is None:
            agreeing = response[int(value)]
        else:
            preferred = np.linspace(*genes.span, genes.size)
            agreeing = response[abs(preferred - value) <= preferred[1] - preferred[0]].sum()
        if zone not in NAMED:
            return Answer(value, float(agreeing / response.sum()))
        names, shares = self.brain.names[zone], (response / response.sum())[NAMED[zone] :].tolist()
        name, votes = names[int(value) - NAMED[zone]], dict(zip(names, shares, strict=False))
        return Answer(name, votes[name], votes)

    def writers(self, zone: str, areas: Collection[str]) -> list[str]:
        return [area for area in areas if zone in self.brain.network.genome.y[area].writes]

    def _open_lesson(self) -> None:
        if not self._in_lesson:
            self.brain.begin_lesson(self._source)
            self._in_lesson = True
            self.lessons_begun += 1

    def _patterns(self, values: Mapping[str, Value]) -> dict[str, Vector]:
        return {zone: self._encode(zone, value) for zone, value in values.items()}

    def _encode(self, zone: str, value: Value) -> Vector:
        if isinstance(value, str):
            if value not in (names := self.brain.names.get(zone, [])):
                return np.zeros(self.brain.network.genome.size(zone), np.float32)
            value = NAMED[zone] + names.index(value)
        return self.brain.network.genome.z[zone].encode(value)


def memories(out: Output, areas: Collection[str]) -> tuple[Memory, ...]:
    """The neurons that fired in these areas, with each one's share of its area's firing."""
    return tuple(
        Memory(area, neuron, share)
        for area in areas
        for neuron, share in zip(
            out.winners[area].tolist(),
            (out.firing[area] / out.firing[area].sum()).tolist(),
            strict=True,
        )
        if share
    )
