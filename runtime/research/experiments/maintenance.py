"""Synaptic maintenance: do neurons cut their objects out of the background, and do areas emerge?"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.linear_model import LogisticRegression

from ....dn_core import Area, Genome, Network, Zone
from ....dn_core.genome import Vector
from ....sensors.encoders.retina import Retina
from ....sensors.files.folders import examples
from ....sensors.files.video import FRAME_SIDE, picture
from ....sensors.senses import SourceError
from ....sim.campus.figures import OBJECTS, SIDE, Figures
from .findings import CONTROL, OURS, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

TAKES_FILE = True
SHOWINGS, TESTS = 60, 50  # of each object
SURVIVES = 0.5
RETINA = Retina(SIDE, SIDE)  # for real pictures
PATCH, CODE = 3, 32  # the side of what is glanced at, and the neurons of each concept in Z
GLANCES, NOVEL = 6_000, 0.3
INDIFFERENT, OFTEN = 0.5, 5  # see `areas`
PLAIN, LINEAR = "no maintenance", "linear classifier"


class Pictures(NamedTuple):
    cells: Vector  # (n, SIDE, SIDE, channels)
    names: np.ndarray


def pictures(
    folder: Path | None, random: np.random.Generator
) -> tuple[Pictures, Pictures, Figures]:
    """To teach, in a random order, and to test. With no folder they are drawn."""
    figures = Figures(random)

    def read(part: str, each: int) -> Pictures:
        names = np.tile(range(OBJECTS), each)
        cells = [figures.picture(it) for it in names]
        if folder:
            found = [(picture(it.path, FRAME_SIDE), it.name) for it in examples(folder / part)]
            cells = [RETINA.encode(rgb) for rgb, _ in found if rgb is not None]
            known = sorted({it.name for it in examples(folder / "teach")})
            names = np.array([[*known, name].index(name) for rgb, name in found if rgb is not None])
            if len({*names}) < 2:
                raise SourceError(f"{folder / part}: it needs two folders of pictures or more")
        order = random.permutation(len(names))
        return Pictures(np.reshape(cells, (len(names), SIDE, SIDE, -1))[order], names[order])

    return read("teach", SHOWINGS), read("test", TESTS), figures


def objects(seed: int, folder: Path | None, maintenance: bool, config: str | None) -> Result:
    """The teacher holds the name in Z, so each object gets a neuron. A test has no name."""
    taught, tested, figures = pictures(folder, np.random.default_rng(seed))
    zone, size = Zone(int(taught.names.max()) + 1), taught.cells[0].size
    area = Area({"eye": 1.0, "name": 3.0}, ("name",), recruit_below=0.5, maintenance=maintenance)
    network = newborn(Genome({"eye": size}, {"name": zone}, {"objects": area}), config)
    for row in np.arange(max(SHOWINGS * zone.size, len(taught.names))) % len(taught.names):
        network.impose(name := {"name": zone.encode(taught.names[row])})
        network.step({"eye": taught.cells[row].ravel()}, name)
    said = []
    for cells in tested.cells:
        network.reset()
        said.append(network.step({"eye": cells.ravel()}).z["name"].argmax())
    linear = LogisticRegression(max_iter=1_000).fit(taught.cells.reshape(-1, size), taught.names)
    scores = {
        "right": float(np.mean(said == tested.names)),
        LINEAR: linear.score(tested.cells.reshape(-1, size), tested.names),
    }
    return scores if folder else scores | _outlines(network, figures)


def _outlines(network: Network, figures: Figures) -> Result:
    """A neuron that trims nothing is given the best that its weights can show: the strongest
    of them, as many as its object has pixels.
    """
    weights, owners = network.weights("objects", "eye"), network.links("objects", "name").argmax(1)
    masks = np.reshape(figures.masks, (OBJECTS, -1))[owners]
    if network.genome.y["objects"].maintenance:
        kept = network.synapses("objects", "eye") > SURVIVES
    else:
        kept = (-abs(weights)).argsort(axis=1).argsort(axis=1) < masks.sum(axis=1, keepdims=True)
    shown: list[Any] = [
        [figures.picture(it) for it in owners[:5]],
        2 * weights[:5],
        2.0 * kept[:5] - 1,
    ]
    return {
        "iou": float(np.mean((kept & masks).sum(axis=1) / (kept | masks).sum(axis=1))),
        "shown": np.round(shown, 2).tolist(),
    }


def areas(seed: int, folder: Path | None, maintenance: bool, config: str | None) -> Result:
    """It glances at patches of the pictures, while Z holds what the object is and where it looks.

    Every neuron is born reading both. On new pictures, an early neuron is one that mostly still
    wins when Z is swapped for another glance's, and a late one when the patch is.
    """
    random = np.random.default_rng(seed)
    taught, tested, _ = pictures(folder, random)
    across = SIDE // PATCH
    what, where = (random.choice((-1, 1), (n, CODE)) for n in (taught.names.max() + 2, across**2))

    def glances(some: Pictures, count: int) -> tuple[Vector, Vector]:
        patches = sliding_window_view(some.cells, (PATCH, PATCH), (1, 2))[:, ::PATCH, ::PATCH]
        rows, places = random.integers((len(patches), across**2), size=(count, 2)).T
        seen = patches[rows, places // across, places % across].reshape(count, -1)
        return seen / seen.std(), np.hstack([what[some.names[rows]], where[places]])

    def winners(seen: Vector, states: Vector, *, learn: bool = False) -> np.ndarray:
        won = []
        for x, z in zip(seen, states, strict=True):
            network.impose({"state": z})
            won += [*network.step({"eye": x}, learn=learn).winners["objects"][:1]]
        return np.array(won)

    lesson = glances(taught, GLANCES)
    area = Area({"eye": 1.0, "state": 1.0}, recruit_below=NOVEL, maintenance=maintenance)
    genome = Genome({"eye": lesson[0].shape[1]}, {"state": Zone(2 * CODE)}, {"objects": area})
    network = newborn(genome, config)
    winners(*lesson, learn=True)

    seen, states = glances(tested, GLANCES // 2)
    usual = winners(seen, states)
    wins = np.bincount(usual)
    busy = wins >= OFTEN
    early, late = (
        np.bincount(usual, usual == swapped)[busy] / wins[busy]
        for swapped in (winners(seen, np.roll(states, 1, 0)), winners(np.roll(seen, 1, 0), states))
    )
    return {
        "early": float(np.mean(early > INDIFFERENT)),
        "late": float(np.mean(late > INDIFFERENT)),
        "kept": [early.tolist(), late.tolist()],
    }


def run(lab: Lab) -> Findings:
    seeds, rows = lab.fresh_seeds(5), []
    figure, (sheet, scatter) = panels(2)
    for folder in _sets(lab.file):
        named, parted = (
            [
                lab.live(life, [(seed, folder, on, lab.config if on else None) for seed in seeds])
                for on in (True, False)
            ]
            for life in (objects, areas)
        )
        measures = [
            ("named right in new pictures", "right", named),
            *([] if folder else [("overlap of the synapses with the object (IoU)", "iou", named)]),
            ("early neurons, which ignore Z", "early", parted),
            ("late neurons, which ignore X", "late", parted),
        ]
        prefix = f"{folder.name}: " if folder else ""
        for title, key, lives in measures:
            ours, plain = (mean([it[key] for it in some]) for some in lives)
            rows.append(Row(prefix + title, ours, None, plain, PLAIN))
        ours, linear = (mean([it[key] for it in named[0]]) for key in ("right", LINEAR))
        rows.append(Row(f"{prefix}named right, beside a trained peer", ours, None, linear, LINEAR))
        for some, colour in zip(parted, (OURS, CONTROL), strict=True):
            scatter.scatter(*np.hstack([it["kept"] for it in some]), 12, color=colour, alpha=0.3)
        if not folder:
            tiles = np.reshape(named[0][0]["shown"], (3, -1, SIDE, SIDE))
            framed = np.pad(tiles, ((0, 0), (0, 0), (1, 1), (1, 1)))
            sheet.imshow(np.vstack([*map(np.hstack, framed)]), cmap="gray", vmin=-1.5, vmax=1.5)
    sheet.set_yticks((SIDE + 2) * (np.arange(3) + 0.5), ["shown", "weights", "surviving"])
    sheet.set_xticks([])
    scatter.set(xlabel="wins kept when Z is swapped", ylabel="wins kept when X is swapped")
    scatter.legend(["maintenance", PLAIN], frameon=False)
    return Findings(rows, figure)


def _sets(given: Path | None) -> list[Path | None]:
    """The drawn objects, and each folder at or under the given one with a teach/ and a test/."""
    if not given:
        return [None]
    found = [it.parent for pattern in ("teach", "*/teach") for it in sorted(given.glob(pattern))]
    if not (found := [it for it in found if (it / "test").is_dir()]):
        raise SourceError(
            f"{given}: give a folder that holds teach/NAME/ and test/NAME/ of pictures"
        )
    return [None, *found]
