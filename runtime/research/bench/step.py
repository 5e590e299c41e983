"""The public `step`, top-8, beside an exhaustive search by BLAS and by faiss."""

import time
from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import Any

import cv2
import faiss
import numpy as np
import psutil

from ....dn_core import Area, Genome, Network, Zone
from ....dn_core.genome import Vector
from ....dn_core.network import compile_kernels
from ....sensors.encoders.retina import Retina
from ....sensors.senses import Image
from ..experiments.findings import Estimate, Row
from .bench import Bench, grow, median, varied

VALUES, WINNERS, ROUNDS, QUERIES = 1_296, 8, 5, 100


def run(bench: Bench) -> Iterator[Row]:
    compile_kernels()  # or the compiler's memory would count as the first network's
    senses: dict[str, Callable[[Image], Vector]] = {
        "RGB": lambda rgb: (
            cv2.resize(rgb, (24, 18), interpolation=cv2.INTER_AREA).ravel() / np.float32(255)
        ),
        "colour-opponent": Retina(luminance=0.15).encode,
        "edges": Retina(dark=80, luminance=0.3, surround=1.2, saturation=1).encode,
    }
    sizes = (500,) if bench.quick else (10_000, 100_000)
    cut = len(bench.frames) * 20 // 23
    taught, untaught = bench.frames[:cut], bench.frames[cut:]
    stretches = np.array_split(np.arange(len(untaught)), ROUNDS)
    for name, see in bench.progress("Steps", senses.items(), len(senses)):
        vectors = np.fromiter(map(see, islice(varied(taught), sizes[-1])), (np.float32, VALUES))
        rounds = [np.array([see(untaught[n]) for n in some[:QUERIES]]) for some in stretches]
        for size in sizes:
            yield from _race(f"{name}, {size:,} neurons", vectors[:size], rounds)
    random = np.random.default_rng(0).standard_normal(
        (sizes[0] + ROUNDS * QUERIES, VALUES), np.float32
    )
    yield from _race(
        f"random, {sizes[0]:,} neurons", random[: sizes[0]], np.split(random[sizes[0] :], ROUNDS)
    )


def _race(title: str, vectors: Vector, rounds: list[Vector]) -> Iterator[Row]:
    """Each round has frames of its own, in order of time, and every runner has a turn at it."""
    area = Area(
        {"eye": 1.0}, ("act",), len(vectors) + ROUNDS * QUERIES, WINNERS, recruit_below=0.97
    )
    network = Network(Genome({"eye": vectors.shape[1]}, {"act": Zone(2)}, {"see": area}))
    network.step({"eye": vectors[0]}, lesson := {"act": np.array([1, 0], np.float32)})
    before = psutil.Process().memory_info().rss
    grow(network, "see", vectors)
    memory = psutil.Process().memory_info().rss - before

    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    index = faiss.IndexFlatIP(units.shape[1])
    index.add(units)
    runners: dict[str, Callable[[Vector], Any]] = {
        "frozen": lambda x: network.step({"eye": x}).winners["see"],
        "BLAS": lambda x: np.argpartition(units @ x, -WINNERS)[-WINNERS:],
        "faiss": lambda x: index.search(x[None], WINNERS)[1][0],
    }
    same = [{*runners["frozen"](x)} == {*runners["BLAS"](x)} for queries in rounds for x in queries]
    times = np.reshape(
        [_ms(runner, queries) for queries, runner in product(rounds, runners.values())],
        (ROUNDS, -1),
    )
    pair = runners["frozen"], lambda x: network.step({"eye": x}, lesson)
    frozen, learning = np.transpose(
        [[_ms(runner, queries) for runner in pair] for queries in rounds]
    )

    peer = 1 + int(np.median(times[:, 1:], axis=0).argmin())
    yield Row(
        f"{title}: ms a step",
        median(times[:, 0]),
        None,
        median(times[:, peer]),
        list(runners)[peer],
    )
    yield Row(f"{title}: times as fast", median(times[:, peer] / times[:, 0]))
    yield Row(f"{title}: the same winners", Estimate(float(np.mean(same))))
    yield Row(f"{title}: learning ÷ frozen", median(learning / frozen))
    yield Row(f"{title}: memory ÷ weights", Estimate(memory / vectors.nbytes))


def _ms(runner: Callable[[Vector], Any], queries: Vector) -> float:
    start = time.perf_counter()
    for x in queries:
        runner(x)
    return 1_000 * (time.perf_counter() - start) / len(queries)
