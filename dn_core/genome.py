"""The genome: all that is fixed about a network before it has learned anything."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Part = TypeVar("Part")

MAX_SIZE = 1_000_000
MAX_CAPACITY = 100_000_000
MAX_WINNERS = 1_000


class GenomeError(ValueError):
    """The genome describes a network that cannot exist."""


@dataclass(frozen=True)
class Zone:
    """One concept in the Z area: a choice or, with a `span`, a continuous action.

    A continuous zone is a population code. Its neurons prefer values spread evenly over the
    span, and a prediction within `tolerance` of the lesson counts as right.

    A zone that `reads` zones also learns what follows them, with that weight in its response.
    While the network learns from its own actions, it tries a random one for a share `babble` of
    its steps, unless that is known to hurt and its own is not. Pain and sweet leave it alone
    unless it is `reinforced`.
    """

    size: int
    winners: int = 1
    span: tuple[float, float] | None = None
    tolerance: float = 0.1
    reads: Mapping[str, float] = field(default_factory=dict)
    babble: float = 0.0
    reinforced: bool = True

    def __post_init__(self) -> None:
        _check_count("size", self.size, MAX_SIZE)
        _check_count("winners", self.winners, self.size)
        if not 0 <= self.tolerance < math.inf:
            raise GenomeError(f"tolerance must be 0 or more, not {self.tolerance}")
        if not 0 <= self.babble <= 1 or not all(
            0 < weight < math.inf for weight in self.reads.values()
        ):
            raise GenomeError("babble runs from 0 to 1, and each zone read has a weight above 0")
        object.__setattr__(self, "reads", dict(self.reads))
        if self.span is not None:
            low, high = self.span
            if self.size < 2 or not -math.inf < low < high < math.inf:
                raise GenomeError("a span runs from low to high, over a size of 2 or more")
            object.__setattr__(self, "span", (float(low), float(high)))

    def encode(self, value: float) -> Vector:
        """The pattern for a choice's number, or for a continuous value, clipped to the span."""
        neurons = np.arange(self.size)
        if self.span is None:
            if value not in range(self.size):
                raise ValueError(f"a choice is a number from 0 to {self.size - 1}, not {value}")
            return np.asarray(neurons == value, np.float32)
        place = np.interp(value, self.span, (0, self.size - 1))
        return np.asarray(np.maximum(0, 1 - abs(neurons - place)), np.float32)

    def decode(self, response: Vector) -> float | None:
        """The choice or value that a response stands for, or None if the zone is silent."""
        total = float(response.sum())
        if total <= 0:
            return None
        if self.span is None:
            return int(response.argmax())
        low, high = self.span
        place = float(response @ np.arange(self.size)) / total
        return low + (high - low) * place / (self.size - 1)

    def compete(self, response: Vector) -> Vector:
        """1 for the strongest neurons, else 0. A neuron with no response never wins."""
        pattern = np.zeros(self.size, np.float32)
        for winner in self._winners(response):
            pattern[winner] = 1
        return pattern

    def agrees(self, response: Vector, taught: Vector) -> bool:
        """Whether a response is the answer that was taught."""
        if self.span is None:
            return self._winners(response) == self._winners(taught)
        ours, theirs = self.decode(response), self.decode(taught)
        if ours is None or theirs is None:
            return ours is theirs
        return abs(ours - theirs) <= self.tolerance

    def _winners(self, response: Vector) -> set[int]:
        strongest = (-response).argsort(kind="stable")[: self.winners]
        return {neuron for neuron in strongest.tolist() if response[neuron] > 0}


@dataclass(frozen=True)
class Area:
    """A Y area: neurons that compete to match what it `reads`, and predict what it `writes`.

    One that `attends` with a zone of places is an area of local neurons: see `local.py`.
    With `maintenance`, its neurons trim the synapses that are unreliable. Pain and sweet reach
    back over their `span`s, in steps, and `curiosity` makes novelty sweet: see `motivation.py`.
    A `prior` favours what is common: in the competition a neuron gains prior · ln(its age).
    With `inhibition`, winners that are alike share their firing: see `rules.settle`.
    With a `reach`, a close match silences far ones: see `rules.fire`.
    One that `scans` a zone of places uses each memory at all of them: see `scanning.py`.
    One that `averages` counts a lesson that it got wrong like any other, and corrects nothing.
    One that `yields` gives a whole scene to a lesson that insists: see `correction.py`.
    """

    reads: Mapping[str, float]
    writes: tuple[str, ...] = ()
    capacity: int = 20_000
    winners: int = 1
    recruit_below: float = 0.9998
    attends: str | None = None
    maintenance: bool = False
    pain_span: int = 0
    sweet_span: int = 0
    curiosity: float = 0.0
    prior: float = 0.0
    inhibition: float = 0.0
    reach: float = 0.0
    scans: str | None = None
    averages: bool = False
    yields: bool = True

    def __post_init__(self) -> None:
        if not self.reads or not all(0 < weight < math.inf for weight in self.reads.values()):
            raise GenomeError("an area reads at least one name, each with a weight above 0")
        if isinstance(self.writes, str) or len(set(self.writes)) < len(self.writes):
            raise GenomeError(f"writes must be a tuple of different names, not {self.writes!r}")
        if not math.isfinite(self.recruit_below):
            raise GenomeError(f"recruit_below must be a number, not {self.recruit_below}")
        if min(self.pain_span, self.sweet_span) < 0 or not (
            0 <= self.curiosity <= 1 and 0 <= self.prior <= 1
        ):
            raise GenomeError("a span is 0 steps or more, and curiosity and prior run from 0 to 1")
        if sum(map(bool, (self.attends, self.scans, self.maintenance or self.prior))) > 1:
            raise GenomeError("an area that attends or scans can have no maintenance and no prior")
        if not (0 <= self.inhibition < math.inf and (self.reach == 0 or self.reach > 1)):
            raise GenomeError("inhibition is 0 or more, and reach is 0 or above 1")
        if self.inhibition and (self.attends or self.maintenance or self.prior):
            raise GenomeError("inhibition does not go with local neurons, maintenance or a prior")
        _check_count("capacity", self.capacity, MAX_CAPACITY)
        _check_count("winners", self.winners, MAX_WINNERS)
        object.__setattr__(self, "reads", dict(self.reads))
        object.__setattr__(self, "writes", tuple(self.writes))


@dataclass(frozen=True)
class Genome:
    """X ports with their sizes, Z zones and Y areas, all in one name space."""

    x: Mapping[str, int] = field(default_factory=dict)
    z: Mapping[str, Zone] = field(default_factory=dict)
    y: Mapping[str, Area] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for layer in "xzy":
            object.__setattr__(self, layer, dict(getattr(self, layer)))
        names = [*self.x, *self.z, *self.y]
        for name in names:
            if not isinstance(name, str) or not name or "/" in name:
                raise GenomeError(f"a name is text with no '/' in it, not {name!r}")
            if names.count(name) > 1:
                raise GenomeError(f"{name!r} names two things; give each its own name")
        for port, size in self.x.items():
            _check_count(f"the size of {port!r}", size, MAX_SIZE)

    def check_wiring(self) -> None:
        """Check that all that the areas read and write exists.

        A genome meant for `Network.extend` may lean on the names of the network that it joins,
        so this waits until a network is built.
        """
        for name, zone in self.z.items():
            if unknown := zone.reads.keys() - self.z.keys():
                raise GenomeError(f"zone {name!r} reads {unknown.pop()!r}: no zone")
        for name, area in self.y.items():
            for source in area.reads:
                if source not in {*self.x, *self.z, *self.y}:
                    raise GenomeError(f"area {name!r} reads {source!r}: no port, zone or area")
            for target in area.writes:
                if target not in {*self.x, *self.z}:
                    raise GenomeError(f"area {name!r} writes {target!r}: no port or zone")
            if area.inhibition and area.reads.keys() & self.y.keys():
                raise GenomeError(f"area {name!r} has inhibition, so it can read no area")
            if area.attends is not None:
                self._check_local(name, area, area.attends)
            if area.scans is not None:
                self._check_scanning(name, area, area.scans)

    def _check_scanning(self, name: str, area: Area, zone: str) -> None:
        if zone not in self.z or zone in area.writes or not self.z.keys() >= {*area.writes}:
            raise GenomeError(f"area {name!r} must scan a zone, and write only other zones")
        port, *more = area.reads
        if more or port not in self.x or self.x[port] % self.z[zone].size:
            raise GenomeError(f"area {name!r} must read one port, with a window for each {zone!r}")

    def _check_local(self, name: str, area: Area, zone: str) -> None:
        ports = [self.x[source] for source in area.reads if source in self.x]
        if zone not in self.z or zone not in area.writes or area.reads.keys() & self.y.keys():
            raise GenomeError(
                f"area {name!r} must write the zone that it attends with, and read no area"
            )
        if len(ports) != 1 or ports[0] % self.z[zone].size:
            raise GenomeError(f"area {name!r} must read one port, with a window for each {zone!r}")

    def size(self, name: str) -> int:
        """How many values a port or zone has."""
        return self.x[name] if name in self.x else self.z[name].size

    def __or__(self, more: "Genome") -> "Genome":
        """Both genomes as one. A name in both must mean the same in each."""
        return Genome(_join(self.x, more.x), _join(self.z, more.z), _join(self.y, more.y))


def _join(ours: Mapping[str, Part], more: Mapping[str, Part]) -> dict[str, Part]:
    for name in ours.keys() & more.keys():
        if ours[name] != more[name]:
            raise GenomeError(f"{name!r} is already {ours[name]} and cannot become {more[name]}")
    return {**ours, **more}


def _check_count(what: str, value: object, most: int) -> None:
    if not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise GenomeError(f"{what} must be a whole number from 1 to {most:,}, not {value!r}")
