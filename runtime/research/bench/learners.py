"""Four learners, each taught the first 70% of a tub and tested on the rest.

Decoding the pictures is left out of every time. The two simple peers get Toddle's senses and its
smoothing. Only the convolutional network depends on chance, so it alone has several seeds.

The tub preset's senses and constants were chosen on `warehouse` and `carpet`, their test parts
included. That favours Toddle and the two simple peers over the convolutional network.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import SGDRegressor
from sklearn.neighbors import KNeighborsRegressor

from ....dn_core.network import compile_kernels
from ....effectors.drive import Drive
from ....effectors.guidance import Guidance
from ....sensors.files.tub import Tub
from ....sensors.senses import Senses
from ...agent import Agent
from ...brain import Brain
from ...pilot import Pilot
from ..experiments.findings import Row, mean
from . import convnet
from .bench import Bench
from .convnet import Floats
from .driving import tub_fields, tub_skill

Pictures = NDArray[np.uint8]
Taught = tuple[Callable[[Pictures], Floats], int]  # how it steers, and the bytes that it keeps

TAUGHT_SHARE, NEIGHBOURS, SEEDS = 0.7, 32, 3


def run(bench: Bench) -> Iterator[Row]:
    compile_kernels()
    seeds, epochs = (2, 1) if bench.quick else (SEEDS, convnet.EPOCHS)
    learners: list[tuple[str, Callable[[Pictures, Floats], Taught]]] = [
        ("Toddle", _toddle),
        *(("convolutional", partial(_convolutional, epochs, seed)) for seed in range(seeds)),
        ("nearest neighbours", _neighbours),
        ("online linear", _linear),
    ]
    for path in bench.tubs:
        usable = Tub(path).usable()
        pictures = np.array([picture for picture, _ in usable])
        drives = np.array([(it.steering, it.throttle) for _, it in usable], np.float32)
        cut, runs = round(TAUGHT_SHARE * len(drives)), dict[str, list[dict[str, float]]]()
        for name, learn in bench.progress(path.name, learners, len(learners)):
            start = time.process_time()
            steer, kept = learn(pictures[:cut], drives[:cut])
            seconds = time.process_time() - start
            error = np.sqrt(np.mean((steer(pictures[cut:]) - drives[cut:, 0]) ** 2))
            runs.setdefault(name, []).append(
                {"steering RMSE": error, "CPU seconds to learn": seconds, "MB learned": kept / 1e6}
            )
        [ours] = runs.pop("Toddle")
        for measure, value in ours.items():
            for peer, its in runs.items():
                theirs = mean([it[measure] for it in its])
                yield Row(f"{path.name}: {measure}", mean([value]), None, theirs, peer)
        best = mean([min(it["steering RMSE"] for it in runs["convolutional"])])
        yield Row(
            f"{path.name}: steering RMSE",
            mean([ours["steering RMSE"]]),
            None,
            best,
            "convolutional, its best seed",
        )


def _toddle(pictures: Pictures, drives: Floats) -> Taught:
    (brain := Brain()).equip(["tub"])
    agent = Agent(brain, ["tub"])
    for picture, drive in zip(pictures, map(Drive._make, drives.tolist()), strict=True):
        agent.tick(Senses(picture), Guidance(teach=drive._asdict(), drive=drive))

    def steer(later: Pictures) -> Floats:
        return np.array([drive.steering for drive in map(Pilot(brain).run, later)])

    return steer, sum(array.nbytes for array in brain.network.whole().values())


def _convolutional(epochs: int, seed: int, pictures: Pictures, drives: Floats) -> Taught:
    """In mixed precision, which halves its time on a CPU that has bfloat16."""

    def no_cues(some: Pictures) -> Floats:
        return np.zeros((len(some), 0), np.float32)

    with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
        net = convnet.trained(pictures, no_cues(pictures), drives, epochs, seed)
    return lambda later: net.predict(later, no_cues(later))[:, 0], sum(
        it.nbytes for it in net.parameters()
    )


def _neighbours(pictures: Pictures, drives: Floats) -> Taught:
    model = KNeighborsRegressor(min(NEIGHBOURS, len(drives)), metric="cosine")
    model.fit(views := _views(pictures), drives[:, 0])
    return lambda later: _smoothed(model.predict(_views(later))), views.nbytes


def _linear(pictures: Pictures, drives: Floats) -> Taught:
    model = SGDRegressor(learning_rate="constant", eta0=0.1, shuffle=False, average=True)
    model.partial_fit(_views(pictures), drives[:, 0])
    return lambda later: _smoothed(model.predict(_views(later))), model.coef_.nbytes


def _views(pictures: Pictures) -> Floats:
    """Scaled so that the cosine of two is Toddle's match."""
    reads = tub_skill().y["tub"].reads

    def view(picture: Pictures) -> Floats:
        fields = tub_fields(picture).items()
        return np.hstack(
            [reads[port] ** 0.5 * it / (np.linalg.norm(it) or 1) for port, it in fields]
        )

    return np.array([*map(view, pictures)])


def _smoothed(steering: Floats) -> Floats:
    kept = tub_skill().smoothing
    return np.array([*accumulate(steering, lambda last, new: kept * last + (1 - kept) * new)])
