"""Ways for a short correction to overrule a long habit, where one newborn would be outvoted."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from .genome import Vector
from .rules import Ids

if TYPE_CHECKING:
    from .area import Contest, LivingArea

PERFECT = 1 - 1e-6  # a match that no newborn could beat
INSISTENT, SAME_SCENE = 15, 0.03  # newborns in a row, and how far their matches may fall short
AS_NEAR = 2  # times the best neuron's mismatch, within which a neuron would win on another day
MOST_RETAUGHT = 1_000  # in one step


def cut_links(area: "LivingArea", contest: "Contest", zone: str, taught: Vector) -> bool:
    """After a mistake, unlink the winners that a newborn could not overrule.

    A newborn is the gentler cure, since it forgets nothing. It fails against a perfect
    match, which wins the tie, and against elders that have just beaten one born for this
    very scene and lesson. A full area has no newborn to try. Returns whether any were cut.
    """
    winners, links = contest.firing.neurons, area.neurons[f"links/{zone}"]
    evidence = area.neurons[f"evidence/{zone}"]

    def wrong(among: Ids) -> Iterator[int]:
        return (n for n in among if evidence[n] and not area.zones[zone].agrees(links[n], taught))

    out_of_reach = min(PERFECT, _failed_newborn(area, contest, zone, taught))
    culprits = list(wrong(winners[contest.matches >= out_of_reach]))
    if area.full and not culprits:
        culprits = list(islice(wrong(winners), 1))
    area.neurons.touch(np.array(culprits, np.int64), f"evidence/{zone}")
    evidence[culprits] = 0
    return bool(culprits)


def heed_insistence(area: "LivingArea", contest: "Contest", zone: str, taught: Vector) -> None:
    """In a noisy scene every frame bears a neuron, so a long habit outnumbers any correction.

    Once the youngest all hold this scene and lesson, the neurons that match as well as they
    do take the lesson too. Not in an area of windows, where small things are all much alike.
    """
    latest = slice(-INSISTENT, None)
    if (
        area.genes.attends
        or area.genes.scans
        or not area.genes.yields
        or area.neurons.count - contest.first < INSISTENT
        or not all(
            area.zones[zone].agrees(links, taught)
            for links in area.neurons[f"links/{zone}"][latest]
        )
    ):
        return
    theirs = area.match_some(latest, contest)
    # An elder has averaged its noise away, so a newborn matches only as its square.
    floor, due = theirs.min(), max(theirs.max(), contest.best**2)
    if due - SAME_SCENE < floor < area.genes.recruit_below:
        reteach(area, alike(area, contest, floor), {zone: taught})


def overwrite(
    area: "LivingArea",
    contest: "Contest",
    lessons: Mapping[str, Vector],
    edge: Vector,
    least: float,
    first: int,
) -> None:
    """The winners and their near equals take the lessons, if they match as well as the `edge`.

    That spares a young area, whose winners in a new scene are memories of other places. Those may
    look the same in most of what it reads, so an older lesson's memory is spared too if it is far
    off in any one field. The present lesson's neurons begin at `first`.
    """
    near = min(float(contest.matches[-1]), 1 - AS_NEAR * (1 - contest.best))
    neurons = alike(area, contest, max(near, area.likeness(contest, edge), least))
    limits = AS_NEAR * area.gaps(contest, edge[None], np.zeros(1, np.int64)) + 1 - PERFECT
    elsewhere = (area.gaps(contest, area.neurons["weights"], neurons) > limits).any(axis=1)
    reteach(area, neurons[~(elsewhere & (neurons < first))], lessons)


def dissenters(area: "LivingArea", neurons: Ids, zone: str, taught: Vector) -> Ids:
    """Those of these neurons that vote for something else."""
    links, agrees = area.neurons[f"links/{zone}"], area.zones[zone].agrees
    return np.array([n for n in neurons.tolist() if not agrees(links[n], taught)], np.int64)


def reteach(area: "LivingArea", neurons: Ids, lessons: Mapping[str, Vector]) -> None:
    for zone, taught in lessons.items():
        area.neurons.touch(neurons, f"links/{zone}")
        area.neurons[f"links/{zone}"][neurons] = taught


def alike(area: "LivingArea", contest: "Contest", floor: float) -> Ids:
    ranked, matches = area.rank(contest, MOST_RETAUGHT, floor - 1e-6)
    return ranked[matches >= floor]


def _failed_newborn(area: "LivingArea", contest: "Contest", zone: str, taught: Vector) -> float:
    """The youngest neuron's match, if it already holds this scene and lesson.

    In a local area the youngest may see another window, and so says nothing of this one.
    """
    enough = area.genes.recruit_below
    if (
        area.genes.attends
        or contest.best < enough
        or not area.zones[zone].agrees(area.neurons[f"links/{zone}"][-1], taught)
    ):
        return np.inf
    match = area.match_some(slice(-1, None), contest)[0]
    return float(match) if match >= enough else np.inf
