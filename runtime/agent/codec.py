"""Between a zone's neurons and what teachers call them: names, choices and numbers."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...config import Config
from ...config.skills import ATTENTION, NAMED
from ...dn_core import InputError, Zone
from ...dn_core.genome import Vector
from ...effectors.actions import Value, Values, is_number
from ..brain import Brain
from ..brain.names import check_name, known_as
from .tick import Answer


def check_touch(touch: Values) -> None:
    if not touch.keys() >= {"place", "type"}:
        raise InputError("to teach attention, give both a place and a type")


def check_any_touch(values: Values) -> None:
    """For a skill that attends. Whatever is taught about a thing needs to say which thing."""
    if values.keys() & ATTENTION:
        check_touch(values)


class ZoneCodec:
    def __init__(self, brain: Brain, config: Config | None = None) -> None:
        self._brain, self._config = brain, config  # one that the brain is about to have

    @property
    def choices(self) -> Mapping[str, Sequence[str]]:
        return (self._config or self._brain.config).choices

    def takes_new_names(self, zone: str) -> bool:
        return zone in NAMED and zone not in self.choices

    def check(self, zone: str, value: object) -> None:
        """Raise an InputError unless the zone can be taught this."""
        genes = self._genes(zone)
        if zone in self.choices:
            if not (isinstance(value, str) and value in self.choices[zone]):
                raise InputError(f"{zone} is one of {list(self.choices[zone])}, not {value!r:.80}")
        elif zone in NAMED:
            self.check_names(zone, [value])
        elif not is_number(value):
            raise InputError(f"{zone} takes a number, not {value!r:.80}")
        elif genes.span is None and value not in range(genes.size):
            raise InputError(f"{zone} takes a whole number from 0 to {genes.size - 1}")

    def check_names(self, zone: str, names: Collection[object]) -> None:
        room, labels = self._genes(zone).size - NAMED[zone], self._labels(zone)
        new = {it for it in (check_name(zone, name) for name in names) if it not in labels}
        if new and len({*filter(None, labels), *(self.spelled(zone, it) for it in new)}) > room:
            raise InputError(
                f"zone {zone!r} has room for {room} names, forgotten ones included. "
                "Forget some and purge them, or give a new brain's config a larger size"
            )

    def spelled(self, zone: str, name: str) -> str:
        """As it is already known, so that "Duck" is not added beside "duck"."""
        labels = self._labels(zone)
        return name if name in labels else known_as(name, labels) or name

    def patterns(self, values: Values) -> dict[str, Vector]:
        """A name that it has never been taught leaves its zone silent."""
        return {zone: self._pattern(zone, value) for zone, value in values.items()}

    def answer(self, zone: str, response: Vector, choice: int | None = None) -> Answer | None:
        """What a zone's response says, or None if it is silent. A `choice` overrides its winner."""
        genes = self._brain.network.genome.z[zone]
        value = genes.decode(response) if choice is None else choice
        if value is None or not response.any():
            return None
        if genes.span is not None:
            preferred = np.linspace(*genes.span, genes.size)
            agreeing = response[abs(preferred - value) <= preferred[1] - preferred[0]].sum()
            return Answer(value, float(agreeing / response.sum()))
        shares = (response / response.sum()).tolist()
        if zone not in NAMED and zone not in self.choices:
            return Answer(value, shares[int(value)])
        labels, place = self._labels(zone), int(value) - self._first(zone)
        if not 0 <= place < len(labels):
            return None
        votes = dict(zip(labels, shares[self._first(zone) :], strict=False))
        return Answer(labels[place], shares[int(value)], votes)

    def commonest(self, zone: str, response: Vector, reach: int = 1) -> Answer | None:
        """As `answer`, but votes far from the commonest value only lower the confidence."""
        if not self._genes(zone).span:
            return self.answer(zone, response)
        near = response * (abs(np.arange(len(response)) - response.argmax()) <= reach)
        answer = self.answer(zone, near)
        return answer and answer._replace(confidence=float(near.sum() / response.sum()))

    def agree(self, zone: str, one: Value, other: Value) -> bool:
        return self._genes(zone).agrees(self._pattern(zone, one), self._pattern(zone, other))

    def _pattern(self, zone: str, value: Value) -> Vector:
        genes = self._brain.network.genome.z[zone]
        if isinstance(value, str):
            if (name := self.spelled(zone, value)) not in (labels := self._labels(zone)):
                return np.zeros(genes.size, np.float32)
            value = self._first(zone) + labels.index(name)
        return genes.encode(value)

    def _genes(self, zone: str) -> Zone:
        return (self._config.zones if self._config else self._brain.network.genome.z)[zone]

    def _labels(self, zone: str) -> Sequence[str]:
        return self.choices.get(zone) or self._brain.labels.get(zone, ())

    def _first(self, zone: str) -> int:
        return NAMED[zone] if self.takes_new_names(zone) else 0
