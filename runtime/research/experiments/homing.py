"""A task that needs a model of the world: going back to a charger, in the dark, after an errand.

By day the robot is led about a room, and is shown the way to the charger when its battery runs
low. It is taught actions and nothing else. At night it is led on a long new errand, sees nothing,
and feels only its own moves and its battery.
"""

from copy import deepcopy

import numpy as np
from scipy import sparse

from ....dn_core import Area, Genome, Network, Zone
from ....sim.tasks.house import DOCK, MOVES, SIDE, VIEW, House, Place, holds
from ..probing import controls, lesions, probes
from ..probing.samples import Array, Samples, firing_matrix
from ..probing.study import HISTORY, UNTRAINED, study
from ..probing.study import OURS as ACTIVATIONS
from .findings import CONTROL, OURS, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

FOLLOW = DOCK + 1  # to let itself be led
ACT = Zone(FOLLOW + 1)
DAYS, DAY_ERRAND = 700, (2, 8)  # how many, and the moves of each
NIGHTS, NIGHT_ERRAND = 60, (40, 100)
SPARE = 2  # moves that the battery has beyond the shortest way
UNLINKED = "no lateral links"


def genome(*, linked: bool) -> Genome:
    """A new view or move bears a neuron, and a new way of coming to it does not.

    So walks that meet share a neuron, whose lateral synapses learn where it can be reached from.
    """
    reads = {"view": 8.0, "moved": 2.0, **({"places": 1.0} if linked else {})}
    return Genome(
        {"view": VIEW, "moved": len(MOVES), "battery": 2},
        {"act": ACT},
        {
            "places": Area(reads, recruit_below=0.86),
            "acts": Area({"places": 1.0, "battery": 2.0}, ("act",)),
        },
    )


class Homer:
    """The network takes two steps to a move: `places` follows it, and then `acts` reads that."""

    def __init__(self, network: Network, house: House, start: Place) -> None:
        self.network, self.house, house.at = network, house, start
        self.low = False  # its battery
        network.reset()

    def move(self, way: int) -> int:
        """The neuron of `places` that then fires."""
        x = self._x(way if self.house.move(way) else None)
        out = self.network.step(x, learn=not self.house.dark, areas=["places"])
        return int(out.winners["places"][0])

    def decide(self) -> int:
        """By day the teacher decides."""
        if self.house.dark:
            return int(self.network.step(self._x(None)).z["act"].argmax())
        act = self.house.way_home() if self.low else FOLLOW
        self.network.step(self._x(None), {"act": ACT.encode(act)}, learn=True)
        return act

    def go_home(self, moves: int) -> Place | None:
        """Where it docks, if it does before its battery is flat."""
        self.low = True
        for _ in range(moves + 1):
            if (act := self.decide()) == DOCK:
                return self.house.at
            if act != FOLLOW:
                self.move(act)
        return None

    def _x(self, moved: int | None) -> dict[str, Array]:
        return {
            "view": self.house.view(),
            "moved": np.arange(len(MOVES)) == moved,
            "battery": np.arange(2) == self.low,
        }


def life(
    seed: int, plain: bool, linked: bool, days: int, nights: int, config: str | None
) -> Result:
    random = np.random.default_rng(seed)
    house, network = House(random, plain=plain), newborn(genome(linked=linked), config)
    for _ in range(days):
        robot = Homer(network, house, random.integers(SIDE, size=2))
        for way in house.errand(int(random.integers(*DAY_ERRAND))):
            robot.decide()
            robot.move(way)
        robot.go_home(house.distance)

    house.dark = True
    walked, docked = [], []
    for night in range(nights):
        robot, stayed = Homer(network, house, house.charger), True
        for way in house.errand(int(random.integers(*NIGHT_ERRAND))):
            stayed &= robot.decide() == FOLLOW
            winner = robot.move(way)
            walked.append((winner, np.arange(len(MOVES)) == way, house.at, night))
        docked.append(stayed and _same(robot.go_home(house.distance + SPARE), house.charger))
    result: Result = {"docked": float(np.mean(docked)), "neurons": network.neurons["places"]}
    if not linked:
        return result

    winners, moves, places, night_of = map(np.array, zip(*walked, strict=True))
    ones, inputs = np.ones(len(winners), np.int64), sparse.csr_array(moves, dtype=np.float32)
    firing = firing_matrix(winners, ones, ones, network.neurons["places"])
    lately_home = np.arange(len(night_of)) - np.searchsorted(night_of, night_of) < controls.HISTORY
    untrained = controls.untrained(inputs, firing)
    samples = Samples(firing, places, night_of, inputs, untrained, scored=~lately_home)
    found = study(samples, len(samples.rows) // 3)
    result["probes"] = {read: found.score(read).value for read in (ACTIVATIONS, *found.controls)}
    return result | _misled(network, house, _readings(samples), nights, random)


def _readings(samples: Samples) -> dict[int, Place]:
    """For each neuron that fired, the place that a linear probe reads when it fires alone."""
    rows, (features, used) = samples.rows, probes.prepared(samples.activations)
    watched, alone = samples.episode[rows] % 5 == 0, sparse.eye_array(len(used), format="csr")
    read = [
        probes.fit("linear", features, axis, rows[~watched], rows[watched]).predict(alone)
        for axis in samples.target.T
    ]
    fired = samples.activations[rows].indices
    return {int(n): place for n, place in zip(used, np.transpose(read), strict=True) if n in fired}


def _misled(
    network: Network,
    house: House,
    readings: dict[int, Place],
    trials: int,
    random: np.random.Generator,
) -> Result:
    """As the battery runs low, another neuron is made to fire, in a copy of the robot.

    If the robot believes what the probe then reads, it walks the way from there to the charger, and
    docks on empty floor. The control is the same forecast from another neuron, drawn at random.
    """
    outcomes = []
    for _ in range(trials):
        robot = Homer(network, house, house.charger)
        for way in house.errand(int(random.integers(*NIGHT_ERRAND))):
            robot.decide()
            robot.move(way)
        forecasts = {n: house.at + house.charger - place for n, place in readings.items()}
        able = [n for n, it in forecasts.items() if holds(it) and not _same(it, house.charger)]
        if not able:
            continue
        neuron, other = random.choice(able, 2).tolist()
        lesions.make_fire((copy := deepcopy(robot)).network, "places", neuron)
        end = copy.go_home(2 * SIDE)
        outcomes.append(
            [_same(end, it) for it in (forecasts[neuron], forecasts[other], house.charger)]
        )
    shares = np.mean(outcomes, axis=0).tolist() if outcomes else [0.0] * 3
    return dict(zip(("as forecast", "as another's", "at the charger"), shares, strict=True))


def _same(place: Place | None, other: Place) -> bool:
    return place is not None and bool((place == other).all())


def run(lab: Lab) -> Findings:
    seeds, sizes = lab.fresh_seeds(5), (300, 15) if lab.quick else (DAYS, NIGHTS)
    floors = {"patterned floor": False} | ({} if lab.quick else {"plain floor": True})
    figure, axes = panels(len(floors))
    rows = []
    for (floor, plain), one in zip(floors.items(), axes, strict=True):
        ours, unlinked = (
            lab.live(life, [(seed, plain, linked, *sizes, config) for seed in seeds])
            for linked, config in ((True, lab.config), (False, None))
        )
        means = {key: mean([it[key] for it in ours]) for key in ours[0] if key != "probes"}
        reads = {read: mean([it["probes"][read] for it in ours]) for read in ours[0]["probes"]}
        lost = mean([it["docked"] for it in unlinked])
        rows += [
            Row(f"{floor}: neurons of places", means["neurons"]),
            Row(f"{floor}: docks in the dark", means["docked"], None, lost, UNLINKED),
            *(
                Row(
                    f"{floor}: position probed, beside {it}",
                    reads[ACTIVATIONS],
                    None,
                    reads[it],
                    it,
                )
                for it in (HISTORY, UNTRAINED)
            ),
            Row(
                f"{floor}: state changed, docks where the probe points",
                means["as forecast"],
                None,
                means["as another's"],
                "where it points for another neuron",
            ),
            Row(f"{floor}: state changed, docks at the charger", means["at the charger"]),
        ]
        colours = [OURS if read == ACTIVATIONS else CONTROL for read in reads]
        one.barh(list(reads), [it.value for it in reads.values()], color=colours)
        one.set(title=floor, xlabel="coordinates right", xlim=(0, 1), ylim=(len(reads), -1))
    return Findings(rows, figure)
