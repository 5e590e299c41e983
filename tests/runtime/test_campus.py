"""`sim teach` and `sim drive`, from a newborn to an unseen campus."""

import shutil
import subprocess
from contextlib import closing

import numpy as np
import pytest
from support.cli import COMMAND, refusal, toddle
from support.tubs import frame

from toddle import open as open_brain
from toddle.sim.campus.layout import generate
from toddle.sim.campus.light import LIGHTS
from toddle.sim.campus.robot import Pose, Robot
from toddle.sim.campus.world import World


def clean(result):
    return sum(route["arrived"] and not route["interventions"] for route in result["routes"])


def test_a_recorded_lesson_replays_to_the_same_digest(tmp_path):
    brain, recording = tmp_path / "a.brain", tmp_path / "a.mcap"
    taught = toddle("sim", "teach", brain, "--routes", 1, "--campus", 9, "--record", recording)
    assert toddle("replay", recording, "--into", tmp_path / "b.brain")["digest"] == taught["digest"]
    assert toddle("inspect", tmp_path / "b.brain")["neurons"] == taught["neurons"] > 0
    assert clean(toddle("sim", "drive", brain, "--blind", "--routes", 2)) == 0


def test_takeovers_at_places_that_look_alike_leave_each_other_whole(tmp_path):
    drives = [(-0.7, 0.7), (0.0, 0.7), (0.7, 0.7), (0.0, 0.0)]
    with closing(World(generate(3), LIGHTS["noon"])) as world:
        robot, route = Robot(world), next(world.campus.routes())

        def view(at_m):
            robot.place(Pose(route.point(at_m), route.heading_rad(at_m, at_m + 1)))
            return robot.sense().camera

        with open_brain(tmp_path / "a.brain", "campus") as brain:
            lessons = dict(zip((48, 144, 56, 80), drives, strict=True))
            for at_m, (steering, throttle) in lessons.items():
                brain.lesson("phone")
                for n in range(20):
                    wheel = {"steering": steering, "throttle": throttle}
                    brain.teach(wheel, camera=view(at_m + n / 8))
                brain.predict(camera=view(at_m + 3))
            for at_m, taught in lessons.items():
                brain.reset()
                said = brain.predict(camera=view(at_m + 1.06))
                assert (said["steering"], said["throttle"]) == pytest.approx(taught, abs=0.1)


def test_arrived_means_stop_even_in_a_view_that_it_knows_only_from_driving_on(tmp_path):
    with open_brain(tmp_path / "a.brain", "campus") as brain:
        for n, bend in enumerate(np.linspace(-1, 1, 40)):
            wheel = {"steering": 0.0, "throttle": 0.8 * bool(n)}
            brain.teach(wheel, camera=frame(bend, n), impose={"direction": 1 if n else 3})
        assert brain.predict(camera=frame(1, 99), impose={"direction": 3})["throttle"] == 0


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
