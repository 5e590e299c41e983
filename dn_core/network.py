"""The network: X ports, Y areas and Z zones, stepped together."""

import hashlib
import logging
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import correction
from .area import Contest, LivingArea
from .genome import Area, Genome, GenomeError, Vector, Zone
from .habit import Habit
from .index import MIN_NEURONS, MIN_VALUES
from .inputs import InputError, Signals, checked, level
from .lateral import QUIET, Firing
from .lessons import Lessons
from .local import LocalArea
from .motivation import DULL, dares
from .neurons import Neurons
from .patches import Tracked
from .rules import Ids, Rules
from .scanning import ScanningArea
from .table import Arrays, prefixed, under

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Output:
    """What one step predicted, before it learned."""

    z: dict[str, Vector]  # by zone: 1 for its winners, else 0
    response: dict[str, Vector]  # by zone: graded, before the zone's competition
    x: dict[str, Vector]  # by written port: what it expects at the next step
    winners: dict[str, Ids]  # by area: best first, numbered in order of birth
    firing: dict[str, Vector]  # by area: how strongly each winner fires
    match: dict[str, float]  # by area: the best match, or that of the winners' blend; else 0


class Network:
    """A DN-1. The seed only picks the search index's basis, so it never changes a result.

    After `begin_lesson`, older neurons fire and vote but no longer learn. The lesson bears and
    adapts neurons of its own, so it harms no other, and can be forgotten by itself.
    """

    def __init__(
        self, genome: Genome, seed: int = 0, rules: Mapping[str, Rules] | None = None
    ) -> None:
        self.genome = Genome()
        self.rules: dict[str, Rules] = {}  # by area, for those that have their own
        self.lessons = Lessons()
        self.lesson = 0  # the one that owns what is learned now
        self._seed = seed
        self._areas: dict[str, LivingArea] = {}
        self._habits: dict[str, Habit] = {}
        self._z: dict[str, Vector] = {}
        self._y: dict[str, Firing] = {}  # as each area fired in the last step
        self._last: dict[str, Firing] = {}  # and as it did when it was last awake
        self._gains: dict[str, Vector] = {}
        self._told: set[str] = set()  # the areas that it has warned about
        self.extend(genome)
        for name, own in (rules or {}).items():
            self.give_rules(name, own)

    def step(
        self,
        x: Signals,
        teach: Signals | None = None,
        *,
        learn: bool = False,
        pain: float = 0.0,
        sweet: float = 0.0,
        areas: Collection[str] | None = None,
    ) -> Output:
        """One transition, (z, x) → y → (z, x): predict, then learn what is taught.

        With `learn`, every area that fires learns, and untaught zones are linked to the
        network's own action. `pain` and `sweet` run from 0 to 1, and reach the areas that learn.
        If `areas` are named, the others sleep.
        """
        sensed = checked(x, self.genome, "X port")
        taught = checked(teach or {}, self.genome, "Z zone")
        pain, sweet = level("pain", pain), level("sweet", sweet)
        contests, fired = self._compete(sensed, self._z, taught, areas)
        written = {target for name in contests for target in self._areas[name].genes.writes}
        written |= self._habits.keys()
        written.update(filter(None, (self._areas[name].genes.scans for name in contests)))
        out = self._predict(contests, fired, (written - taught.keys()) if learn else ())

        lessons = self._own_action(out) | taught if learn else taught
        acted = self._z | {zone: out.z[zone].copy() for zone in written & out.z.keys()} | taught
        learning = [
            name for name in contests if learn or taught.keys() & self._areas[name].genes.writes
        ]
        if not learn and (taught or not self.genome.z) and areas is None:
            self._tell_idle(contests)
        if learning or (self._habits.keys() & lessons.keys()):
            self._enter()
        chose = dict(fired)
        for name in learning:
            curious = self._areas[name].genes.curiosity
            interest = curious and curious * (self._areas[name].novelty(contests[name]) - DULL)
            ache, joy = pain + max(-interest, 0), sweet + max(interest, 0)
            fired[name] = self._learn(
                name, contests[name], out, sensed, taught, lessons, ache + joy
            )
            chose[name] = self._with_elders(name, fired[name], contests[name])
            self._credit(name, chose[name], acted | lessons, ache, joy)
        for zone in (habits := self._habits.keys() & lessons.keys()):
            self._habits[zone].learn(self._z, lessons[zone])
        self._count(bool(learning or habits))

        for name in contests:
            self._last[name] = fired[name]
            if (motive := self._areas[name].motive).traced:
                motive.trace.add(chose[name], motive.action(acted | lessons))
        self._z, self._y = acted, fired
        return out

    def suppose(self, x: Signals, z: Signals, areas: Collection[str] | None = None) -> Output:
        """What a step would predict if these zones were imposed. Nothing changes, not even Z."""
        sensed, zones = checked(x, self.genome, "X port"), checked(z, self.genome, "Z zone")
        return self._predict(*self._compete(sensed, self._z | zones, {}, areas), ())

    def correct(self, x: Signals, teach: Signals, *, edge: Signals, least: float = 0.0) -> None:
        """Where the answer to `x` is wrong, the memories that give it take the lesson instead.

        A step adds a lesson to what is known, and this replaces it. `edge` marks how far the
        scene reaches, as what was sensed a moment ago does: memories less like `x` are spared.
        So are those that match by less than `least`, however far off the edge is.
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
                self._enter()
                beyond = area.shown(far | self._z, self._y).pattern
                first = 0 if self._shares_neurons(area) else area.neurons.first
                correction.overwrite(area, contest, wrong, beyond, least, first)
                self._count(len(wrong))

    def disputes(self, x: Signals, teach: Signals, *, least: float) -> bool:
        """Whether an older lesson's neuron matches `x` by `least`, and says something else."""
        return any(len(neurons) for _, neurons, _, _ in self._disputed(x, teach, least))

    def recalls(self, x: Signals, *, least: float) -> bool:
        """Whether an older lesson's neuron that votes in Z matches `x` by `least`."""
        sensed = checked(x, self.genome, "X port")
        return any(len(older) for _, older in self._older(sensed, self.genome.z, least))

    def overrule(self, x: Signals, teach: Signals, *, least: float) -> None:
        """The neurons that dispute this lesson take it instead, until it is forgotten."""
        for area, neurons, zone, taught in self._disputed(x, teach, least):
            correction.reteach(area, neurons, {zone: taught})

    def feel(self, *, pain: float = 0.0, sweet: float = 0.0) -> None:
        """Pain or sweet between steps. It reaches the areas that have a span for it."""
        pain, sweet = level("pain", pain), level("sweet", sweet)
        if pain or sweet:
            self._enter()
            for area in self._areas.values():
                area.motive.feel(area.neurons, pain, sweet)
            self._count(1)

    def begin_lesson(self, *, shared: bool = False) -> int:
        """What it learns from now on is a new lesson, whose number this returns.

        A `shared` lesson adapts older neurons too, as the paper's DN-1 does.
        """
        self.lesson = self.lessons.begin(shared=shared)
        return self.lesson

    def forget(self, lesson: int) -> None:
        """Take out a lesson's neurons, and its corrections and rewards. The context goes too."""
        self._switch(lesson, out=True)

    def restore(self, lesson: int) -> None:
        """Put a forgotten lesson back."""
        self._switch(lesson, out=False)

    def retract(self) -> None:
        """Give up the present lesson's corrections and rewards to older lessons' neurons."""
        self._enter()
        for area in self._areas.values():
            if not self._shares_neurons(area):
                area.neurons.retract()

    def purge(self, lessons: Collection[int]) -> None:
        """Drop these forgotten lessons for good. The neurons after them get lower numbers."""
        for lesson in lessons:
            self.lessons.check(lesson, forgotten=True)
        living = self._living(lessons)
        for area in self._areas.values():
            area.purge(lessons, living)
            area.hide(self.lessons.forgotten)
        for habit in self._habits.values():
            habit.neurons.purge(lessons)
        for lesson in lessons:
            self.lessons.set(lesson, "steps", 0)
        self.reset()

    def dream(self) -> Output:
        """A step with the senses cut: each area that writes a port is shown what it expected."""
        return self.step(self._expected(self._last))

    def impose(self, z: Signals) -> None:
        """Set zones for the next step to read. Nothing is learned."""
        self._z |= checked(z, self.genome, "Z zone")

    def held(self, zone: str) -> Vector:
        """What a zone holds now: read-only."""
        return _read_only(self._z[zone])

    def prime(self, gains: Signals) -> None:
        """Until the next call, these zones' responses are multiplied by this, neuron by neuron."""
        self._gains = checked(gains, self.genome, "Z zone")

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
            name: _kind_of(genes)(name, genome, self._seed)
            for name, genes in genome.y.items()
            if name not in self._areas
        }
        self.genome = genome
        self._areas |= areas
        self._y |= dict.fromkeys(areas, QUIET)
        for name, zone in genome.z.items():
            self._z.setdefault(name, np.zeros(zone.size, np.float32))
            if zone.reads and name not in self._habits:
                self._habits[name] = Habit(name, genome)

    def give_rules(self, area: str, own: Rules) -> None:
        """Have an area match and learn by functions of your own from now on."""
        genes = self.genome.y.get(area)
        if not genes or (
            own.match is not Rules().match
            and (genes.attends or genes.scans or genes.maintenance or genes.inhibition)
        ):
            raise GenomeError(f"{area!r} is not an area that can take these rules")
        self.rules[area] = own
        self._areas[area].give_rules(own)

    @property
    def age(self) -> int:
        """The steps in which it has learned."""
        return self.lessons.age

    @property
    def neurons(self) -> dict[str, int]:
        """How many neurons each area has borne, less those that are forgotten."""
        return {name: area.neurons.count - area.hidden for name, area in self._areas.items()}

    @property
    def bytes(self) -> int:
        """The size of all that it has learned."""
        return sum(table.count * table.row_bytes for table in self._tables().values())

    def owners(self, area: str) -> NDArray[np.int32]:
        """The lesson that bore each neuron. Forgotten ones keep their rows until a purge."""
        return _read_only(self._areas[area].neurons["lesson"])

    def weights(self, area: str, source: str) -> Vector:
        """The weights of `area` from `source`, a port, zone or area that it reads.

        They are read-only, with a row for each neuron and a column for each value of the source.
        """
        if area not in self._areas or source not in self.genome.y[area].reads:
            raise InputError(f"there is no area {area!r} that reads {source!r}")
        rows = {name: it.neurons.count for name, it in self._areas.items()}
        return _read_only(self._areas[area].weights(source, rows))

    def links(self, area: str, target: str) -> Vector:
        """What each neuron predicts for something that its area writes: read-only."""
        if area not in self._areas or target not in self.genome.y[area].writes:
            raise InputError(f"there is no area {area!r} that writes {target!r}")
        return _read_only(self._areas[area].neurons[f"links/{target}"])

    def voters(self, area: str, zone: str, choice: int) -> Ids:
        """The neurons that mostly vote for one of a zone's, but for those of forgotten lessons."""
        living = self.lessons["forgotten"][self.owners(area)] == 0
        return np.flatnonzero(living & (self.links(area, zone)[:, choice] > 0.5))

    def twins(self, area: str, neuron: int, least: float) -> list[int]:
        """Up to 16 neurons that match this one's weights by `least` or more, best first."""
        its = self._areas[area]
        shown = Contest(its.neurons["weights"][neuron].copy(), self._y, QUIET, QUIET.rates)
        ranked, matches = its.rank(shown, 16, least)
        return [int(it) for it in ranked[matches >= least]]

    def synapses(self, area: str, source: str) -> Vector:
        """How much survives, from 0 to 1, of each synapse from a port or zone: one row a neuron."""
        self.weights(area, source)
        if not self.genome.y[area].maintenance or source in self.genome.y:
            raise InputError(f"area {area!r} does not maintain its synapses from {source!r}")
        return self._areas[area].factors(source)

    def digest(self) -> str:
        """A SHA-256 of all that it knows. The context and empty areas are no part of it."""
        digest = hashlib.sha256(str(self.age).encode())
        living = self._living(self.lessons.forgotten)

        def add(name: str, table: Neurons, count: int, column: str, pieces: Iterable[Any]) -> None:
            digest.update(f"{name}{column}{(count, *table[column].shape[1:])}".encode())
            for piece in pieces:
                digest.update(piece.data)

        for zone in sorted(self._habits, key="{}/".format):
            if (table := self._habits[zone].neurons)["evidence"].any():
                for column in sorted(table.replaced):
                    add(f"habit/{zone}/", table, table.count, column, [table[column]])
        for name in sorted(self._areas, key="{}/".format):
            area, count = self._areas[name], int(living[name].sum())
            for column in sorted(area.neurons.replaced if count else ()):
                pieces = area.living_pieces(column, living[name], living)
                add(f"y/{name}/", area.neurons, count, column, pieces)
        return digest.hexdigest()

    # A patch is a flat set of arrays that moves a network of the same genome to another state.

    def whole(self) -> Arrays:
        """The patch from a newborn to this network. Use it before the next step."""
        patch = self._context()
        for name, table in self._tables().items():
            patch |= prefixed(name, table.whole() if table.count else {})
        return patch

    def pieces(self) -> Iterator[Arrays]:
        """`whole` as small patches. Steps may come between them: see `take_changes`."""
        for name, table in self._tables().items():
            yield from (prefixed(name, piece) for piece in table.pieces())
        yield self._context()

    def take_changes(self) -> Arrays:
        """The patch from the last call to the present, or nothing if nothing was learned."""
        patch: Arrays = {}
        for name, table in self._tables().items():
            patch |= prefixed(name, table.take_changes())
        return patch and patch | self._context()

    def apply(self, patches: Iterable[Arrays]) -> None:
        """Take on patches, in order. Areas that they do not name are left as they are."""
        tables, context = self._tables(), Arrays()
        changed: dict[str, list[Ids]] = {name: [] for name in self._areas}
        for patch in patches:
            for name, table in tables.items():
                if f"{name}count" in patch:
                    table.apply(under(name, patch))
            for name, rows in changed.items():
                rows += [it for key, it in patch.items() if key in _weight_rows(name)]
            context = patch if any(key.startswith("firing/") for key in patch) else context
        self.lesson = self.lessons.count - 1
        for name, area in self._areas.items():
            area.hide(self.lessons.forgotten)
            if changed[name]:
                touched = np.unique(np.concatenate(changed[name]))
                area.reindex(touched[touched < area.neurons.count])
        self._take_context(context)

    def _older(
        self, sensed: Mapping[str, Vector], zones: Collection[str], least: float
    ) -> Iterator[tuple[LivingArea, Ids]]:
        self._enter()
        for area in self._areas.values():
            able = area.ports <= sensed.keys() and any(it in zones for it in area.genes.writes)
            if able and area.neurons.first and not area.genes.attends:
                alike = correction.alike(area, area.shown({**sensed, **self._z}, self._y), least)
                yield area, alike[alike < area.neurons.first]

    def _disputed(
        self, x: Signals, teach: Signals, least: float
    ) -> Iterator[tuple[LivingArea, Ids, str, Vector]]:
        sensed, taught = checked(x, self.genome, "X port"), checked(teach, self.genome, "Z zone")
        for area, older in self._older(sensed, taught, least):
            for zone in (zone for zone in area.genes.writes if zone in taught):
                lesson = taught[zone]
                if area.genes.averages:  # then what counts is the present lesson's mean
                    own = area.learners(area.shown(sensed | self._z, self._y), area.neurons.first)
                    lesson = lesson if (mean := area.vote(own.firing, zone)) is None else mean
                yield area, correction.dissenters(area, older, zone, lesson), zone, lesson

    def _take_context(self, patch: Arrays) -> None:
        self.reset()
        self.impose({zone: z for zone, z in under("z/", patch).items() if zone in self._z})
        for name, area in self._areas.items():
            if firing := under(f"firing/{name}/", patch):
                self._y[name] = Firing(**firing)
            if firing := under(f"last/{name}/", patch):
                self._last[name] = Firing(**firing)
            area.motive.trace.arrays |= under(f"trace/{name}/", patch)

    def _neurons(self) -> dict[str, Neurons]:
        areas = {f"y/{name}/": area.neurons for name, area in self._areas.items()}
        return areas | {f"habit/{zone}/": habit.neurons for zone, habit in self._habits.items()}

    def _tables(self) -> dict[str, Tracked]:
        """All that it has learned, by the prefix that it has in a patch."""
        return {"lessons/": self.lessons} | {
            name + part: table
            for name, neurons in self._neurons().items()
            for part, table in neurons.tables().items()
        }

    def _living(self, forgotten: Collection[int]) -> dict[str, NDArray[np.bool_]]:
        return {name: area.neurons.living(forgotten) for name, area in self._areas.items()}

    def _enter(self) -> None:
        """Get ready to learn. A lesson that came before a forgotten one cannot go on."""
        if self.lessons["forgotten"][self.lesson :].any():
            self.begin_lesson()
        for neurons in self._neurons().values():
            neurons.enter(self.lesson)

    def _tell_idle(self, areas: Iterable[str]) -> None:
        """An area that writes no zone learns only with `learn=True`, which is easy to miss."""
        for name in areas:
            area = self._areas[name]
            if not (area.neurons.count or self.genome.z.keys() & area.genes.writes):
                self._tell(
                    name,
                    f"Area {name!r} writes no zone, so teaching bears no neuron in it. "
                    "Call step(..., learn=True), or add a zone to its `writes`.",
                )

    def _tell(self, area: str, warning: str) -> None:
        if area not in self._told:
            self._told.add(area)
            log.warning("%s", warning)

    def _count(self, steps: int) -> None:
        if steps:
            self.lessons.set(self.lesson, "steps", self.lessons["steps"][self.lesson] + steps)

    def _switch(self, lesson: int, *, out: bool) -> None:
        self.lessons.check(lesson, forgotten=not out)
        self.lessons.set(lesson, "forgotten", out)
        forgotten = self.lessons.forgotten
        for area in self._areas.values():
            area.reindex(area.neurons.switch(lesson, forgotten, out=out))
            area.hide(forgotten)
        for habit in self._habits.values():
            habit.neurons.switch(lesson, forgotten, out=out)
        self.reset()

    def _shares_neurons(self, area: LivingArea) -> bool:
        """A full area has no neuron to give a lesson, which must then reshape older ones."""
        return bool(self.lessons["shared"][self.lesson] or area.full)

    def _with_elders(self, name: str, learners: Firing, contest: Contest) -> Firing:
        """Those that learned, and the older winners, which also chose the action."""
        area, (winners, rates) = self._areas[name], contest.firing
        if self._shares_neurons(area) or not area.neurons.first:
            return learners
        older = (winners < area.neurons.first) & (rates > 0)
        return Firing(
            np.append(learners.neurons, winners[older]), np.append(learners.rates, rates[older])
        )

    def _context(self) -> Arrays:
        groups = {"z": self._z}
        groups |= {f"firing/{name}": firing._asdict() for name, firing in self._y.items()}
        groups |= {f"last/{name}": firing._asdict() for name, firing in self._last.items()}
        groups |= {
            f"trace/{n}": a.motive.trace.arrays for n, a in self._areas.items() if a.motive.traced
        }
        return {f"{name}/{key}": a for name, group in groups.items() for key, a in group.items()}

    def _compete(
        self,
        sensed: Mapping[str, Vector],
        zones: Mapping[str, Vector],
        taught: Mapping[str, Vector],
        areas: Collection[str] | None,
    ) -> tuple[dict[str, Contest], dict[str, Firing]]:
        """The contests of the areas that are awake, and every area's firing."""
        signals = {**sensed, **zones}
        contests = {
            name: area.compete(signals, self._y, taught)
            for name, area in self._areas.items()
            if area.ports <= sensed.keys() and (areas is None or name in areas)
        }
        fired = {name: contests[name].firing if name in contests else QUIET for name in self._areas}
        return contests, fired

    def _predict(
        self, contests: Mapping[str, Contest], fired: Mapping[str, Firing], free: Collection[str]
    ) -> Output:
        """The zones that are `free` to act as they like may babble."""
        zones = self.genome.z
        response = {name: np.zeros(zone.size, np.float32) for name, zone in zones.items()}
        for name, contest in contests.items():
            if places := self._areas[name].genes.scans:
                response[places] += contest.pulls
            for target in self._areas[name].genes.writes:
                if (
                    target in zones
                    and (vote := self._areas[name].vote(contest.firing, target)) is not None
                ):
                    response[target] += vote
        for name, habit in self._habits.items():
            response[name] += habit.vote(self._z)
        for name, gains in self._gains.items():
            response[name] *= gains
        for name in free:
            if name in zones and zones[name].babble:
                response[name] = self._babble(name, response[name], contests)
        return Output(
            z={name: zone.compete(response[name]) for name, zone in zones.items()},
            response=response,
            x=self._expected(fired),
            winners={name: _read_only(firing.neurons) for name, firing in fired.items()},
            firing={name: _read_only(firing.rates) for name, firing in fired.items()},
            match={
                name: area.match(contests[name]) if name in contests else 0.0
                for name, area in self._areas.items()
            },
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
        shared, table = self._shares_neurons(area), area.neurons
        first = 0 if shared else table.first
        own, mistaken = area.learners(contest, first), []
        for zone in (zone for zone in writes if zone in taught and not area.genes.averages):
            wrong = not zones[zone].agrees(out.response[zone], taught[zone])
            if wrong and area.is_wrong(contest, zone, taught[zone]):
                area.motive.overrule(table, contest.firing, zone)
            # A lesson's neurons answer for their own mistakes, so it stands if the others go.
            if (wrong or own is not contest) and area.is_wrong(own, zone, taught[zone]):
                mistaken.append(zone)
        for port in sensed.keys() & writes:
            last = self._last.get(name, QUIET)
            its = last.neurons >= first
            area.link(Firing(last.neurons[its], last.rates[its]), port, sensed[port])
        was_full = area.full
        firing, wanted_newborn = area.learn(
            own, {zone: lessons[zone] for zone in writes if zone in lessons}, mistaken, arousal
        )
        if was_full and wanted_newborn:
            self._tell(
                name,
                f"Area {name!r} is full at {area.genes.capacity} neurons, so new lessons now "
                "reshape old memories. A genome with a larger capacity keeps them apart.",
            )
        return firing


def compile_kernels() -> None:
    """Have Numba compile, or load, every kernel now rather than in some later step."""
    areas = {
        "indexed": Area({"x": 1, "indexed": 1}, ("z",), recruit_below=2),
        "local": Area({"x": 1}, ("z",), attends="z"),
        "trimmed": Area({"x": 1}, ("z",), maintenance=True),
        "scanning": Area({"x": 1}, ("z",), scans="place"),
    }
    network = Network(Genome({"x": MIN_VALUES}, {"z": Zone(1), "place": Zone(1)}, areas))
    for _ in range(MIN_NEURONS + 1):
        network.step({"x": np.ones(MIN_VALUES)}, {"z": [1]})


def _kind_of(genes: Area) -> type[LivingArea]:
    return LocalArea if genes.attends else ScanningArea if genes.scans else LivingArea


def _weight_rows(area: str) -> tuple[str, ...]:
    """Where a patch lists the neurons that the index must look at again."""
    return tuple(f"y/{area}/{it}rows" for it in ("", "only/weights/", "only/deviation/"))


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
