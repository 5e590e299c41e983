"""Synaptic maintenance: neurons cut their objects out of the background, and areas emerge."""

from typing import Any

import numpy as np

from ....dn_core import Area, Genome, Network, Zone
from ....sim.campus.figures import OBJECTS, SIDE, Figures
from .findings import OURS, PAPER, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

SHOWINGS, TESTS = 60, 50  # of each object
SURVIVES = 0.5


def objects(seed: int, config: str | None, maintenance: bool) -> Result:
    """The teacher holds the name in Z, so each object gets a neuron. A test has no name."""
    figures, zone = Figures(np.random.default_rng(seed)), Zone(OBJECTS)
    area = Area({"eye": 1.0, "name": 3.0}, ("name",), recruit_below=0.5, maintenance=maintenance)
    network = newborn(Genome({"eye": SIDE**2}, {"name": zone}, {"objects": area}), config)
    for number in SHOWINGS * list(range(OBJECTS)):
        network.impose(name := {"name": zone.encode(number)})
        network.step({"eye": figures.picture(number)}, name)
    right = []
    for number in TESTS * list(range(OBJECTS)):
        network.reset()
        right.append(network.step({"eye": figures.picture(number)}).z["name"][number])

    weights = network.weights("objects", "eye")
    factors = (
        network.synapses("objects", "eye")
        if network.genome.y["objects"].maintenance
        else np.ones_like(weights)
    )
    masks = np.reshape(figures.masks, (OBJECTS, -1))[
        network.links("objects", "name").argmax(axis=1)
    ]
    overlap = ((factors > SURVIVES) & masks).sum(axis=1) / ((factors > SURVIVES) | masks).sum(
        axis=1
    )
    shown: list[Any] = [
        [figures.picture(n) for n in range(5)],
        2 * weights[:5],
        2 * factors[:5] - 1,
    ]
    return {
        "right": float(np.mean(right)),
        "iou": float(overlap.mean()),
        "shown": [np.round(row, 2).tolist() for row in shown],
    }


def areas(seed: int, maintenance: bool) -> Result:
    """Every neuron is born reading both X and Z. In half of life a sight recurs whatever Z holds,
    and in the other half a state recurs whatever is seen.
    """
    random = np.random.default_rng(seed)
    area = Area({"eye": 1.0, "state": 1.0}, recruit_below=0.3, maintenance=maintenance)
    network = Network(Genome({"eye": 256}, {"state": Zone(256)}, {"objects": area}))
    recurring = random.choice((-1, 1), (2, 8, 256))
    for side, which in random.integers((2, 8), size=(1_600, 2)):
        sight_and_state = random.choice((-1, 1), (2, 256))
        sight_and_state[side] = recurring[side, which]
        network.impose({"state": sight_and_state[1]})
        network.step({"eye": sight_and_state[0]}, learn=True)
    count = network.neurons["objects"]
    from_x, from_z = (
        network.synapses("objects", f).mean(axis=1) if maintenance else np.ones(count)
        for f in ("eye", "state")
    )
    return {
        "early": float(np.mean(from_z < 0.1)),
        "late": float(np.mean(from_x < 0.1)),
        "kept": [from_x.tolist(), from_z.tolist()],
    }


def run(lab: Lab) -> Findings:
    seeds = lab.seed_range(10)
    trimmed, plain = (
        lab.live(objects, [(seed, config, on) for seed in seeds])
        for config, on in ((lab.config, True), (None, False))
    )
    parted, whole = (lab.live(areas, [(seed, on) for seed in seeds]) for on in (True, False))
    measures = [
        ("named right on new backgrounds", "right", trimmed, plain),
        ("overlap of surviving synapses with the object (IoU)", "iou", trimmed, plain),
        ("neurons that lost Z: an early area", "early", parted, whole),
        ("neurons that lost X: a late area", "late", parted, whole),
    ]
    rows = [
        Row(
            title,
            mean([it[key] for it in ours]),
            None,
            mean([it[key] for it in control]),
            "no maintenance",
        )
        for title, key, ours, control in measures
    ]
    figure, (pictures, scatter) = panels(2)
    sheet = np.vstack(
        [
            np.hstack([np.pad(np.reshape(one, (SIDE, SIDE)), 1) for one in row[:5]])
            for row in np.array([[*row, *row * 4][:5] for row in trimmed[0]["shown"]])
        ]
    )
    pictures.imshow(sheet, cmap="gray", vmin=-1.5, vmax=1.5)
    pictures.set(
        xticks=[],
        yticks=(SIDE + 2) * (np.arange(3) + 0.5),
        yticklabels=["shown", "weights", "surviving"],
    )
    from_x, from_z = np.hstack([it["kept"] for it in parted])
    scatter.scatter(from_x, from_z, color=OURS, alpha=0.3, label="each neuron, grown")
    scatter.scatter([1], [1], color=PAPER, marker="x", label="all, at birth")
    scatter.set(xlabel="synapses kept from X", ylabel="synapses kept from Z")
    scatter.legend(frameon=False, loc="center")
    return Findings(rows, figure)
