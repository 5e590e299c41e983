"""Peak memory of recording and of replay, for a run and for one ten times as long."""

import os
import subprocess
import tempfile
from pathlib import Path

from support.cli import spawn, toddle
from support.tubs import write_tub


def peak(*arguments):
    process = spawn(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    tub, brain = write_tub(folder / "tub", 500), folder / "a.brain"
    toddle("teach", brain, tub)
    short, long = (
        (
            peak("test", brain, *[tub] * n, "--record", folder / f"{n}.mcap"),
            peak("replay", folder / f"{n}.mcap"),
        )
        for n in (2, 20)
    )
for job, before, after in zip(("Recording", "Replay"), short, long, strict=True):
    print(f"{job} of 10,000 ticks takes {after / before:.2f}× the memory of 1,000.")
