"""What observers get: all that happened in one tick, and no way into the network."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from ...dn_core import Output
from ...dn_core.genome import Vector
from ...effectors.actions import Value, Values
from ...effectors.drive import Drive
from ...effectors.guidance import Guidance
from ...sensors.senses import Senses


class Answer(NamedTuple):
    value: Value
    confidence: float  # the share of the winners' votes that agree with it
    votes: Mapping[str, float] = MappingProxyType({})  # each name's share, in a zone of names


class Memory(NamedTuple):
    """A neuron that had a say."""

    area: str
    neuron: int
    share: float


@dataclass(frozen=True)
class Thought:
    """What one skill made of a tick, before it learned from it."""

    x: dict[str, Vector] = field(default_factory=dict)
    out: Output | None = None  # of its last step, if it took any
    answers: dict[str, Answer] = field(default_factory=dict)  # by zone
    because: tuple[Memory, ...] = ()
    novelty: float | None = None  # 1 − the best match
    # "strange", "dreaming", "unknown", "obeying" or "seeking"; or hearing's "silence", "free",
    # "word", "learned",
    # "unheard"
    state: str = ""
    actions: Values = field(default_factory=dict)  # what it would have the body do; none is a stop
    looked: Output | None = None  # of the step in which it chose where to attend
    events: tuple[str, ...] = ()  # the zones in which a thing or a word has just come

    @property
    def values(self) -> dict[str, Value]:
        return {zone: answer.value for zone, answer in self.answers.items()}

    @property
    def outputs(self) -> list[Output]:
        return [out for out in (self.out, self.looked) if out]


@dataclass(frozen=True)
class Tick:
    number: int
    senses: Senses
    guidance: Guidance
    thoughts: dict[str, Thought]  # by skill
    actions: Values  # what the body was told to do
    neurons: dict[str, int]
    began_lesson: int = 0  # its number, if one began
    edited: str = ""  # what an undo or another edit did
    held: Mapping[str, str] = field(
        default_factory=dict
    )  # by zone: a word or thing that stays in Z

    @property
    def drive(self) -> Drive:
        """A car's actions."""
        return Drive.of(self.actions)

    @property
    def answers(self) -> dict[str, Answer]:
        """The network's own, for each zone that it has one for."""
        return {z: a for thought in self.thoughts.values() for z, a in thought.answers.items()}

    @property
    def predicted(self) -> dict[str, Value]:
        return {zone: answer.value for zone, answer in self.answers.items()}

    @property
    def events(self) -> dict[str, Answer]:
        """By zone, a thing that has just appeared, or a word that has just been heard."""
        return {z: it.answers[z] for it in self.thoughts.values() for z in it.events}

    @property
    def strange(self) -> bool:
        return any(thought.state == "strange" for thought in self.thoughts.values())


def memories(out: Output, areas: Collection[str]) -> tuple[Memory, ...]:
    """The neurons that fired in these areas, strongest first, with each one's share of its area."""
    found: list[Memory] = []
    for area in areas:
        rates = out.firing[area].clip(0)
        order = (-rates).argsort(kind="stable")[: (rates > 0).sum()]
        shares = (rates[order] / (rates.sum() or 1)).tolist()
        found += map(Memory, [area] * len(order), out.winners[area][order].tolist(), shares)
    return tuple(found)
