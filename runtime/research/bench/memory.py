"""A brain's file, and what `Pilot` takes to hold it, after ten lessons in other lights."""

import multiprocessing
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import psutil

from ....dn_core.network import compile_kernels
from ...api import OpenBrain
from ...pilot import Pilot
from ..experiments.findings import Estimate, Row
from .bench import Bench, varied

LESSONS, TICKS = 10, 2_000


def run(bench: Bench) -> Iterator[Row]:
    ticks = 20 if bench.quick else TICKS
    with bench.scratch() as folder:
        frames = varied(bench.frames[:ticks])
        with OpenBrain(path := folder / "bench.brain") as brain:
            for lesson in bench.progress("Lessons", range(LESSONS), LESSONS):
                brain.lesson(f"light {lesson}")
                for frame in islice(frames, ticks):
                    brain.teach({"steering": 0.0, "throttle": 0.5}, camera=frame)
            network = brain.brain.network
            areas = network.genome.y.items()
            size = sum(network.weights(area, it).nbytes for area, y in areas for it in y.reads)
            size += sum(network.links(area, it).nbytes for area, y in areas for it in y.writes)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            held = pool.apply(_pilots_memory, [path])
        yield Row("ten lessons: MB of neurons", Estimate(size / 1e6))
        yield Row("ten lessons: file ÷ neurons", Estimate(path.stat().st_size / size))
        yield Row("ten lessons: Pilot's memory beyond start-up ÷ neurons", Estimate(held / size))


def _pilots_memory(path: Path) -> int:
    compile_kernels()
    before = psutil.Process().memory_info().rss
    pilot = Pilot(path)
    pilot.run(np.zeros((120, 160, 3), np.uint8))
    return int(psutil.Process().memory_info().rss - before)
