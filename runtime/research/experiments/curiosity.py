"""Curiosity alone: with no reward and no teacher, does it find the rooms behind narrow doors?"""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np

from ....dn_core import Area
from ....dn_core.genome import Vector
from ....sim.tasks.maze import MOVES
from ....sim.tasks.suite import VIEW, WALL, Suite
from .findings import Findings, Row, mean, panels
from .lab import Lab, Result
from .motivation import genome
from .variants import newborn

STEPS, SPAN, BABBLE = 2_000, 1, 0.1
CURIOUS, INCURIOUS, AT_RANDOM, COUNTING = (
    "curious",
    "incurious twin",
    "random walk",
    "least tried move",
)

Explorer = Callable[[Vector], int]  # from a view to a move


def life(seed: int, who: str, steps: int, config: str | None) -> Result:
    suite = Suite(np.random.default_rng(seed))
    explorer = _explorer(who, np.random.default_rng([seed, 1]), config)
    for _ in range(steps):
        suite.act(explorer(suite.view()))
    visits = np.where(suite.tiles == WALL, -1, 0)
    visits[*np.transpose(suite.trail)] = 1
    return {
        "rooms entered, of 9": suite.rooms_entered,
        "share of the floor walked on": float(visits[visits >= 0].mean()),
        "map": visits.tolist(),
    }


def _explorer(who: str, random: np.random.Generator, config: str | None) -> Explorer:
    if who == AT_RANDOM:
        return lambda _: int(random.integers(len(MOVES)))
    if who == COUNTING:
        tries = defaultdict[bytes, Counter[int]](Counter)

        def least_tried(view: Vector) -> int:
            counts = tries[view.tobytes()]
            counts[
                move := min(random.permutation(len(MOVES)).tolist(), key=counts.__getitem__)
            ] += 1
            return int(move)

        return least_tried
    area = Area(
        {"eye": 1.0}, ("act",), pain_span=SPAN, sweet_span=SPAN, curiosity=float(who == CURIOUS)
    )
    network = newborn(genome(VIEW, len(MOVES), BABBLE, area), config)
    return lambda view: int(network.step({"eye": view}, learn=True).z["act"].argmax())


def run(lab: Lab) -> Findings:
    seeds, controls = lab.fresh_seeds(20), (INCURIOUS, AT_RANDOM, COUNTING)
    lives = {
        who: lab.live(
            life, [(seed, who, STEPS, lab.config if who == CURIOUS else None) for seed in seeds]
        )
        for who in (CURIOUS, *controls)
    }
    rows = []
    for measure in [key for key in lives[CURIOUS][0] if key != "map"]:
        scores = {who: mean([it[measure] for it in its]) for who, its in lives.items()}
        rows += [Row(measure, scores[CURIOUS], None, scores[who], who) for who in controls]
    figure, axes = panels(2, 2)
    for one, (who, (first, *_)) in zip(axes, lives.items(), strict=True):
        one.imshow(first["map"], cmap="cividis", vmin=-1, vmax=1)
        one.set(title=f"{who}: where it walked", xticks=[], yticks=[])
    return Findings(rows, figure)
