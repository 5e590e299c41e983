"""The network: X ports, Y areas and Z zones, stepped together."""

import hashlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .area import Contest, LivingArea
from .genome import Genome, Vector
from .lateral import QUIET, Firing
from .local import LocalArea
from .neurons import Neurons
from .rules import Ids
from .table import Arrays

log = logging.getLogger(__name__)

Signals = Mapping[str, ArrayLike]


class InputError(ValueError):
    """The network was handed something that it cannot take. Nothing has changed."""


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

    def __init__(self, genome: Genome, seed: int = 0) -> None:
        self.genome = Genome()
        self.age = 0  # steps in which it has learned
        self._seed = seed
        self._marked_age = 0
        self._areas: dict[str, LivingArea] = {}
        self._z: dict[str, Vector] = {}
        self._y: dict[str, Firing] = {}
        self._told_full: set[str] = set()
        self.extend(genome)

    def step(self, x: Signals, teach: Signals | None = None, *, learn: bool = False) -> Output:
        """One transition, (z, x) → y → (z, x): predict, then learn what is taught.

        With `learn`, every area that fires learns, and untaught zones are linked to the
        network's own action.
        """
        sensed = self._checked(x, self.genome.x, "X port")
        taught = self._checked(teach or {}, self.genome.z, "Z zone")
        signals = sensed | self._z
        contests = {
            name: area.compete(signals, self._y, taught)
            for name, area in self._areas.items()
            if area.ports <= sensed.keys()
        }
        fired = {name: contests[name].firing if name in contests else QUIET for name in self._areas}
        out = self._predict(contests, fired)

        lessons = self._own_action(out) | taught if learn else taught
        pupils = [
            name for name in contests if learn or taught.keys() & self._areas[name].genes.writes
        ]
        for name in pupils:
            fired[name] = self._learn(name, contests[name], out, sensed, taught, lessons)
        self.age += bool(pupils)

        written = {target for name in contests for target in self._areas[name].genes.writes}
        self._z |= {zone: out.z[zone].copy() for zone in written & out.z.keys()} | taught
        self._y = fired
        return out

    def impose(self, z: Signals) -> None:
        """Set zones for the next step to read. Nothing is learned."""
        self._z |= self._checked(z, self.genome.z, "Z zone")

    def reset(self) -> None:
        """Forget the context, and keep what was learned."""
        self._z = {name: np.zeros(zone.size, np.float32) for name, zone in self.genome.z.items()}
        self._y = dict.fromkeys(self._areas, QUIET)

    def extend(self, more: Genome) -> None:
        """Add another genome's ports, zones and areas. All that was learned stays."""
        genome = self.genome | more
        genome.check_wiring()
        self.genome = genome
        for name, zone in genome.z.items():
            self._z.setdefault(name, np.zeros(zone.size, np.float32))
        for name, genes in genome.y.items():
            if name not in self._areas:
                kind = LocalArea if genes.attends else LivingArea
                self._areas[name], self._y[name] = kind(name, genome, self._seed), QUIET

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

    def digest(self) -> str:
        """A SHA-256 of all that was learned. The context and empty areas are no part of it."""
        digest = hashlib.sha256(str(self.age).encode())
        for name, area in sorted(self._areas.items()):
            if area.neurons.count:
                for column, values in sorted(area.neurons.columns.items()):
                    digest.update(f"{name}/{column}{values.shape}".encode())
                    digest.update(values.data)
        return digest.hexdigest()

    # A patch is a flat set of arrays that moves a network of the same genome to another state.

    def whole(self) -> Arrays:
        """The patch from a newborn to this network. Use it before the next step."""
        return self._patch(self.age, Neurons.whole) | self._context()

    def whole_later(self) -> Callable[[], Arrays]:
        """A way for another thread to copy `whole` as it is now, while steps go on."""
        now = {"age": np.array(self.age, np.int64)} | self._context()
        copiers = {name: area.neurons.whole_later() for name, area in self._areas.items()}
        return lambda: (
            now
            | {
                f"y/{name}/{key}": array
                for name, copy in copiers.items()
                for key, array in copy().items()
            }
        )

    def take_changes(self) -> Arrays:
        """The patch from the last call to the present."""
        return self._patch(self.age, Neurons.take_changes) | self._context()

    def mark(self, way_back: Arrays | None = None) -> None:
        """Remember the present, or the state that an earlier `way_back` leads to."""
        self._marked_age = self.age if way_back is None else int(way_back["age"])
        for name, area in self._areas.items():
            area.neurons.mark(None if way_back is None else under(f"y/{name}/", way_back))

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

    def _patch(self, age: int, part: Callable[[Neurons], Arrays]) -> Arrays:
        patch: Arrays = {"age": np.array(age, np.int64)}
        for name, area in self._areas.items():
            patch |= {f"y/{name}/{key}": array for key, array in part(area.neurons).items()}
        return patch

    def _context(self) -> Arrays:
        context: Arrays = {f"z/{zone}": pattern for zone, pattern in self._z.items()}
        for name, firing in self._y.items():
            context |= {f"firing/{name}/{key}": array for key, array in firing._asdict().items()}
        return context

    def _predict(self, contests: Mapping[str, Contest], fired: Mapping[str, Firing]) -> Output:
        response = {name: np.zeros(zone.size, np.float32) for name, zone in self.genome.z.items()}
        expected: dict[str, list[Vector]] = {}
        for name, contest in contests.items():
            area = self._areas[name]
            for target in area.genes.writes:
                if (vote := area.vote(contest.firing, target)) is None:
                    continue
                if target in response:
                    response[target] += vote
                else:
                    expected.setdefault(target, []).append(vote)
        return Output(
            z={name: zone.compete(response[name]) for name, zone in self.genome.z.items()},
            response=response,
            x={port: np.mean(votes, axis=0) for port, votes in expected.items()},
            winners={name: _read_only(firing.neurons) for name, firing in fired.items()},
            firing={name: _read_only(firing.rates) for name, firing in fired.items()},
            match={name: contests[name].best if name in contests else 0.0 for name in fired},
        )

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
    ) -> Firing:
        area, zones = self._areas[name], self.genome.z
        writes = area.genes.writes
        mistaken = [
            zone
            for zone in writes
            if zone in taught
            and not zones[zone].agrees(out.response[zone], taught[zone])
            and (vote := area.vote(contest.firing, zone)) is not None
            and not zones[zone].agrees(vote, taught[zone])
        ]
        for port in sensed.keys() & writes:
            area.link(self._y[name], port, sensed[port])
        was_full = area.full
        firing, wanted_newborn = area.learn(
            contest, {zone: lessons[zone] for zone in writes if zone in lessons}, mistaken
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

    def _checked(self, given: Signals, known: Mapping[str, object], kind: str) -> dict[str, Vector]:
        """Float32 copies of the given vectors, or an InputError."""
        if not isinstance(given, Mapping):
            raise InputError(
                f"give a dict from {kind} names to vectors, not {type(given).__name__}"
            )
        vectors = {}
        for name, values in given.items():
            if name not in known:
                raise InputError(f"there is no {kind} {name!r}; this network has {list(known)}")
            try:
                with np.errstate(over="ignore"):
                    vector = np.asarray(values).astype(np.float32, casting="same_kind")
            except (TypeError, ValueError) as error:
                raise InputError(f"{kind} {name!r} takes a vector of real numbers") from error
            if vector.shape != (size := self.genome.size(name),):
                raise InputError(f"{kind} {name!r} takes {size} values, not shape {vector.shape}")
            if not np.isfinite(vector).all():
                raise InputError(f"{kind} {name!r} was given NaN, or a value too large for float32")
            vectors[name] = vector
        return vectors


def under(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays whose names start with `prefix`, without it."""
    return {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
