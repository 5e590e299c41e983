"""The loop at 30 Hz while it is taught past 100,000 neurons, and its file is written anew."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ....dn_core.network import compile_kernels
from ... import loop
from ...agent import Agent
from ...clock import FastClock, RealClock
from ..experiments.findings import Estimate, Row
from .bench import Bench, grow, varied
from .driving import kept_brain, lesson, tub_fields

HZ = 30


def run(bench: Bench) -> Iterator[Row]:
    neurons, ticks = (1_000, HZ) if bench.quick else (100_000, 90 * HZ)
    half = len(bench.frames) // 2
    compile_kernels()
    with kept_brain(2 * neurons, bench.folder) as brain:
        agent = Agent(brain, ["tub"])
        loop.run(agent, first := lesson(bench.frames, 1), first, FastClock())
        pictures = islice(varied(bench.frames[:half]), neurons - ticks // 10)
        weights = np.array([np.concatenate([*tub_fields(it).values()]) for it in pictures])
        for count in (neurons // 2, len(weights)):  # in two goes, so that the index falls due
            grow(brain.network, "tub", weights[:count])
        brain.become(brain)  # so that it is next written whole
        brain.begin_lesson("bench")
        brain.rewrite()
        files, clock = set(), RealClock(1 / HZ)
        taught = lesson(bench.frames[half:], ticks)
        loop.run(agent, taught, taught, clock, [lambda _: files.add(brain.path.stat().st_mtime_ns)])
        yield Row("live loop: neurons at the end", Estimate(brain.network.neurons["tub"]))
        yield Row("live loop: checkpoints written", Estimate(len(files) - 1))
        yield Row("live loop: share of ticks late", Estimate(clock.late / clock.ticks))
