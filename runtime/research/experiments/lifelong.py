"""One area learns ten things, ten words or four grounds in turn. Does it forget the first?"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from ....dn_core import Genome, Network
from .findings import CONTROL, OURS, Findings, Row, mean, panels
from .lab import Lab, Result
from .stages import CURRICULA, NAME, Curriculum, Example
from .variants import newborn

TAKES_FILE = True
OWNED, SHARED, CROWDED = "a lesson for each", "shared neurons", "half the room"
PLAIN, REPLAYING = "trained network", "trained network with replay"
UNITS, EPOCHS, BATCH = 100, 30, 16

Marks = list[float]  # after one stage, the share right in it and in each before it


def life(seed: int, name: str, data: Path | None, shrink: int, config: str | None) -> Result:
    course = CURRICULA[name](np.random.default_rng(seed), data, shrink)
    genome = course.genome()
    marks = {OWNED: [*_developed(roomy := newborn(genome, config), course, shared=False)]}
    marks[SHARED] = [*_developed(newborn(genome, config), course, shared=True)]
    tight = replace(genome.y["life"], capacity=max(roomy.neurons["life"] // 2, 1))
    crowded = newborn(replace(genome, y={"life": tight}), config)
    with _quiet():
        marks[CROWDED] = [*_developed(crowded, course, shared=False)]
    return marks | {
        peer: [*_trained(genome, course, seed, replay=peer == REPLAYING)]
        for peer in (PLAIN, REPLAYING)
    }


@contextmanager
def _quiet() -> Iterator[None]:
    """Without the warning that the area is full, which it is meant to be."""
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _developed(network: Network, course: Curriculum, *, shared: bool) -> Iterator[Marks]:
    """It sees each example once."""
    zone, ports = course.answer, network.genome.x

    def right(x: dict[str, np.ndarray], answer: float) -> bool:
        response = network.step({port: x[port] for port in ports}).response["answer"]
        return zone.agrees(response, zone.encode(answer))

    for done, stage in enumerate(course.stages, 1):
        network.begin_lesson(shared=shared)
        for x, answer in stage.taught:
            network.step({port: x[port] for port in ports}, {"answer": zone.encode(answer)})
        yield [float(np.mean([right(*it) for it in its.tested])) for its in course.stages[:done]]


def _trained(genome: Genome, course: Curriculum, seed: int, *, replay: bool) -> Iterator[Marks]:
    """One hidden layer, on the same senses. With `replay` it trains on all that it has seen."""
    named, shares = course.answer == NAME, genome.y["life"].reads
    peer = (MLPClassifier if named else MLPRegressor)(
        hidden_layer_sizes=(UNITS,), batch_size=BATCH, random_state=seed
    )
    known = {"classes": range(NAME.size)} if named else {}

    def arrays(some: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
        fields = [np.array([x[port] for x, _ in some]) for port in shares]
        units = (it / (np.linalg.norm(it, axis=1, keepdims=True) + 1e-9) for it in fields)
        inputs = np.hstack(
            [share**0.5 * it for share, it in zip(shares.values(), units, strict=True)]
        )
        return inputs, np.array([answer for _, answer in some])

    random, tolerance = np.random.default_rng(seed), 0 if named else course.answer.tolerance
    for done in range(1, len(course.stages) + 1):
        taught = course.stages[0 if replay else done - 1 : done]
        inputs, answers = arrays([it for stage in taught for it in stage.taught])
        rows = np.concatenate([random.permutation(len(answers)) for _ in range(EPOCHS)])
        peer.partial_fit(inputs[rows], answers[rows], **known)
        tests = (arrays(stage.tested) for stage in course.stages[:done])
        yield [float(np.mean(abs(peer.predict(x) - truth) <= tolerance)) for x, truth in tests]


def _fall(marks: list[Marks]) -> float:
    """From each earlier stage's best score to its last, on average."""
    stages = range(len(marks) - 1)
    return float(np.mean([max(it[n] for it in marks[n:]) - marks[-1][n] for n in stages]))


def run(lab: Lab) -> Findings:
    seeds, shrink = lab.fresh_seeds(5), 4 if lab.quick else 1
    figure, axes = panels(len(CURRICULA))
    rows = []
    for name, one in zip(CURRICULA, axes, strict=True):
        lives = lab.live(life, [(seed, name, lab.file, shrink, lab.config) for seed in seeds])
        for measure, score in (
            ("right at the end", lambda marks: float(np.mean(marks[-1]))),
            ("fall from the best score", _fall),
        ):
            its = {who: mean([score(it[who]) for it in lives]) for who in lives[0]}
            rows += [
                Row(f"{name}, {who}: {measure}", its[who], None, its[peer], peer)
                for who, peer in ((OWNED, REPLAYING), (SHARED, PLAIN), (CROWDED, PLAIN))
            ]
        lines = zip(lives[0], 3 * [OURS] + 2 * [CONTROL], ("-", "--", ":", "--", "-"), strict=True)
        for who, colour, line in lines:
            curve = np.mean([[*map(np.mean, it[who])] for it in lives], axis=0)
            one.plot(range(1, len(curve) + 1), curve, line, color=colour, label=who)
        one.set(title=name, xlabel="stages taught", ylabel="right, over those", ylim=(0, 1.05))
    axes[-1].legend(frameon=False)
    return Findings(rows, figure)
