"""Other people's pictures, beside a MobileNet with a trained head, as Teachable Machine has."""

import time
import warnings
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from ....effectors.guidance import NOTHING
from ....sensors.encoders.eye import Eye
from ....sensors.encoders.fovea import Fovea
from ....sensors.files.folders import examples
from ....sensors.files.video import FRAME_SIDE, picture
from ....sensors.senses import Image
from ...api import OpenBrain
from ..experiments.findings import Estimate, Row, mean
from .bench import Bench

PEER = "MobileNet and a trained head"
SEEDS, HELD_FRAMES = 3, 75  # five seconds, at the rate of the pretrained eye

Shown = list[tuple[Image, str]]


def run(bench: Bench) -> Iterator[Row]:
    """Each seed teaches the pictures in another order."""
    sets = sorted(it.parent for it in bench.public("things").glob("*/teach"))[
        : 1 if bench.quick else None
    ]
    scores: dict[str, dict[str, list[float]]] = {}  # by learner and test, for each seed
    seconds: dict[str, list[float]] = {}
    changes: list[int] = []
    for folder in bench.progress("Things", sets, len(sets)):
        taught = shown(folder / "teach")[:: 10 if bench.quick else 1]
        tests = {
            f"{folder.name}/{it}": shown(folder / it)
            for it in ("test", "elsewhere")
            if (folder / it).is_dir()
        }
        for seed in range(1 if bench.quick else SEEDS):
            lesson = [taught[n] for n in np.random.default_rng(seed).permutation(len(taught))]
            for learner in ("things", "things-raw", PEER):
                cpu_s, answers = (
                    _head(lesson, tests, seed)
                    if learner == PEER
                    else _toddle(
                        bench,
                        learner,
                        lesson,
                        tests,
                        changes if not seed and learner == "things" else None,
                    )
                )
                seconds.setdefault(learner, []).append(cpu_s)
                for name, test in tests.items():
                    right = np.mean(
                        [said == it[1] for said, it in zip(answers[name], test, strict=True)]
                    )
                    scores.setdefault(learner, {}).setdefault(name, []).append(float(right))
    for name, ours in scores["things"].items():
        yield Row(
            f"things: {name}",
            Estimate(float(np.mean(ours))),
            None,
            Estimate(float(np.mean(scores[PEER][name]))),
            PEER,
        )
    means = {it: mean(np.mean(list(scores[it].values()), axis=0).tolist()) for it in scores}
    for preset in ("things", "things-raw"):
        yield Row(f"{preset}: the mean of those", means[preset], None, means[PEER], PEER)
        ours_s, peer_s = (Estimate(float(np.mean(seconds[it]))) for it in (preset, PEER))
        yield Row(f"{preset}: CPU seconds to learn a set", ours_s, None, peer_s, PEER)
    yield Row("things: changes of a held thing's name in 5 s, at most", Estimate(max(changes)))
    if not bench.quick:
        yield from _untaught(bench, bench.public("things/objects"))


def shown(folder: Path) -> Shown:
    found = ((picture(it.path, FRAME_SIDE), it.name) for it in examples(folder))
    return [(rgb, name) for rgb, name in found if rgb is not None]


def teach(brain: OpenBrain, lesson: Shown) -> None:
    for rgb, name in lesson:
        brain.teach({"thing": name}, camera=rgb)


def named(brain: OpenBrain, pictures: Shown) -> list[str]:
    """Each picture by itself."""
    answers = []
    for rgb, _ in pictures:
        brain.reset()
        answers.append(str(brain.predict(camera=rgb)["thing"]))
    return answers


def _toddle(
    bench: Bench, preset: str, lesson: Shown, tests: dict[str, Shown], changes: list[int] | None
) -> tuple[float, dict[str, list[str]]]:
    Eye().prepare()
    with bench.newborn(preset) as brain:
        start = time.process_time()
        teach(brain, lesson)
        cpu_s = time.process_time() - start
        if changes is not None:
            changes += [
                it
                for name, test in tests.items()
                if "objects" not in name
                for it in _changes(brain, test)
            ]
        return cpu_s, {name: named(brain, test) for name, test in tests.items()}


def _changes(brain: OpenBrain, test: Shown) -> Iterator[int]:
    """For each take, whose frames are in order of time."""
    for name in dict.fromkeys(name for _, name in test):
        brain.reset()
        said = [brain.predict(camera=rgb)["thing"] for rgb, its in test if its == name][
            :HELD_FRAMES
        ]
        yield sum(a != b for a, b in pairwise(said))


def _head(lesson: Shown, tests: dict[str, Shown], seed: int) -> tuple[float, dict[str, list[str]]]:
    """100 units, 50 epochs, batches of 16 and Adam at 0.001, which are Teachable Machine's
    defaults.
    """
    _, mobilenet = Eye().prepare()

    def features(some: Shown) -> np.ndarray:
        return np.array([mobilenet(Fovea(1).boxed(rgb))[0] for rgb, _ in some])

    start = time.process_time()
    head = MLPClassifier((100,), batch_size=16, max_iter=50, n_iter_no_change=50, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # that 50 epochs may not be enough
        head.fit(features(lesson), [name for _, name in lesson])
    return time.process_time() - start, {
        name: list(head.predict(features(it))) for name, it in tests.items()
    }


def _untaught(bench: Bench, folder: Path) -> Iterator[Row]:
    """Four objects are taught, and the others are shown, for every fifth way to choose the four."""
    taught, test, shares = shown(folder / "teach"), shown(folder / "test"), []
    choices: Sequence[tuple[str, ...]] = list(
        combinations(sorted({name for _, name in taught}), 4)
    )[::5]
    for chosen in bench.progress("Untaught things", choices, len(choices)):
        with bench.newborn() as brain:
            teach(brain, [it for it in taught if it[1] in chosen])
            answers = named(brain, [it for it in test if it[1] not in chosen])
        shares.append(answers.count(NOTHING) / len(answers))
    yield Row("things: untaught objects called nothing", mean(shares))
    yield Row("things: the same, for the worst choice of four", Estimate(min(shares)))
