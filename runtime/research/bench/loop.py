"""The loop at 30 Hz with a million neurons, through a takeover and a save."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ....effectors.guidance import Guidance
from ....sensors.senses import Senses
from ...agent import Agent
from ...brain import KeptBrain
from ...clock import RealClock
from ...readiness import get_ready
from ..experiments.findings import Estimate, Row
from .bench import Bench, grow, varied
from .driving import tub_fields

HZ, CHECKS = 30, 10


def run(bench: Bench) -> Iterator[Row]:
    """The neurons are the first half of the frames, and shifted and relit copies. It then drives
    on the second half, and a teacher has the wheel for the middle third of that.
    """
    neurons, ticks = (1_000, HZ) if bench.quick else (1_000_000, 60 * HZ)
    half, taught = len(bench.frames) // 2, Guidance(teach={"steering": 0.0, "throttle": 0.5})
    with bench.scratch() as folder, KeptBrain.open(folder / "bench.brain") as brain:
        brain.equip(["tub"])
        agent, network = Agent(brain, ["tub"], reckless=True), brain.network
        agent.tick(Senses(bench.frames[0]), taught)
        pictures = bench.progress("Neurons", islice(varied(bench.frames[:half]), neurons), neurons)
        rows = (np.concatenate([*tub_fields(it).values()]) for it in pictures)
        size = sum(map(len, tub_fields(bench.frames[0]).values()))
        grow(network, "tub", np.fromiter(rows, (np.float32, size), neurons))
        brain.flush()
        get_ready()

        takeover = replace(taught, teach={"steering": 0.8, "throttle": 0.5})
        before, clock = brain.path.stat().st_size, RealClock(1 / HZ)
        for n, frame in enumerate(islice(varied(bench.frames[half:]), ticks)):
            told = takeover if 1 <= 3 * n / ticks < 2 else Guidance()
            agent.tick(Senses(frame), replace(told, lesson=None if n else "a takeover"))
            clock.wait()
        yield Row("live loop: neurons at the end", Estimate(network.neurons["tub"]))
        yield Row(
            "live loop: MB saved meanwhile", Estimate((brain.path.stat().st_size - before) / 1e6)
        )
        yield Row("live loop: share of ticks late", Estimate(clock.late / clock.ticks))

        same = []
        for frame in bench.frames[half :: half // CHECKS][:CHECKS]:
            x, genes = tub_fields(frame), network.genome.y["tub"]
            matches = sum(
                share * _cosines(network.weights("tub", it), x[it])
                for it, share in genes.reads.items()
            )
            winners = network.step(x, areas=["tub"]).winners["tub"]
            same.append({*winners} == {*np.argsort(matches)[-len(winners) :]})
        yield Row("live loop: the same winners as a full scan", Estimate(float(np.mean(same))))


def _cosines(weights: np.ndarray, vector: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", weights, weights)) * np.linalg.norm(vector)
    return np.asarray(np.einsum("ij,j->i", weights, vector) / lengths)
