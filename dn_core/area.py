"""A living Y area: it matches, competes, grows and learns."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import correction, kernels, rules
from .genome import Genome, Vector
from .index import Index
from .kernels import Doubles
from .lateral import QUIET, Firing, LateralField
from .matchers import Maintained, Matcher, PlainScan, Query
from .motivation import Motive
from .neurons import Neurons
from .patches import PIECE_BYTES
from .rules import Ids, Rules
from .table import Arrays, Layout, Table

FORGOTTEN = -1e9  # added to the match of a forgotten lesson's neurons
FAINT = 0.002  # a field with a smaller share only holds a picture, and takes no part in inhibition


class Contest(NamedTuple):
    """One step's competition: what the area was shown, and who won."""

    pattern: Vector
    lateral: Mapping[str, Firing]
    firing: Firing
    matches: Vector
    window: int = 0  # the one attended to, in a local area
    first: int = 0  # neurons born before this one took no part
    pulls: Vector = QUIET.rates  # toward each window, in an area that scans

    @property
    def best(self) -> float:
        return float(self.matches[0]) if len(self.matches) else 0.0


class LivingArea:
    """The neurons of one `Area`.

    A neuron has `weights` from the ports and zones that it reads, side by side in order of
    name, and an `age`. Toward each thing that it writes it has `links`, the mean of the patterns
    that it fired with, and the `evidence` for them, its total firing at those times.
    """

    def __init__(self, name: str, genome: Genome, seed: int) -> None:
        self.genes = genes = genome.y[name]
        self.ports = {source for source in genes.reads if source in genome.x}
        self.zones, self._rules = genome.z, Rules()
        total = sum(genes.reads[source] for source in sorted(genes.reads))
        self._shares = {source: weight / total for source, weight in genes.reads.items()}
        self._fields = sorted(source for source in genes.reads if source not in genome.y)
        self._edges = np.cumsum([0, *(self._width(genome, field) for field in self._fields)])
        self._field_shares = np.array([self._shares[field] for field in self._fields])
        self._inhibiting = self._field_shares * (self._field_shares >= FAINT)
        self._lateral = {
            source: LateralField(source, genome.y[source].winners)
            for source in sorted(genes.reads.keys() & genome.y.keys())
        }
        self.motive = Motive(genes, genome.z)

        synapses = np.float32, (int(self._edges[-1]),)
        layout: Layout = {"weights": synapses, "age": (np.int64, ())}
        if genes.maintenance or genes.curiosity:
            layout["deviation"] = synapses
        for target in genes.writes:
            layout[f"links/{target}"] = np.float32, (genome.size(target),)
            layout[f"evidence/{target}"] = np.float64, ()
        for field in self._lateral.values():
            layout.update(field.layout)
        self.neurons = Neurons(layout | self.motive.layout | self._own_columns(), genes.capacity)

        self._seed, self.hidden = seed, 0  # how many neurons are of forgotten lessons
        self._handicaps = Table({"extra": (np.float64, ())}, self.neurons.most)
        self._matcher = self._new_matcher()

    @property
    def full(self) -> bool:
        return self.neurons.count >= self.genes.capacity

    def give_rules(self, own: Rules) -> None:
        self._rules = own
        self._start_matching()

    def shown(self, signals: Mapping[str, Vector], lateral: Mapping[str, Firing]) -> Contest:
        """A contest that has not been held."""
        return Contest(self._pattern(signals), lateral, QUIET, QUIET.rates)

    def compete(
        self,
        signals: Mapping[str, Vector],
        lateral: Mapping[str, Firing],
        taught: Mapping[str, Vector],
    ) -> Contest:
        """Find the winners for these ports and zones, and the firing of the step before."""
        return self._settled(self._contest(self._pattern(signals), lateral, self.genes.winners, 0))

    def learners(self, contest: Contest, first: int) -> Contest:
        """The same contest among the neurons from `first` on. With inhibition, only one learns."""
        if not (first or self.genes.inhibition):
            return contest
        winners = 1 if self.genes.inhibition else self.genes.winners
        return self._contest(contest.pattern, contest.lateral, winners, first)

    def match(self, contest: Contest) -> float:
        """The best neuron's or, with inhibition, that of the winners' blend."""
        if not self.genes.inhibition:
            return contest.best
        return float(np.sqrt(np.clip(contest.firing.rates @ contest.matches, 0, 1)))

    def rank(self, contest: Contest, count: int, floor: float) -> tuple[Ids, Vector]:
        """Up to `count` of the best neurons for what a contest showed, and their matches."""
        extra = self._extra(contest.lateral)
        return self._ranked(Query(contest.pattern, extra, count, contest.first, floor))

    def match_some(self, rows: slice, contest: Contest) -> Doubles:
        weights, extra = self.neurons["weights"][rows], self._extra(contest.lateral)
        matches = self._rules.match(weights, contest.pattern, self._edges, self._field_shares)
        return matches + extra[rows] if len(extra) else matches

    def likeness(self, contest: Contest, pattern: Vector) -> float:
        """How well a neuron that had copied this pattern would match, with the same Y."""
        match = self._rules.match(pattern[None], contest.pattern, self._edges, self._field_shares)
        return float(match[0] + 1 - self._field_shares.sum())

    def gaps(self, contest: Contest, vectors: Vector, rows: Ids) -> Vector:
        """How far each field of these rows is from the contest's, squared.  → (rows, f)"""
        task = self._edges, self._field_shares
        units = kernels.units(vectors, rows, *task)
        units -= kernels.units(contest.pattern[None], np.zeros(1, np.int64), *task)
        fields = np.split(units, self._edges[1:-1], axis=1)
        return np.transpose([np.einsum("nd,nd->n", it, it) for it in fields])

    def vote(self, firing: Firing, target: str) -> Vector | None:
        """The winners' links, averaged by their firing. None if none was ever linked."""
        say = firing.rates * (self.neurons[f"evidence/{target}"][firing.neurons] > 0)
        links = self.neurons[f"links/{target}"][firing.neurons]
        if self.genes.inhibition and target in self.zones:
            total = (votes := np.maximum(say @ links, 0)).sum()
        else:
            total, votes = say.sum(), say @ links
        return self.motive.sway(self.neurons, firing, target, votes / total if total else None)

    def is_wrong(self, contest: Contest, zone: str, taught: Vector) -> bool:
        """Whether it votes for something else. Silence is no mistake."""
        vote = self.vote(contest.firing, zone)
        return vote is not None and not self.zones[zone].agrees(vote, taught)

    def learn(
        self, contest: Contest, lessons: Mapping[str, Vector], mistaken: list[str], arousal: float
    ) -> tuple[Firing, bool]:
        """Learn one step, in which the area was wrong about the `mistaken` zones.

        Pain and sweet both raise `arousal`, and so the learning rate. Returns the neurons that
        learned, and whether a newborn was called for.
        """
        for zone in mistaken:
            correction.heed_insistence(self, contest, zone, lessons[zone])
        cut = [correction.cut_links(self, contest, zone, lessons[zone]) for zone in mistaken]
        novel = not len(contest.matches) or self._rules.recruit(contest.matches, self.genes)
        recruit = novel or not all(cut)
        if recruit and not self.full:
            firing = Firing(np.array([self.neurons.count], np.int64), np.ones(1, np.float32))
            self._bear(contest)
        else:
            active = contest.firing.rates > 0
            firing = Firing(contest.firing.neurons[active], contest.firing.rates[active])

        # A newborn is no special case: at age 1 its learning rate is 1, so it copies the input.
        table, learners = self.neurons, firing.neurons
        table.touch(learners)
        ages, weights, pattern = table["age"], table["weights"], contest.pattern
        ages[learners] += 1
        if "deviation" in table.columns:
            table["deviation"][learners] = rules.deviate(
                table["deviation"][learners],
                weights[learners],
                pattern,
                ages[learners],
                firing.rates,
            )
        eager = (1 + arousal) * firing.rates
        if self._rules.adapt is rules.adapt and self._rules.learning_rate is rules.learning_rate:
            rates = kernels.learn(weights, ages, learners, pattern, eager)
        else:
            rates = np.minimum(eager * self._rules.learning_rate(ages[learners]), 1)
            weights[learners] = self._rules.adapt(weights[learners], pattern, rates)
        self.reindex(learners)
        for source, field in self._lateral.items():
            for neuron, rate in zip(learners, rates, strict=True):
                field.adapt(table, neuron, contest.lateral[source], rate)
        for zone, pattern in lessons.items():
            self.link(firing, zone, pattern)
        return firing, recruit

    def novelty(self, contest: Contest) -> float:
        """From 0 to 1: how far the best neuron's synapses are off, beyond what is usual."""
        if not len(contest.matches):
            return 1.0
        best, table = contest.firing.neurons[0], self.neurons
        return rules.novelty(table["deviation"][best], table["weights"][best], contest.pattern)

    def link(self, firing: Firing, target: str, pattern: Vector) -> None:
        """Hebb's rule toward Z or X: count the pattern, once for each unit of firing."""
        links, evidence = self.neurons[f"links/{target}"], self.neurons[f"evidence/{target}"]
        self.neurons.touch(firing.neurons, f"links/{target}", f"evidence/{target}")
        kernels.link(links, evidence, *firing, pattern)

    def reindex(self, changed: Ids) -> None:
        """Catch up with neurons whose weights are new."""
        self._matcher.update(self.neurons["weights"], changed)

    def hide(self, forgotten: Collection[int]) -> None:
        """Keep the neurons of these lessons, and of no others, out of every contest."""
        gone = ~self.neurons.living(forgotten)
        self.hidden = int(gone.sum())
        self._handicaps.resize(len(gone) if self.hidden else 0)
        self._handicaps["extra"][:] = (FORGOTTEN * gone)[: self._handicaps.count]

    def living_pieces(
        self, column: str, living: NDArray[np.bool_], sources: Mapping[str, NDArray[np.bool_]]
    ) -> Iterator[NDArray[np.generic]]:
        """A column as a purge would leave it, a piece at a time."""
        values = self._renumbered(sources).get(column, self.neurons[column])
        step = max(PIECE_BYTES // self.neurons.row_bytes, 1)
        for start in range(0, len(values), step):
            yield values[start : start + step][living[start : start + step]]

    def purge(self, lessons: Collection[int], sources: Mapping[str, NDArray[np.bool_]]) -> None:
        """Drop these lessons' neurons. `sources` marks those that stay, in each area."""
        for name, column in self._renumbered(sources).items():
            self.neurons[name][:] = column
        before = self.neurons.count
        self.neurons.purge(lessons)
        if self.neurons.count < before:
            self._start_matching()

    def weights(self, source: str, counts: Mapping[str, int]) -> Vector:
        """The weights from one thing that the area reads, one row a neuron."""
        if source in self._lateral:
            return self._lateral[source].dense(self.neurons, counts[source])
        return self.neurons["weights"][:, self._columns(source)]

    def factors(self, source: str) -> Vector:
        """How much of each synapse from a port or zone survives, one row a neuron."""
        return rules.synaptic_factors(self.neurons["deviation"], self.neurons["age"])[
            :, self._columns(source)
        ]

    def _contest(
        self, pattern: Vector, lateral: Mapping[str, Firing], k: int, first: int
    ) -> Contest:
        extra = self._extra(lateral)
        if prior := self.genes.prior:
            favour = prior * np.log(self.neurons["age"])
            extra = extra + favour if len(extra) else favour
        ranked, scores = self._ranked(Query(pattern, extra, k + 1, first))
        matches = (scores - favour[ranked]).astype(np.float32) if prior else scores
        firing = self._fired(ranked, scores, k)
        return Contest(pattern, lateral, firing, matches[:k], first=first)

    def _fired(self, ranked: Ids, scores: Vector, k: int) -> Firing:
        """`reach` keeps lessons and scenes apart. In a new scene, one lesson's winners all vote,
        unless they inhibit each other: that would give even the farthest a say.
        """
        genes, reach = self.genes, self.genes.reach
        if reach and not genes.inhibition and len(ranked) and scores[0] < genes.recruit_below:
            lessons = self.neurons["lesson"][ranked]
            reach *= bool((lessons != lessons[0]).any())
        return Firing(ranked[:k], rules.fire(scores, k, reach))

    def _settled(self, contest: Contest) -> Contest:
        """Winners inhibit each other. Those beyond the area's `reach` take no part, and those of
        another lesson than the best one's fade toward it.
        """
        if not self.genes.inhibition or not len(winners := contest.firing.neurons):
            return contest
        rates = np.zeros(len(winners), np.float32)
        active = slice(np.count_nonzero(contest.firing.rates) if self.genes.reach else None)
        units = kernels.units(
            self.neurons["weights"], winners[active], self._edges, self._inhibiting
        )
        leaks = np.asarray(self.genes.inhibition / self.neurons["age"][winners[active]], np.float32)
        rates[active] = rules.settle(units, contest.matches[active], leaks)
        if self.genes.reach:
            lessons = self.neurons["lesson"][winners]
            rates *= np.where(lessons == lessons[0], 1, contest.firing.rates)
        return contest._replace(firing=Firing(winners, rates))

    def _ranked(self, query: Query) -> tuple[Ids, Vector]:
        """No neuron from `first` on is forgotten, unless all take part."""
        there = self.neurons.count - (query.first or self.hidden)
        if not there:
            return QUIET
        query = query._replace(count=min(query.count, there))
        return self._matcher.rank(self.neurons["weights"], query)

    def _renumbered(self, sources: Mapping[str, NDArray[np.bool_]]) -> Arrays:
        columns: Arrays = {}
        for source, field in self._lateral.items():
            columns |= field.renumber(self.neurons.columns, sources[source])
        return columns

    def _extra(self, lateral: Mapping[str, Firing]) -> Doubles:
        """The part of each neuron's match that comes from Y, or from being forgotten."""
        if self.hidden:
            self._handicaps.resize(self.neurons.count)
            extra = self._handicaps["extra"].copy() if self._lateral else self._handicaps["extra"]
        else:
            extra = np.zeros(self.neurons.count if self._lateral else 0)
        for source, field in self._lateral.items():
            field.add_match(extra, self._shares[source], self.neurons, lateral[source])
        return extra

    def _columns(self, source: str) -> slice:
        field = self._fields.index(source)
        return slice(*self._edges[field : field + 2])

    def _pattern(self, signals: Mapping[str, Vector]) -> Vector:
        return np.concatenate([QUIET.rates, *(signals[field] for field in self._fields)])

    def _width(self, genome: Genome, source: str) -> int:
        """How many weights a neuron has from a port or zone."""
        return genome.size(source)

    def _own_columns(self) -> Layout:
        return {}

    def _bear(self, contest: Contest) -> None:
        self.neurons.bear()

    def _start_matching(self) -> None:
        self._matcher = self._new_matcher()
        self.reindex(np.arange(self.neurons.count))

    def _new_matcher(self) -> Matcher:
        if self._rules.match is not rules.match:
            return PlainScan(self._rules, self._edges, self._field_shares)
        if self.genes.maintenance:
            return Maintained(self.neurons, self._edges, self._field_shares)
        return Index(self._edges, self._field_shares, self.neurons.most, self._seed)
