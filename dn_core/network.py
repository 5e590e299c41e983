"""The network: X ports, Y areas and Z zones, stepped together."""

import hashlib
import logging
import zlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np
import psutil

from . import correction
from .area import Contest, LivingArea
from .genome import Area, Genome, GenomeError, Vector, Zone
from .habit import Habit
from .index import MIN_NEURONS, MIN_VALUES
from .inputs import InputError, Signals, checked, level
from .lateral import QUIET, Firing
from .local import LocalArea
from .motivation import DULL, dares
from .neurons import Neurons
from .rules import Ids, Rules
from .table import Arrays

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Output:
    """What one step predicted, before it learned."""

    z: dict[str, Vector]  # by zone: 1 for its winners, else 0
    response: dict[str, Vector]  # by zone: graded, before the zone's competition
    x: dict[str, Vector]  # by written port: what it expects at the next step
    winners: dict[str, Ids]  # by area: best first, numbered in order of birth
    firing: dict[str, Vector]  # by area: how strongly each winner fires
    match: dict[str, float]  # by area: the best match, or 0 if nothing fired


class Network:
    """A DN-1. The seed only picks the search index's basis, so it never changes a result."""

    def __init__(
        self, genome: Genome, seed: int = 0, rules: Mapping[str, Rules] | None = None
    ) -> None:
        self.genome = Genome()
        self.rules = dict(rules or {})  # by area, for those that have their own
        self.age = 0  # steps in which it has learned
        self._seed = seed
        self._marked_age = 0
        self._areas: dict[str, LivingArea] = {}
        self._habits: dict[str, Habit] = {}
        self._z: dict[str, Vector] = {}
        self._y: dict[str, Firing] = {}  # as each area fired in the last step
        self._last: dict[str, Firing] = {}  # and as it did when it was last awake
        self._told_full: set[str] = set()
        for name, own in self.rules.items():
            genes = genome.y.get(name)
            if not genes or (
                own.match is not Rules().match and (genes.attends or genes.maintenance)
            ):
                raise GenomeError(f"{name!r} is not an area that can take these rules")
        self.extend(genome)

    def step(
        self,
        x: Signals,
        teach: Signals | None = None,
        *,
        learn: bool = False,
        pain: float = 0.0,
        sweet: float = 0.0,
    ) -> Output:
        """One transition, (z, x) → y → (z, x): predict, then learn what is taught.

        With `learn`, every area that fires learns, and untaught zones are linked to the
        network's own action. `pain` and `sweet` run from 0 to 1, and reach the areas that learn.
        """
        sensed = checked(x, self.genome, "X port")
        taught = checked(teach or {}, self.genome, "Z zone")
        pain, sweet = level("pain", pain), level("sweet", sweet)
        signals = sensed | self._z
        contests = {
            name: area.compete(signals, self._y, taught)
            for name, area in self._areas.items()
            if area.ports <= sensed.keys()
        }
        fired = {name: contests[name].firing if name in contests else QUIET for name in self._areas}
        written = {target for name in contests for target in self._areas[name].genes.writes}
        written |= self._habits.keys()
        out = self._predict(contests, fired, (written - taught.keys()) if learn else ())

        lessons = self._own_action(out) | taught if learn else taught
        acted = self._z | {zone: out.z[zone].copy() for zone in written & out.z.keys()} | taught
        pupils = [
            name for name in contests if learn or taught.keys() & self._areas[name].genes.writes
        ]
        for name in pupils:
            curious = self._areas[name].genes.curiosity
            interest = curious and curious * (self._areas[name].novelty(contests[name]) - DULL)
            ache, joy = pain + max(-interest, 0), sweet + max(interest, 0)
            fired[name] = self._learn(
                name, contests[name], out, sensed, taught, lessons, ache + joy
            )
            self._credit(name, fired[name], acted | lessons, ache, joy)
        for zone in (habits := self._habits.keys() & lessons.keys()):
            self._habits[zone].learn(self._z, lessons[zone])
        self.age += bool(pupils or habits)

        for name in contests:
            self._last[name] = fired[name]
            if (motive := self._areas[name].motive).traced:
                motive.trace.add(fired[name], motive.action(acted | lessons))
        self._z, self._y = acted, fired
        return out

    def correct(self, x: Signals, teach: Signals, *, edge: Signals) -> None:
        """Where the answer to `x` is wrong, the memories that give it take the lesson instead.

        A step adds a lesson to what is known, and this replaces it. `edge` marks how far the
        scene reaches, as what was sensed a moment ago does: memories less like `x` are spared.
        """
        sensed, far = (checked(it, self.genome, "X port") for it in (x, edge))
        taught = checked(teach, self.genome, "Z zone")
        if far.keys() != sensed.keys():
            raise InputError(f"the edge needs the same ports as x: {list(sensed)}")
        for area in self._areas.values():
            zones = [zone for zone in area.genes.writes if zone in taught]
            if not zones or area.genes.attends or not area.ports <= sensed.keys():
                continue
            contest = area.compete(sensed | self._z, self._y, taught)
            wrong = {it: taught[it] for it in zones if area.is_wrong(contest, it, taught[it])}
            if wrong:
                correction.overwrite(area, contest, wrong, area.likeness(contest, far | self._z))
                self.age += len(wrong)

    def feel(self, *, pain: float = 0.0, sweet: float = 0.0) -> None:
        """Pain or sweet between steps. It reaches the areas that have a span for it."""
        pain, sweet = level("pain", pain), level("sweet", sweet)
        for area in self._areas.values():
            area.motive.feel(area.neurons, pain, sweet)
        self.age += bool(pain or sweet)

    def dream(self) -> Output:
        """A step with the senses cut: each area that writes a port is shown what it expected."""
        return self.step(self._expected(self._last))

    def impose(self, z: Signals) -> None:
        """Set zones for the next step to read. Nothing is learned."""
        self._z |= checked(z, self.genome, "Z zone")

    def reset(self) -> None:
        """Forget the context, and keep what was learned."""
        self._z = {name: np.zeros(zone.size, np.float32) for name, zone in self.genome.z.items()}
        self._y, self._last = dict.fromkeys(self._areas, QUIET), {}
        for area in self._areas.values():
            area.motive.reset()

    def extend(self, more: Genome) -> None:
        """Add another genome's ports, zones and areas. All that was learned stays."""
        genome = self.genome | more
        genome.check_wiring()
        areas = {
            name: (LocalArea if genes.attends else LivingArea)(
                name, genome, self._seed, self.rules.get(name)
            )
            for name, genes in genome.y.items()
            if name not in self._areas
        }
        _check_fit(self._areas | areas)
        self.genome = genome
        self._areas |= areas
        self._y |= dict.fromkeys(areas, QUIET)
        for name, zone in genome.z.items():
            self._z.setdefault(name, np.zeros(zone.size, np.float32))
            if zone.reads and name not in self._habits:
                self._habits[name] = Habit(name, genome)

    @property
    def neurons(self) -> dict[str, int]:
        """How many neurons each area has borne."""
        return {name: area.neurons.count for name, area in self._areas.items()}

    def weights(self, area: str, source: str) -> Vector:
        """An area's weights from something that it reads: read-only, one row a neuron."""
        if area not in self._areas or source not in self.genome.y[area].reads:
            raise InputError(f"there is no area {area!r} that reads {source!r}")
        return _read_only(self._areas[area].weights(source, self.neurons))

    def links(self, area: str, target: str) -> Vector:
        """What each neuron predicts for something that its area writes: read-only."""
        if area not in self._areas or target not in self.genome.y[area].writes:
            raise InputError(f"there is no area {area!r} that writes {target!r}")
        return _read_only(self._areas[area].neurons[f"links/{target}"])

    def synapses(self, area: str, source: str) -> Vector:
        """How much survives, from 0 to 1, of each synapse from a port or zone: one row a neuron."""
        self.weights(area, source)
        if not self.genome.y[area].maintenance or source in self.genome.y:
            raise InputError(f"area {area!r} does not maintain its synapses from {source!r}")
        return self._areas[area].factors(source)

    def digest(self) -> str:
        """A SHA-256 of all that was learned. The context and empty areas are no part of it."""
        digest = hashlib.sha256(str(self.age).encode())
        for name, table in sorted(self._tables().items()):
            if table.count:
                for column, values in sorted(table.columns.items()):
                    digest.update(f"{name}{column}{values.shape}".encode())
                    digest.update(values.data)
        return digest.hexdigest()

    # A patch is a flat set of arrays that moves a network of the same genome to another state.

    def whole(self) -> Arrays:
        """The patch from a newborn to this network. Use it before the next step."""
        return self._patch(self.age, Neurons.whole) | self._context()

    def whole_later(self) -> Callable[[], Arrays]:
        """A way for another thread to copy `whole` as it is now, while steps go on."""
        now = {"age": np.array(self.age, np.int64)} | self._context()
        copiers = {name: table.whole_later() for name, table in self._tables().items()}
        return lambda: (
            now
            | {name + key: array for name, copy in copiers.items() for key, array in copy().items()}
        )

    def take_changes(self) -> Arrays:
        """The patch from the last call to the present."""
        return self._patch(self.age, Neurons.take_changes) | self._context()

    def mark(self, way_back: Arrays | None = None) -> None:
        """Remember the present, or the state that an earlier `way_back` leads to."""
        self._marked_age = self.age if way_back is None else int(way_back["age"])
        for name, table in self._tables().items():
            table.mark(None if way_back is None else under(name, way_back))

    def way_back(self) -> Arrays:
        """The patch from the present to the mark, with no context."""
        return self._patch(self._marked_age, Neurons.way_back)

    def apply(self, patch: Arrays) -> None:
        """Take on a patch. Areas that it does not name are left as they are."""
        self.reset()
        self.age = int(patch["age"])
        self.impose(under("z/", patch))
        for name, area in self._areas.items():
            if rows := under(f"y/{name}/", patch):
                area.apply(rows)
            if firing := under(f"firing/{name}/", patch):
                self._y[name] = Firing(**firing)
            if firing := under(f"last/{name}/", patch):
                self._last[name] = Firing(**firing)
            area.motive.trace.arrays |= under(f"trace/{name}/", patch)
        for zone, habit in self._habits.items():
            if rows := under(f"habit/{zone}/", patch):
                habit.neurons.apply(rows)

    def _tables(self) -> dict[str, Neurons]:
        """All that it has learned, by the prefix that it has in a patch."""
        areas = {f"y/{name}/": area.neurons for name, area in self._areas.items()}
        return areas | {f"habit/{zone}/": habit.neurons for zone, habit in self._habits.items()}

    def _patch(self, age: int, part: Callable[[Neurons], Arrays]) -> Arrays:
        patch: Arrays = {"age": np.array(age, np.int64)}
        for name, table in self._tables().items():
            patch |= {name + key: array for key, array in part(table).items()}
        return patch

    def _context(self) -> Arrays:
        groups = {"z": self._z}
        groups |= {f"firing/{name}": firing._asdict() for name, firing in self._y.items()}
        groups |= {f"last/{name}": firing._asdict() for name, firing in self._last.items()}
        groups |= {
            f"trace/{n}": a.motive.trace.arrays for n, a in self._areas.items() if a.motive.traced
        }
        return {f"{name}/{key}": a for name, group in groups.items() for key, a in group.items()}

    def _predict(
        self, contests: Mapping[str, Contest], fired: Mapping[str, Firing], free: Collection[str]
    ) -> Output:
        """The zones that are `free` to act as they like may babble."""
        zones = self.genome.z
        response = {name: np.zeros(zone.size, np.float32) for name, zone in zones.items()}
        for name, contest in contests.items():
            for target in self._areas[name].genes.writes:
                if (
                    target in zones
                    and (vote := self._areas[name].vote(contest.firing, target)) is not None
                ):
                    response[target] += vote
        for name, habit in self._habits.items():
            response[name] += habit.vote(self._z)
        for name in free:
            if name in zones and zones[name].babble:
                response[name] = self._babble(name, response[name], contests)
        return Output(
            z={name: zone.compete(response[name]) for name, zone in zones.items()},
            response=response,
            x=self._expected(fired),
            winners={name: _read_only(firing.neurons) for name, firing in fired.items()},
            firing={name: _read_only(firing.rates) for name, firing in fired.items()},
            match={name: contests[name].best if name in contests else 0.0 for name in fired},
        )

    def _babble(self, name: str, response: Vector, contests: Mapping[str, Contest]) -> Vector:
        """Chance comes from its age and what it senses, so that a life can be lived again."""
        zone = self.genome.z[name]
        sensed = [zlib.crc32(contest.pattern.data) for contest in contests.values()]
        chance = np.random.default_rng([self.age, zlib.crc32(name.encode()), *sensed])
        restless = chance.random() < zone.babble
        tried = (chance.permutation(zone.size) < zone.winners).astype(np.float32)
        if not response.any():
            return tried
        values = (
            area.motive.value(area.neurons, contests[its_name].firing, name)
            for its_name, area in self._areas.items()
            if its_name in contests
        )
        value = sum((it for it in values if it is not None), 0 * tried)
        return tried if restless and dares(tried, zone.compete(response), value) else response

    def _expected(self, fired: Mapping[str, Firing]) -> dict[str, Vector]:
        votes: dict[str, list[Vector]] = {}
        for name, firing in fired.items():
            for port in self.genome.x.keys() & self._areas[name].genes.writes:
                if (vote := self._areas[name].vote(firing, port)) is not None:
                    votes.setdefault(port, []).append(vote)
        return {port: np.mean(its, axis=0) for port, its in votes.items()}

    def _credit(
        self, name: str, firing: Firing, acted: Mapping[str, Vector], pain: float, sweet: float
    ) -> None:
        """With no span, the transmitters reach the neurons of this step and of the one before."""
        motive, table = self._areas[name].motive, self._areas[name].neurons
        if motive.traced:
            motive.feel(table, pain, sweet)
            motive.fade(table, firing, motive.action(acted))
        elif pain or sweet:
            motive.fade(table, firing, motive.action(acted))
            for who, z in ((self._last.get(name, QUIET), self._z), (firing, acted)):
                motive.credit(table, who, motive.action(z, silence_is_first=True), sweet - pain)

    def _own_action(self, out: Output) -> dict[str, Vector]:
        return {
            name: zone.encode(value) if zone.span else out.z[name]
            for name, zone in self.genome.z.items()
            if (value := zone.decode(out.response[name])) is not None
        }

    def _learn(
        self,
        name: str,
        contest: Contest,
        out: Output,
        sensed: Mapping[str, Vector],
        taught: Mapping[str, Vector],
        lessons: Mapping[str, Vector],
        arousal: float,
    ) -> Firing:
        area, zones = self._areas[name], self.genome.z
        writes = area.genes.writes
        mistaken = [
            zone
            for zone in writes
            if zone in taught
            and not zones[zone].agrees(out.response[zone], taught[zone])
            and area.is_wrong(contest, zone, taught[zone])
        ]
        for port in sensed.keys() & writes:
            area.link(self._last.get(name, QUIET), port, sensed[port])
        was_full = area.full
        firing, wanted_newborn = area.learn(
            contest, {zone: lessons[zone] for zone in writes if zone in lessons}, mistaken, arousal
        )
        if was_full and wanted_newborn and name not in self._told_full:
            self._told_full.add(name)
            log.warning(
                "Area %r is full at %d neurons, so new lessons now reshape old memories. "
                "A genome with a larger capacity keeps them apart.",
                name,
                area.genes.capacity,
            )
        return firing


def compile_kernels() -> None:
    """Have Numba compile, or load, every kernel now rather than in some later step."""
    areas = {
        "indexed": Area({"x": 1, "indexed": 1}, ("z",), recruit_below=2),
        "local": Area({"x": 1}, ("z",), attends="z"),
        "trimmed": Area({"x": 1}, ("z",), maintenance=True),
    }
    network = Network(Genome({"x": MIN_VALUES}, {"z": Zone(1)}, areas))
    for _ in range(MIN_NEURONS + 1):
        network.step({"x": np.ones(MIN_VALUES)}, {"z": [1]})


def _check_fit(areas: Mapping[str, LivingArea]) -> None:
    needed, there = sum(area.full_bytes for area in areas.values()), psutil.virtual_memory().total
    if needed > there:
        largest = max(areas, key=lambda name: areas[name].full_bytes)
        raise GenomeError(
            f"at capacity this network would take {needed / 1e9:,.1f} GB, and this machine has "
            f"{there / 1e9:.1f} GB of memory. Lower the capacity of area {largest!r}"
        )


def under(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays whose names start with `prefix`, without it."""
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
