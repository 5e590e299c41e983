"""How poor a match has to be before a scene counts as strange. Each brain has its own answer."""

from collections.abc import Mapping

import numpy as np

from ...dn_core import Network
from ...dn_core.rules import Ids

TRIED, AMONG = 256, 4_096  # neurons, at most
APART = 0.1  # of the area's life
YOUNG, YOUNG_MATCH = 20, 0.6  # an area of fewer neurons has too little to go on
ALONE = 100  # neurons that it takes to judge one lesson by itself
REVIEW_GROWTH = 1.1


class Familiarity:
    def __init__(self, doubt: Mapping[str, float]) -> None:
        self._doubt = doubt
        self._usual: dict[str, tuple[int, float]] = {}  # by area: its neurons then, and the match

    def is_strange(self, network: Network, match: Mapping[str, float]) -> bool:
        return any(
            match[area] < share * self._usual_match(network, area)
            for area, share in self._doubt.items()
        )

    def _usual_match(self, network: Network, area: str) -> float:
        then, usual = self._usual.get(area, (0, YOUNG_MATCH))
        if not then <= (now := network.neurons[area]) <= then * REVIEW_GROWTH:
            usual = usual_match(network, area)
            self._usual[area] = now, usual
        return usual


def usual_match(network: Network, area: str) -> float:
    """The match that 95% of memories have to their best among those born at another time.

    Teaching the same place twice gives every memory a twin, which would promise too much. So the
    largest lesson is also judged by itself, and the lower figure stands.
    """
    owners, lessons = network.owners(area), network.lessons
    living = np.flatnonzero(lessons["forgotten"][owners] == 0)
    if len(living) < YOUNG:
        return YOUNG_MATCH
    groups = np.where(lessons["shared"][owners[living]], 0, owners[living])
    largest = living[groups == np.bincount(groups).argmax()]
    usual = _usual_among(network, area, living)
    return (
        min(usual, _usual_among(network, area, largest))
        if ALONE <= len(largest) < len(living)
        else usual
    )


def _usual_among(network: Network, area: str, neurons: Ids) -> float:
    """Neighbours in time are nearly the same picture, so they do not count."""
    neurons, reads = neurons[:: -(-len(neurons) // AMONG)], network.genome.y[area].reads
    order = np.arange(len(neurons))
    tried = order[:: -(-len(order) // TRIED)]
    matches = np.zeros((len(tried), len(order)), np.float32)
    for port, weight in reads.items():
        units = network.weights(area, port)[neurons]
        units /= np.maximum(np.sqrt(np.einsum("ij,ij->i", units, units)), 1e-12)[:, None]
        matches += weight / sum(reads.values()) * (units[tried] @ units.T)
    matches[abs(tried[:, None] - order) <= APART * len(order)] = 0
    return float(np.quantile(matches.max(axis=1), 0.05))
