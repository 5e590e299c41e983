"""Does it use what the probe found? Harm those neurons in a copy, and watch what it then does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from ....dn_core import Network
from ....dn_core.lateral import Firing
from ..experiments.findings import Estimate, Row, mean
from .samples import Array, Samples

SHARE = 0.05  # of the neurons that fire
FEWEST = 8  # or there may be only one in an area, with none to swap with
DRAWS = 3


class Outcome(NamedTuple):
    neurons: int
    silenced: float
    swapped: float
    at_random: Estimate
    as_busy: Estimate  # drawn in proportion to their firing, since a probe favours busy neurons


def intervene(
    network: Network,
    starts: Mapping[str, int],
    samples: Samples,
    reliance: Array,
    behave: Callable[[Network], float],
) -> Outcome:
    """`behave` measures a network. `starts` gives the first column of each area's activations."""
    busy = np.asarray(samples.activations.sum(axis=0), np.float64)
    firing = int(np.count_nonzero(busy))
    count = min(max(round(SHARE * firing), FEWEST), firing)
    relied_on, random = np.argsort(-reliance)[:count], np.random.default_rng(0)

    def harmed(columns: Array, *, swap: bool = False) -> float:
        copy = deepcopy(network)
        for area, neurons in _by_area(starts, columns):
            _rewire(copy, area, neurons, np.roll(neurons, 1) if swap else None)
        return behave(copy)

    def drawn(odds: Array) -> Estimate:
        draws = (
            random.choice(len(odds), count, replace=False, p=odds / odds.sum())
            for _ in range(DRAWS)
        )
        return mean([harmed(columns) for columns in draws])

    return Outcome(
        count, harmed(relied_on), harmed(relied_on, swap=True), drawn(busy > 0), drawn(busy)
    )


def make_fire(network: Network, area: str, neuron: int) -> None:
    """As if that neuron alone had fired in the area's last step. The rest of the context stays."""
    context = {
        name: it for name, it in network.whole().items() if name.startswith(("z/", "firing/"))
    }
    own = Firing(np.array([neuron], np.int64), np.ones(1, np.float32))._asdict()
    network.apply([context | {f"firing/{area}/{name}": it for name, it in own.items()}])


def rows(title: str, *outcomes: Sequence[Any]) -> Iterator[Row]:
    """For an experiment, from one `Outcome` for each seed, as JSON has them."""
    _, silenced, swapped, at_random, as_busy = zip(*outcomes, strict=True)
    plain, busy = (mean([value for value, _ in draws]) for draws in (at_random, as_busy))
    yield Row(
        f"{title}, the probe's neurons silenced", mean(silenced), None, plain, "as many at random"
    )
    yield Row(f"{title}, the same", mean(silenced), None, busy, "as many, as busy")
    yield Row(f"{title}, the probe's neurons swapped", mean(swapped))


def _by_area(starts: Mapping[str, int], columns: Array) -> Iterator[tuple[str, Array]]:
    owners = np.searchsorted(list(starts.values()), columns, "right") - 1
    for number, (area, start) in enumerate(starts.items()):
        yield area, columns[owners == number] - start


def _rewire(network: Network, area: str, neurons: Array, donors: Array | None) -> None:
    """Each takes its donor's incoming synapses, and so fires in its stead, or else loses all."""
    whole, prefix = network.whole(), f"y/{area}/"
    patch = {f"{prefix}count": whole[f"{prefix}count"]}
    for name, column in whole.items():
        if name.startswith(prefix) and name not in patch and "/replaced/" not in name:
            incoming = name.removeprefix(prefix).startswith(
                ("weights", "lateral", "window", "deviation")
            )
            patch[name] = column[donors if incoming and donors is not None else neurons]
            if donors is None and name.endswith("weights"):
                patch[name][:] = 0
    network.apply([patch])
