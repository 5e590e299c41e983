"""Links from Z to Z: what usually follows what, with no Y neuron between."""

from collections.abc import Mapping

import numpy as np

from . import kernels
from .genome import Genome, Vector
from .neurons import Neurons


class Habit:
    """One row for each neuron of the zones that a zone `reads`: the mean of what came next.

    The rows are there from birth, so no lesson owns them.
    """

    def __init__(self, zone: str, genome: Genome) -> None:
        self._reads = dict(sorted(genome.z[zone].reads.items()))
        self.neurons = Neurons(
            {"links": (np.float32, (genome.size(zone),)), "evidence": (np.float64, ())},
            sum(map(genome.size, self._reads)),
        )
        self.neurons.resize(self.neurons.capacity)

    def vote(self, z: Mapping[str, Vector]) -> Vector:
        say = [weight * z[zone] / (z[zone].sum() or 1) for zone, weight in self._reads.items()]
        return np.asarray(np.concatenate(say) @ self.neurons["links"])

    def learn(self, z: Mapping[str, Vector], taught: Vector) -> None:
        before, table = np.concatenate([z[zone] for zone in self._reads]), self.neurons
        table.touch(rows := np.flatnonzero(before > 0))
        kernels.link(table["links"], table["evidence"], rows, before[rows], taught)
