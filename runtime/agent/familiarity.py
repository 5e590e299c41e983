"""How poor a match has to be before a scene counts as strange. Each brain has its own answer."""

from collections.abc import Mapping

import numpy as np

from ...dn_core import Network

TRIED, AMONG = 256, 4_096  # neurons, at most
APART = 0.1  # of the area's life
YOUNG, YOUNG_MATCH = 20, 0.6  # an area of fewer neurons has too little to go on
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

    Neighbours in time are nearly the same picture, so they would promise too much.
    """
    if (neurons := network.neurons[area]) < YOUNG:
        return YOUNG_MATCH
    stride, reads = -(-neurons // AMONG), network.genome.y[area].reads
    order = np.arange(-(-neurons // stride))
    tried = order[:: -(-len(order) // TRIED)]
    matches = np.zeros((len(tried), len(order)), np.float32)
    for port, weight in reads.items():
        among = network.weights(area, port)[::stride]
        units = among / np.maximum(np.linalg.norm(among, axis=1, keepdims=True), 1e-12)
        matches += weight / sum(reads.values()) * (units[tried] @ units.T)
    matches[abs(tried[:, None] - order) <= APART * len(order)] = 0
    return float(np.quantile(matches.max(axis=1), 0.05))
