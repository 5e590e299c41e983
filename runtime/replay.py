"""Lives a recording again, and checks that the network acts as it did."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from .. import config
from ..dn_core import BrainError
from ..effectors.guidance import Value
from .agent import Agent, Tick
from .brain import Brain
from .recording import RecordedTick, Recording
from .sources import Moment, Playback

TOLERANCE = 1e-4  # in an action; another processor may round a sum differently


class Difference(NamedTuple):
    tick: int
    zone: str
    recorded: Value | None
    replayed: Value | None

    def __str__(self) -> str:
        return (
            f"It first acted differently at tick {self.tick}: "
            f"{self.zone} was {self.recorded!r}, and is now {self.replayed!r}."
        )


class Replay:
    """Give `playback` to the loop as body and teacher, and this as an observer."""

    _recorded: RecordedTick

    def __init__(self, recording: Recording, brain: Brain) -> None:
        self.recording = recording
        self.ticks = 0
        self.first_difference: Difference | None = None
        header = recording.header
        if new := [skill for skill in header.kinds if not brain.knows(skill)]:
            brain.equip(new, config.parse(header.config, str(recording.path)))
        self.agent = Agent(
            brain, header.kinds, header.source, reckless=header.reckless, shared=header.version < 2
        )
        self.playback = Playback(self._moments(), teaching=True)

    def __call__(self, tick: Tick) -> None:
        self.ticks += 1
        self.first_difference = self.first_difference or _differ(self._recorded, tick.predicted)

    def _moments(self) -> Iterator[Moment]:
        for tick in self.recording.ticks():
            self._recorded = tick
            yield Moment(tick.senses, tick.guidance, str(tick.number), {}, self.recording.done)


def beginning(recording: Recording) -> Brain:
    """The brain that a recording began from: a newborn, or the one that it names.

    If that one has been taught since, its lessons are taken back, in memory, until it fits.
    """
    digest = recording.header.digest
    bookmark = recording.header.bookmark
    if digest in ("", (brain := Brain()).digest()) and not bookmark.get("lessons"):
        brain.rewind(bookmark)
        return brain
    path = recording.path.parent / recording.header.brain
    if path.is_file():
        brain = Brain.load(path)
        brain.rewind(bookmark)
        while not bookmark and brain.digest() != digest and brain.lessons:
            brain.purge([brain.undo()])
        if brain.digest() == digest:
            return brain
    if digest == Brain().digest():
        return Brain()
    raise BrainError(
        f"{recording.path} began from the brain {path} (digest {digest[:12]}), which is "
        f"{'now another' if path.is_file() else 'not there'}. Give a copy of it with --brain"
    )


def another_brain(recording: Recording, brain: Brain, path: Path) -> str | None:
    """Says so, if this is not the brain that the recording began from."""
    header, digest = recording.header, brain.digest()
    if header.digest in ("", digest):
        return None
    began = "a newborn" if header.digest == Brain().digest() else f"the brain {header.brain}"
    return (
        f"{recording.path} began from {began} (digest {header.digest[:12]}), "
        f"but {path} is a different brain (digest {digest[:12]})"
    )


def _differ(recorded: RecordedTick, replayed: Mapping[str, Value]) -> Difference | None:
    for zone in {**recorded.predicted, **replayed}:
        then, now = recorded.predicted.get(zone), replayed.get(zone)
        close = isinstance(then, float) and isinstance(now, float) and abs(then - now) < TOLERANCE
        if then != now and not close:
            return Difference(recorded.number, zone, then, now)
    return None
