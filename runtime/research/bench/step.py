"""Each preset's main area, on vectors of its own, beside an exhaustive search by BLAS and faiss."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

import faiss
import numpy as np

from .... import config
from ....dn_core import Area, Genome, Network, Zone, rules
from ....dn_core.genome import Vector
from ....dn_core.network import compile_kernels
from ....dn_core.rules import Ids
from ....sim.campus.layout import generate
from ...agent.learner import Ports
from ...brain import Brain
from ...scenario import Scenario
from ..experiments.findings import Estimate, Row
from .bench import Bench, grow, median, varied
from .driving import tub_fields

ROUNDS, QUERIES = 5, 40


def run(bench: Bench) -> Iterator[Row]:
    compile_kernels()
    for preset, genes, vectors in _presets(bench):
        yield from _race(preset, genes, vectors)


def _presets(bench: Bench) -> Iterator[tuple[str, Area, Ports]]:
    """With what its area reads: a row for each neuron, in order of time."""
    cut, tub = len(bench.frames) * 20 // 23, config.load("tub").skills["tub"].y["tub"]
    for size in (500,) if bench.quick else (10_000, 100_000):
        later = bench.frames[cut:][:: max((len(bench.frames) - cut) // (ROUNDS * QUERIES), 1)]
        frames = islice(varied(bench.frames[:cut]), size)
        fields = [tub_fields(it) for part in (frames, later[: ROUNDS * QUERIES]) for it in part]
        yield "tub", tub, {port: np.array([it[port] for it in fields]) for port in tub.reads}
    if bench.quick:
        return
    (brain := Brain()).equip(["campus"])
    with Scenario(generate(1), 4).lesson(brain) as trip:
        trip.run()
    yield _learned("campus", brain)
    for preset in ("things", "things-raw", "words", "words-raw") if bench.data else ():
        sets = bench.public("things").glob("*/teach")
        with bench.newborn(preset) as taught:
            digits = [bench.public("spoken-digits") / "teach"]
            taught.teach_from(*(sorted(sets) if "things" in preset else digits), part="0:50%")
            yield _learned(preset, taught.brain)


def _learned(preset: str, brain: Brain) -> tuple[str, Area, Ports]:
    genes = brain.network.genome.y[area := preset.removesuffix("-raw")]
    return preset, genes, {it: brain.network.weights(area, it).copy() for it in genes.reads}


def _race(preset: str, genes: Area, vectors: Ports) -> Iterator[Row]:
    """The last vectors are the queries. Each round has its own, and every runner has a turn."""
    total = len(next(iter(vectors.values())))
    count = total - min(ROUNDS * QUERIES, total // 4)
    ports = {port: it.shape[1] for port, it in vectors.items()}
    network = Network(Genome(ports, {"act": Zone(2)}, {"y": replace(genes, writes=("act",))}))
    network.step({port: it[0] for port, it in vectors.items()}, {"act": np.array([1, 0])})
    grow(network, "y", np.hstack([vectors[it][:count] for it in sorted(vectors)]))

    shares = {port: weight / sum(genes.reads.values()) for port, weight in genes.reads.items()}
    units = np.hstack([shares[port] ** 0.5 * _unit(it) for port, it in vectors.items()])
    index, k = faiss.IndexFlatIP(units.shape[1]), min(genes.winners, count)
    index.add(units[:count])

    def settled(n: int, winners: Ids) -> Ids:
        """Where winners inhibit each other, the peers have that to work out too."""
        if genes.inhibition:
            leaks = np.full(k, genes.inhibition, np.float32)
            rules.settle(its := units[winners], its @ units[n], leaks)
        return winners

    runners: dict[str, Callable[[int], Any]] = {
        "ours": lambda n: network.step({p: it[n] for p, it in vectors.items()}).winners["y"],
        "BLAS": lambda n: settled(n, np.argpartition(units[:count] @ units[n], -k)[-k:]),
        "faiss": lambda n: settled(n, index.search(units[n][None], k)[1][0]),
    }
    same = [{*runners["ours"](n)} == {*runners["BLAS"](n)} for n in range(count, total)]
    rounds = np.array_split(np.arange(count, total), ROUNDS)
    times = np.reshape(
        [_ms(it, some) for some, it in product(rounds, runners.values())], (ROUNDS, -1)
    )
    peer = 1 + int(np.median(times[:, 1:], axis=0).argmin())
    title = f"{preset}, top {k} of {count:,} × {units.shape[1]:,}"
    yield Row(
        f"{title}: ms a step", median(times[:, 0]), None, median(times[:, peer]), [*runners][peer]
    )
    yield Row(f"{title}: times as fast", median(times[:, peer] / times[:, 0]))
    yield Row(f"{title}: the same winners", Estimate(float(np.mean(same))))


def _unit(rows: Vector) -> Vector:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))


def _ms(runner: Callable[[int], Any], queries: np.ndarray) -> float:
    start = time.thread_time()
    for number in queries:
        runner(number)
    return 1_000 * (time.thread_time() - start) / len(queries)
