"""SIGKILLs at random moments of teaching, saving, forgetting and migrating.

One that leaves a brain in a state that it was never in ends the run.
"""

import multiprocessing
import random
import shutil
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....dn_core.files import drafts_of
from ....effectors.guidance import Guidance
from ....sensors.senses import Senses
from ...agent import Agent
from ...brain import Brain, KeptBrain
from ..experiments.findings import Estimate, Row
from .bench import Bench

KILLS = 1_000
EDITS = {30: "forget", 45: "restore", 75: "forget", 90: "purge"}  # by step, of every 100


class Kill(NamedTuple):
    lost_s: float
    in_a_rewrite: bool


def run(bench: Bench) -> Iterator[Row]:
    """Give the first release's brain as `old.brain` in --out, and a quarter begin from it."""
    moments, kills, old = random.Random(1), [], bench.folder / "old.brain"
    total = 4 if bench.quick else KILLS
    with bench.scratch() as folder:
        for n in bench.progress("Kills", range(total), total):
            if not n % 4:
                (path := folder / "a.brain").unlink(missing_ok=True)
                if old.exists():
                    shutil.copy(old, path)
            kills.append(
                kill(path, moments.uniform(0, 0.6) * (moments.random() if not n % 4 else 1))
            )
    yield Row(
        f"{total:,} kills: the most seconds of teaching lost",
        Estimate(max(it.lost_s for it in kills)),
    )
    yield Row(
        f"{total:,} kills: those that came in a rewrite or a migration",
        Estimate(sum(it.in_a_rewrite for it in kills)),
    )


def kill(path: Path, after_s: float) -> Kill:
    before = (Brain.load(path) if path.exists() else Brain()).digest()
    (log := path.with_suffix(".log")).write_text("")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    victim = context.Process(target=_teach, args=(path, log))
    victim.start()
    while victim.is_alive() and not log.stat().st_size:
        time.sleep(0.002)
    time.sleep(after_s)
    if not victim.is_alive():
        raise RuntimeError("the victim failed before it was killed")
    victim.kill()
    victim.join()

    rewriting, digest = (
        drafts_of(path).exists(),
        (Brain.load(path) if path.exists() else Brain()).digest(),
    )
    ticks = [line.split() for line in log.read_text().split("\n")[:-1]]
    states = [before, *(state for _, state in ticks[1:])]
    if digest not in states:
        raise RuntimeError(f"{path} was left in a state that it was never in")
    kept = max(n for n, state in enumerate(states) if state == digest)
    return Kill(float(ticks[-1][0]) - float(ticks[kept][0]), rewriting)


def _teach(path: Path, log: Path) -> None:
    """It notes each state before that can reach the disk, and rewrites its file all the time."""
    with KeptBrain.open(path) as brain, log.open("w", buffering=1) as lines:
        brain.equip(["tub"])
        agent, keep = Agent(brain, ["tub"]), brain.keep
        brain.keep = lambda: None  # type: ignore[method-assign]
        for step in count():
            print(time.monotonic(), brain.digest(), file=lines)
            if not step % 20:
                brain.rewrite()
            keep()
            chance = np.random.default_rng([brain.network.age, step])
            if do := EDITS.get(step % 100):
                guidance = Guidance(edit={"do": do})
            else:
                teach = {"steering": chance.uniform(-1, 1), "throttle": 0.5}
                guidance = Guidance(teach=teach, lesson=None if step % 12 else f"lesson {step}")
            agent.tick(Senses(chance.integers(0, 256, (18, 24, 3), np.uint8)), guidance)
