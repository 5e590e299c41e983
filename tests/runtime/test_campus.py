"""`sim teach` and `sim drive`, from a newborn to an unseen campus."""

import shutil
import subprocess

import pytest
from support.cli import COMMAND, refusal, toddle


def clean(result):
    return sum(route["arrived"] and not route["interventions"] for route in result["routes"])


def test_a_recorded_lesson_replays_to_the_same_digest(tmp_path):
    brain, recording = tmp_path / "a.brain", tmp_path / "a.mcap"
    taught = toddle("sim", "teach", brain, "--routes", 1, "--campus", 9, "--record", recording)
    assert toddle("replay", recording, "--into", tmp_path / "b.brain")["digest"] == taught["digest"]
    assert toddle("inspect", tmp_path / "b.brain")["neurons"] == taught["neurons"] > 0
    assert clean(toddle("sim", "drive", brain, "--blind", "--routes", 2)) == 0


def test_a_brain_that_has_never_been_on_a_campus_is_sent_to_school(tmp_path, tub):
    toddle("teach", tmp_path / "a.brain", tub)
    assert "toddle sim teach" in refusal("sim", "drive", tmp_path / "a.brain")


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs a virtual screen")
def test_the_window_shows_the_same_world(tmp_path):
    script = """
from toddle.sim.campus.layout import generate
from toddle.sim.campus.light import LIGHTS
from toddle.sim.campus.robot import Robot
from toddle.sim.campus.world import World
views = []
for gui in (False, True):
    world = World(generate(1), LIGHTS["noon"], gui=gui)
    robot = Robot(world)
    robot.act((0.0, 0.0))
    views.append(robot.sense().camera.astype(int))
    world.close()
print("difference", round(abs(views[0] - views[1]).mean()))
"""
    done = subprocess.run(
        ["xvfb-run", "-a", COMMAND[0], "-c", script], capture_output=True, text=True, cwd=tmp_path
    )
    assert "difference 0\n" in done.stdout, done.stdout + done.stderr
