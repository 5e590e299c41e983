"""A network with the settings of its senses, and the lessons that made it."""

import hashlib
import json
import logging
import time
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
import psutil

from ... import config as configs
from ...config import Config, ConfigError, Skill
from ...config.parts import Plugins
from ...config.skills import NAMED
from ...dn_core import BrainError, Genome, GenomeError, Network, store
from ...dn_core.genome import MAX_CAPACITY
from ...dn_core.log import Notes
from .names import check_name, known_as

log = logging.getLogger(__name__)

SPARE_BYTES = 100 * 2**20  # of memory, which teaching leaves free
RETIRED = " "  # in place of a purged name, so that the next name does not inherit its meaning
# The first release's presets gave each area a capacity, which now grows.
OLD_CAPACITIES = {"campus": 50_000, "campus_parts": 50_000, "tub": 100_000, "words": 100_000}
OLD_CAPACITIES |= {f"{a}_{b}": 10_000 for a in ("campus", "tub") for b in ("scenes", "foresight")}
OLD_CAPACITIES |= {"things": 20_000}


@dataclass(frozen=True)
class Lesson:
    """One teaching command, or one unbroken stretch of live teaching."""

    number: int
    time: str  # when it began, in ISO 8601
    source: str
    names: dict[str, list[str]] = field(default_factory=dict)  # those that it taught, by zone
    forgotten: int = 0  # 0, or which act of forgetting took it out, counting from 1

    def __str__(self) -> str:
        return f"lesson {self.number} ({self.source}, {self.time})"


class Brain:
    """A brain in memory. `KeptBrain` is the one that writes to disk."""

    def __init__(self) -> None:
        self.config = Config()
        self.network = Network(Genome())
        self.plugins: Plugins = {}  # the user's code that this run has been given
        # By zone, the name of each neuron. A forgotten one keeps its place, and a purged one is "".
        self.labels: dict[str, list[str]] = {}
        self._lessons: dict[int, Lesson] = {}
        self._room_until = 0.0

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a brain. Another program may be teaching it meanwhile."""
        brain = cls()
        brain._read(Path(path))
        return brain

    def save(self, path: str | Path) -> None:
        """Write it whole."""
        store.save(self.network, path, self.notes())

    @property
    def fault(self) -> str:
        """Why it cannot be saved at present, if it cannot."""
        return ""

    def keep(self) -> None:
        """Called after every tick, for a brain that has a file to keep up."""

    def notes(self) -> Notes:
        """All but the network, as the file keeps it."""
        lessons = {f"lesson/{number}": lesson_note(it) for number, it in self._lessons.items()}
        return {"config": configs.tables_of(self.config), "names": self.labels, **lessons}

    def become(self, other: "Brain") -> None:
        """Take over all that another brain holds. The other must not be used again."""
        self.config, self.network = other.config, other.network
        self.labels, self._lessons = other.labels, other._lessons

    # Skills

    def equip(self, skills: Collection[str], config: Config | None = None) -> None:
        """Make sure of each of these skills: the config's, its own, or the preset's."""
        offered = config.skills if config else {}
        if config and not offered.keys() & skills:
            tables = " or ".join(f"[{name}]" for name in skills)
            raise ConfigError(
                f"--config has no {tables} table for this source. Add one, or leave it out"
            )
        chosen = {name: offered.get(name) or self.own_skill(name) for name in skills}
        chosen = {name: it or configs.load(name).skills[name] for name, it in chosen.items()}
        self._adopt({name: it for name, it in chosen.items() if it and self._is_new(name, it)})

    def knows(self, skill: str) -> bool:
        """Whether it has learned anything with this skill."""
        its = (it for name, it in self.config.skills.items() if skill in (name, it.serves))
        return any(self.network.neurons[area] for it in its for area in it.y)

    def check_room(self) -> None:
        """Raise a BrainError if memory is too short to learn more."""
        if time.monotonic() < self._room_until:
            return
        if psutil.virtual_memory().available < SPARE_BYTES:
            raise BrainError(
                "memory is nearly full, so it can learn no more. Close other programs, or take out "
                "lessons with `toddle forget` and then `toddle purge`"
            )
        self._room_until = time.monotonic() + 0.25

    # Lessons

    @property
    def lessons(self) -> list[Lesson]:
        return [lesson for lesson in self._lessons.values() if not lesson.forgotten]

    @property
    def forgotten(self) -> list[Lesson]:
        """Those that can still be restored."""
        return [lesson for lesson in self._lessons.values() if lesson.forgotten]

    @property
    def names(self) -> dict[str, list[str]]:
        """By zone, what its lessons have called things."""
        taught = {(zone, n) for it in self.lessons for zone in it.names for n in it.names[zone]}
        names = {z: [n for n in its if (z, n) in taught] for z, its in self.labels.items()}
        return {zone: its for zone, its in names.items() if its}

    def lesson_of(self, area: str, neuron: int) -> Lesson:
        number = int(self.network.owners(area)[neuron])
        return self._lessons.get(number) or Lesson(number, "", "Python")

    def begin_lesson(self, source: str, *, shared: bool = False) -> int:
        """What it learns from now on is a new lesson, whose number this returns."""
        number = self.network.begin_lesson(shared=shared)
        self._note(Lesson(number, datetime.now(UTC).isoformat(timespec="seconds"), source))
        return number

    def label(self, lesson: int, zone: str, name: str) -> None:
        """Note that a lesson teaches a name, and give the name a neuron if it has none."""
        if name not in (names := self._lessons[lesson].names).get(zone, ()):
            labels = self.labels.setdefault(zone, [])
            if name not in labels:
                place = labels.index("") if "" in labels else len(labels)
                labels[place : place + 1] = [name]
            more = names | {zone: [*names.get(zone, ()), name]}
            self._note(replace(self._lessons[lesson], names=more))

    def edit(self, do: str, *, trial: bool = False, **how: Any) -> str:
        """`forget`, `restore`, `purge` or `rename`, as a command gives it. Returns what was done.

        A `trial` only raises the BrainError, if there is one, and changes nothing.
        """
        if do == "rename":
            said = f"Renamed “{how['old']}” to “{how['new']}”."
            (self._renaming if trial else self.rename)(**how)
            return said
        if do == "purge":
            gone = self.forgotten if trial else self.purge()
            return f"Purged {_listed(gone)}." if gone else "There is nothing to purge."
        if do == "restore":
            return f"Restored {_listed((self._restorable if trial else self.restore)(**how))}."
        return f"Took out {_listed((self._forgettable if trial else self.forget)(**how))}."

    def undo(self) -> Lesson:
        """Forget the latest lesson. The digest is then what it was before."""
        return self.forget()[0]

    def forget(self, lesson: int | None = None, name: str | None = None) -> list[Lesson]:
        """Take out one lesson, or all that taught a name, or else the latest."""
        lessons = self._forgettable(lesson, name)
        act = 1 + max(it.forgotten for it in self._lessons.values())
        for it in reversed(lessons):
            self.network.forget(it.number)
            self._note(replace(it, forgotten=act))
        return lessons

    def restore(self, lesson: int | None = None) -> list[Lesson]:
        """Put back one lesson, or else those that were taken out last."""
        for it in (lessons := self._restorable(lesson)):
            self.network.restore(it.number)
            self._note(replace(it, forgotten=0))
        return lessons

    def purge(self, lessons: Collection[Lesson] | None = None) -> list[Lesson]:
        """Drop forgotten lessons for good, with their pictures, sounds and names."""
        gone = list(self.forgotten if lessons is None else lessons)
        self.network.purge([it.number for it in gone])
        for it in gone:
            del self._lessons[it.number]
        for zone, labels in self.labels.items():
            used = {name for it in self._lessons.values() for name in it.names.get(zone, ())}
            wired = self._wired(zone)[NAMED.get(zone, 0) :]
            labels[:] = [
                name if name in used else RETIRED if wired[n] else ""
                for n, name in enumerate(labels)
            ]
        return gone

    def rename(self, old: str, new: str) -> None:
        """In each zone that has that name."""
        for zone, name in self._renaming(old, new).items():
            self.labels[zone][self.labels[zone].index(name)] = new
            for it in list(self._lessons.values()):
                if name in it.names.get(zone, ()):
                    names = it.names | {zone: [new if n == name else n for n in it.names[zone]]}
                    source = it.source.replace(f"“{name}”", f"“{new}”")
                    self._note(replace(it, names=names, source=source))

    def bookmark(self) -> Notes:
        """Which lessons it has now, for `rewind`."""
        lessons = {str(number): lesson_note(it) for number, it in self._lessons.items()}
        return deepcopy(
            {"next": self.network.lessons.count, "names": self.labels, "lessons": lessons}
        )

    def rewind(self, bookmark: Notes) -> None:
        """Go back to the lessons, numbers and names of a bookmark, but for any that were purged."""
        if not bookmark:
            return
        then = {int(n): Lesson(int(n), **it) for n, it in bookmark["lessons"].items()}
        for number in reversed(list(self._lessons)):
            out = number not in then or bool(then[number].forgotten)
            if out != bool(self._lessons[number].forgotten):
                (self.forget if out else self.restore)(number)
        self.purge([it for it in self.forgotten if it.number not in then])
        self._lessons = {number: then[number] for number in self._lessons}
        self.labels = deepcopy(bookmark["names"])
        self.network.lessons.resize(bookmark["next"])
        self.network.lesson = bookmark["next"] - 1

    def digest(self) -> str:
        """A SHA-256 of all that it knows."""
        digest = self.network.digest()
        places = {
            zone: [n if n in names else "" for n in self.labels[zone]][
                : self.labels[zone].index(names[-1]) + 1
            ]
            for zone, names in self.names.items()
        }
        if not places:
            return digest
        return hashlib.sha256(json.dumps([digest, places], sort_keys=True).encode()).hexdigest()

    def _wired(self, zone: str) -> list[bool]:
        """Which of a zone's neurons still have a meaning."""
        network = self.network
        wired = np.zeros(network.genome.size(zone), bool)
        for skill in self.config.skills.values():
            for area, genes in skill.y.items() if skill.serves else ():
                if zone in genes.reads:
                    wired |= network.weights(area, zone).any(axis=0)
        return [*wired.tolist()]

    def _note(self, lesson: Lesson) -> None:
        self._lessons[lesson.number] = lesson

    def _forgettable(self, lesson: int | None = None, name: str | None = None) -> list[Lesson]:
        lessons = self.lessons
        if name is not None:
            found = [it for it in lessons if known_as(name, chain(*it.names.values()))]
            lack = f"no lesson taught the name {name!r}"
        elif lesson is not None:
            found, lack = (
                [it for it in lessons if it.number == lesson],
                f"it has no lesson {lesson}",
            )
        else:
            found, lack = lessons[-1:], "there is no lesson to take back"
        if not found:
            raise BrainError(f"{lack}. `toddle inspect` lists what it has")
        return found

    def _restorable(self, lesson: int | None = None) -> list[Lesson]:
        last = max((it.forgotten for it in self.forgotten), default=0)
        found = [
            it
            for it in self.forgotten
            if (it.forgotten == last if lesson is None else it.number == lesson)
        ]
        if not found:
            which = "no lesson" if lesson is None else f"no lesson {lesson}"
            raise BrainError(
                f"{which} is waiting to be restored. `toddle inspect` lists those that are"
            )
        return found

    def _renaming(self, old: str, new: str) -> dict[str, str]:
        """By zone, the name that would change."""
        found = {zone: it for zone, names in self.names.items() if (it := known_as(old, names))}
        if not found:
            raise BrainError(f"it has no name {old!r}. `toddle inspect` lists its names")
        for zone, name in found.items():
            if known_as(check_name(zone, new), {*self.labels[zone]} - {name}):
                raise BrainError(
                    f"{new!r} is already a {zone}'s name, or a forgotten one's. Choose another"
                )
        return found

    def own_skill(self, name: str) -> Skill | None:
        """The one that it has, but not the first release's eye or ear if never taught."""
        skill = self.config.skills.get(name)
        if name in ("things", "words") and skill and not (skill.eye or skill.outline or skill.ear):
            return skill if any(len(self.network.owners(area)) for area in skill.y) else None
        return skill

    def _is_new(self, name: str, skill: Skill) -> bool:
        if skill == self.config.skills.get(name):
            return False
        if not self.knows(name):
            return True
        owners = [self.network.owners(area)[:1] for area in self.config.skills[name].y]
        if not any(self.network.lessons["shared"][it].any() for it in owners):
            raise ConfigError(
                f"--config differs from the [{name}] config that this brain has learned with. "
                "Leave --config out, or teach a new brain"
            )
        # The same --config may have come to mean something else, since the presets have changed.
        log.warning("This brain keeps the [%s] senses that the first release taught it with.", name)
        return False

    def _adopt(self, skills: Mapping[str, Skill]) -> None:
        if not skills:
            return
        try:
            config = Config({**self.config.skills, **skills})
        except (GenomeError, ValueError) as error:
            raise ConfigError(f"the config clashes with this brain's: {error}") from error
        areas = [
            it for name in skills.keys() & self.config.skills for it in self.config.skills[name].y
        ]
        if areas:  # a skill that knows nothing gives way, and the others move to a new network
            owners = {number for area in areas for number in self.network.owners(area).tolist()}
            if stale := [it for it in self.forgotten if it.number in owners]:
                log.warning(
                    "Purged %s, which the new config cannot use.", _listed(self.purge(stale))
                )
            gone = (*(f"y/{area}/" for area in areas), "firing/")
            pieces = (
                {k: a for k, a in it.items() if not k.startswith(gone)}
                for it in self.network.pieces()
            )
            (network := Network(config.genome())).apply(pieces)
            self.network = network
        else:
            self.network.extend(config.genome())
        self.config = config

    def _read(self, path: Path) -> int:
        """Returns where the file's next entry goes, or 0 if it is of an earlier version."""

        def newborn(notes: Notes) -> Network:
            tables = notes.get("config", {})
            for skill in filter(None, tables.values()):
                for area, genes in skill["y"].items():
                    if "reach" not in genes and genes["capacity"] == OLD_CAPACITIES.get(area):
                        genes["capacity"] = MAX_CAPACITY
            self.config = configs.parse(tables, str(path))
            return Network(self.config.genome() if tables else store.genome_in(notes))

        self.network, notes, end = store.read(path, newborn)
        self.labels = notes.get("names", {})
        numbers = sorted(
            int(key.removeprefix("lesson/")) for key in notes if key.startswith("lesson/")
        )
        self._lessons = {number: Lesson(number, **notes[f"lesson/{number}"]) for number in numbers}
        return end


def lesson_note(lesson: Lesson) -> Notes:
    return {key: value for key, value in asdict(lesson).items() if key != "number"}


def _listed(lessons: Collection[Lesson]) -> str:
    return ", ".join(map(str, lessons))
