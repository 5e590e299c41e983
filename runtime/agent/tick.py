"""What observers get: all that happened in one tick, and no way into the network."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from ...dn_core import Output
from ...dn_core.genome import Vector
from ...effectors.drive import Drive
from ...effectors.guidance import Guidance, Value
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
    state: str = ""  # "strange", or hearing's "silence", "free", "word" and "unknown"
    drive: Drive | None = None
    looked: Output | None = None  # of the step in which it chose where to attend

    @property
    def outputs(self) -> list[Output]:
        return [out for out in (self.out, self.looked) if out]


@dataclass(frozen=True)
class Tick:
    number: int
    senses: Senses
    guidance: Guidance
    thoughts: dict[str, Thought]  # by skill
    drive: Drive  # what the body was told to do
    neurons: dict[str, int]
    began_lesson: bool

    @property
    def answers(self) -> dict[str, Answer]:
        """The network's own, for each zone that it has one for."""
        return {z: a for thought in self.thoughts.values() for z, a in thought.answers.items()}

    @property
    def predicted(self) -> dict[str, Value]:
        return {zone: answer.value for zone, answer in self.answers.items()}

    @property
    def strange(self) -> bool:
        return any(thought.state == "strange" for thought in self.thoughts.values())
