"""An hour of teaching at 20 Hz, nearly all of it at capacity: does memory or the tick grow?"""

import time
from collections.abc import Iterator

import numpy as np
import psutil

from ....sensors.encoders.retina import Retina
from ... import loop
from ...agent import Agent, Tick
from ...clock import FastClock
from ..experiments.findings import Estimate, Row
from .bench import Bench
from .driving import kept_brain, lesson

CAPACITY, TICKS = 1_000, 20 * 3_600


def run(bench: Bench) -> Iterator[Row]:
    """The first quarter is left out: in that it fills its areas and its ten lessons of undo."""
    ticks, process, retina = 100 if bench.quick else TICKS, psutil.Process(), Retina()
    began, ended, memory = np.ones((3, ticks))

    def note(tick: Tick) -> None:
        """A fixed piece of work is timed after each tick, since a machine's own speed drifts."""
        ended[tick.number], memory[tick.number] = time.thread_time(), process.memory_info().rss
        retina.encode(bench.frames[0])
        began[tick.number] = time.thread_time()

    with kept_brain(CAPACITY, bench.folder) as brain:
        taught = lesson(bench.frames, ticks)
        loop.run(Agent(brain, ["tub"]), taught, taught, FastClock(), [note])
    spent = ended[1:] - began[:-1]
    measures = {
        "ms a tick": 1_000 * spent,
        "a tick ÷ fixed work": spent / (began - ended)[1:],
        "MB in use": memory / 1e6,
    }
    for measure, values in measures.items():
        _, second, _, last = (Estimate(float(np.median(it))) for it in np.array_split(values, 4))
        yield Row(
            f"an hour at capacity: {measure}, last quarter", last, None, second, "second quarter"
        )
