"""Teaches a brain until it is killed, and says how far it has got. `kill` is the other side."""

import shutil
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import numpy as np

from toddle.effectors.guidance import Guidance
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain, KeptBrain, journal
from toddle.sensors.senses import Senses


def teach(path):
    journal.Writer.size = sys.maxsize  # it saves all the time, so that many kills land in a save
    with KeptBrain.open(path) as brain:
        brain.equip(["tub"])
        agent = Agent(brain, ["tub"])
        for step in count(brain.network.age):
            random = np.random.default_rng(step)
            picture = random.integers(0, 256, (18, 24, 3), np.uint8)
            lesson = f"lesson {step}" if step % 50 == 0 else None
            teach = {"steering": random.uniform(-1, 1), "throttle": 0.5}
            agent.tick(Senses(picture), Guidance(teach=teach, lesson=lesson))
            print(time.monotonic(), brain.network.age, brain.digest(), flush=True)


def kill(path, after_s):
    """The seconds of teaching that a SIGKILL lost, and whether it came during a save.

    It fails unless the brain opens in a state that it was once in.
    """
    before = Brain.load(path) if path.exists() else Brain()
    shutil.rmtree(drafts := path.with_name(f"{path.name}.saving"), ignore_errors=True)
    log = path.with_suffix(".log")
    with (
        log.open("w") as file,
        subprocess.Popen([sys.executable, __file__, path], stdout=file) as victim,
    ):
        while not log.stat().st_size:
            assert victim.poll() is None
            time.sleep(0.005)
        time.sleep(after_s)
        victim.kill()
    steps = [line.split() for line in log.read_text().split("\n")[:-1]]
    saving = drafts.exists()

    brain = Brain.load(path)
    digests = {before.network.age: before.digest()} | {int(age): d for _, age, d in steps}
    if brain.network.age <= max(digests):  # else the kill fell between a write and its line
        assert brain.digest() == digests[brain.network.age]
    lost = [float(then) for then, age, _ in steps if int(age) > brain.network.age]
    return (lost[-1] - lost[0] if lost else 0.0), saving


if __name__ == "__main__":
    teach(Path(sys.argv[1]))
