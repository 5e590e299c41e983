"""The routes that the instructor teaches on.

Following a path is learned in a minute. Turns are rare and brief, and a side turning is the
easiest thing on a campus to miss, so lessons wind through as many as they can.
"""

from collections import Counter
from itertools import islice

import numpy as np

from ...sensors.maps.route import Route, along
from .campus import Campus

LENGTH_M = (138, 158)  # ten such routes take under 20 minutes
OFFERS = 400
SIDE_TURNING = 2.0  # what one is worth, beside a turn that the path forces
REPEAT = 0.4  # what a turn is worth, each time that it is taken again

Manoeuvre = tuple[int, int, bool]  # the nodes before and after, and whether it could go straight on


def syllabus(campus: Campus, count: int) -> list[Route]:
    """From many random walks, each time the one that adds most to those before it."""
    random = np.random.default_rng([campus.seed, 5])
    walks = (_walk(campus, random) for _ in range(OFFERS))
    offers = [_offer(campus, nodes) for nodes in walks if nodes]
    offers = offers or [(route, []) for route in islice(campus.routes(), count)]
    taken: Counter[Manoeuvre] = Counter()

    def worth(offer: tuple[Route, list[Manoeuvre]]) -> float:
        return sum((SIDE_TURNING if turn[2] else 1) * REPEAT ** taken[turn] for turn in offer[1])

    chosen = []
    for _ in range(count):
        route, turns = max(offers, key=worth)
        chosen.append(route)
        taken.update(turns)
    return chosen


def _walk(campus: Campus, random: np.random.Generator) -> list[int]:
    """A wander that never turns back, cut at the last place where a route may end."""
    if not campus.ends:
        return []
    nodes = [campus.ends[random.integers(len(campus.ends))]]
    while len(nodes) < LENGTH_M[1]:  # nodes are about a metre apart
        ways = [node for node in campus.paths[nodes[-1]] if node not in nodes[-2:]]
        if not ways:  # a dead end
            break
        nodes.append(ways[random.integers(len(ways))] if len(ways) > 1 else ways[0])
    ends = set(campus.ends)
    while nodes[-1] not in ends:
        nodes.pop()
    return nodes if len(nodes) >= LENGTH_M[0] else []


def _offer(campus: Campus, nodes: list[int]) -> tuple[Route, list[Manoeuvre]]:
    route = along(campus.paths, nodes)
    turns = []
    for turn in route.turns:
        place = int(np.searchsorted(route.marks_m, turn.at_m))
        straight_on = 2 * route.point(turn.at_m) - route.point(turn.at_m - 4)
        turns.append(
            (nodes[place - 1], nodes[place + 1], campus.distance_to_path_m(straight_on) < 2)
        )
    return route, turns
