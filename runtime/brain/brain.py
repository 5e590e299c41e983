"""A network with the settings of its senses, and the lessons that made it."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from ... import config as configs
from ...config import Config, ConfigError, Skill
from ...dn_core import BrainError, Genome, GenomeError, Network, store
from ...dn_core.network import under
from ...dn_core.table import Arrays
from . import journal

UNDO_DEPTH = 10


@dataclass(frozen=True)
class Lesson:
    """One teaching command, or one unbroken stretch of live teaching."""

    time: str  # when it began, in ISO 8601
    source: str
    age: int  # the network's, when it began
    neurons: dict[str, int]  # by area, when it began
    names: dict[str, int]  # how many each zone had, when it began


class Brain:
    """A brain in memory. `KeptBrain` is the one that writes to disk."""

    def __init__(self) -> None:
        self.config = Config()
        self.network = Network(Genome())
        self.lessons: list[Lesson] = []
        self.names: dict[str, list[str]] = {}  # by zone: what its teachers have called things
        # The way back from the latest lesson is kept up by the network. These are from the
        # lessons before it, oldest first. None means that not even the latest can be undone.
        self._ways_back: list[Arrays] | None = None

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a brain, with whatever its journal adds after a crash or during teaching."""
        brain = cls()
        brain._read(Path(path))
        return brain

    def save(self, path: str | Path) -> None:
        """Write it whole."""
        self._writer(Path(path), journal.new_checkpoint(), self.network.whole)()

    def _writer(
        self, path: Path, checkpoint: str, whole: Callable[[], Arrays]
    ) -> Callable[[], None]:
        """The job of writing it as it is now."""
        ways_back, genome = self._all_ways_back(), self.network.genome
        notes = {
            "checkpoint": checkpoint,
            "config": asdict(self.config),
            "lessons": [asdict(lesson) for lesson in self.lessons],
            "names": deepcopy(self.names),
            "undoable": len(ways_back),
        }
        undo = {f"undo/{n}/{k}": a for n, patch in enumerate(ways_back) for k, a in patch.items()}
        return lambda: store.write(path, genome, whole(), notes, undo)

    def equip(self, kinds: Collection[str], config: Config | None = None) -> None:
        """Make sure of a skill for each kind of source: the config's, its own, or the preset's."""
        offered = config.skills if config else {}
        if config and not offered.keys() & kinds:
            tables = " or ".join(f"[{kind}]" for kind in kinds)
            raise ConfigError(
                f"--config has no {tables} table for this source. Add one, or leave it out"
            )
        for kind in kinds:
            skill = offered.get(kind) or self.config.skills.get(kind)
            self._adopt(kind, skill or configs.load(kind).skills[kind])

    def _adopt(self, kind: str, skill: Skill) -> None:
        if skill == self.config.skills.get(kind):
            return
        if self.knows(kind):
            raise ConfigError(
                f"--config differs from the [{kind}] config that this brain has learned with. "
                "Leave --config out, or teach a new brain"
            )
        try:
            self._reconfigure(self.config.with_skill(kind, skill))
        except GenomeError as error:
            raise ConfigError(f"the [{kind}] config clashes with this brain's: {error}") from error

    def knows(self, kind: str) -> bool:
        """Whether it has learned anything from this kind of source."""
        skill = self.config.skills.get(kind)
        return skill is not None and any(self.network.neurons[area] for area in skill.y)

    def become(self, other: "Brain") -> None:
        """Take over all that another brain holds. The other must not be used again."""
        self.config, self.network, self.lessons = other.config, other.network, other.lessons
        self.names, self._ways_back = other.names, other._ways_back

    def keep(self) -> None:
        """Called after every tick, for a brain that has a file to keep up."""

    def begin_lesson(self, source: str, time: str | None = None) -> None:
        """What it learns from now on is a new lesson."""
        self._ways_back = self._all_ways_back()[1 - UNDO_DEPTH :]
        self.network.mark()
        time = time or datetime.now(UTC).isoformat(timespec="seconds")
        names = {zone: len(names) for zone, names in self.names.items()}
        self.lessons.append(Lesson(time, source, self.network.age, self.network.neurons, names))

    @property
    def undoable(self) -> int:
        """How many lessons can be taken back."""
        return 0 if self._ways_back is None else len(self._ways_back) + 1

    def check_undo(self) -> None:
        """Raise a BrainError unless there is a lesson that can be taken back."""
        if not self.undoable:
            raise BrainError(
                f"no more lessons can be taken back: only the latest {UNDO_DEPTH} ever can"
                if self.lessons
                else "there is no lesson to take back"
            )

    def undo(self) -> Lesson:
        """Take back the latest lesson, exactly."""
        self.check_undo()
        self.network.apply(self.network.way_back())
        self._resume(self._ways_back or [])
        lesson = self.lessons.pop()
        self.names = {zone: self.names[zone][:count] for zone, count in lesson.names.items()}
        return lesson

    def digest(self) -> str:
        """A SHA-256 of all that it has learned."""
        digest = self.network.digest()
        if not self.names:
            return digest
        return hashlib.sha256(json.dumps([digest, self.names], sort_keys=True).encode()).hexdigest()

    def lesson_of(self, area: str, neuron: int) -> int:
        """The number, from 1, of the lesson that bore a neuron. Birth order is all it takes."""
        return bisect_right(self.lessons, neuron, key=lambda lesson: lesson.neurons.get(area, 0))

    def _all_ways_back(self) -> list[Arrays]:
        return [] if self._ways_back is None else [*self._ways_back, self.network.way_back()]

    def _resume(self, ways_back: list[Arrays]) -> None:
        self.network.mark(ways_back[-1] if ways_back else None)
        self._ways_back = ways_back[:-1] if ways_back else None

    def _reconfigure(self, config: Config) -> None:
        replaced = [k for k, skill in self.config.skills.items() if skill != config.skills[k]]
        if not replaced:
            self.network.extend(config.genome())
            self.config = config
            return
        # A skill that has learned nothing gives way, and the others move to a new network.
        gone = tuple(f"y/{area}/" for kind in replaced for area in self.config.skills[kind].y)

        def kept(patch: Arrays) -> Arrays:
            return {
                k: a
                for k, a in patch.items()
                if not k.startswith((*gone, "z/", "firing/", "last/", "trace/"))
            }

        ways_back = self._all_ways_back()
        network = Network(config.genome())
        network.apply(kept(self.network.whole()))
        self.config, self.network = config, network
        self._resume([kept(patch) for patch in ways_back])

    def _read(self, path: Path) -> str | None:
        """Take on the file and its journal. Returns its checkpoint if the file had it all."""
        # The journal is opened first. If a writer saves in between, the newer file has it all.
        with journal.opened(path) as file:
            self.network, notes, attachments = store.load(path)
            self.config = configs.parse(notes.get("config", {}), str(path))
            self.lessons = [Lesson(**lesson) for lesson in notes.get("lessons", [])]
            self.names = notes.get("names", {})
            self._resume(
                [under(f"undo/{n}/", attachments) for n in range(notes.get("undoable", 0))]
            )
            checkpoint: str | None = notes.get("checkpoint")
            for event, patch in journal.entries_after(file, checkpoint):
                self._relive(event, patch)
                checkpoint = None
        return checkpoint

    def _relive(self, event: journal.Event, patch: Arrays) -> None:
        match event:
            case {"event": "learned", "names": names}:
                self.network.apply(patch)
                self.names = names
            case {"event": "lesson", "source": source, "time": time}:
                Brain.begin_lesson(self, source, time)
            case {"event": "undo"}:
                Brain.undo(self)
            case {"event": "config", "config": tables}:
                Brain._reconfigure(self, configs.parse(tables, "the journal"))
