"""What the campus robot learns from a teacher who drives while touching a thing."""

from contextlib import closing
from itertools import product

import numpy as np
import pytest

from toddle import open as open_brain
from toddle.sim.campus.layout import generate
from toddle.sim.campus.light import LIGHTS
from toddle.sim.campus.pointer import sightings
from toddle.sim.campus.robot import Pose, Robot
from toddle.sim.campus.world import World

AHEAD_M = 2.6, 3.0, 3.4, 3.8
DODGES = (0.5, 0.5), (1.6, 0.2)  # metres to the left, and the steering


@pytest.fixture(scope="module")
def scene():
    """Takes each kind's metres to the left and ahead. Gives the view, and a touch of the first."""

    def scene(**spots):
        things = []
        for kind, (left_m, ahead_m) in spots.items():
            across_rad = route.heading_rad(29 + ahead_m, 31 + ahead_m) + np.pi / 2
            aside_m = left_m * np.array([np.cos(across_rad), np.sin(across_rad)])
            things.append(world.add(kind, route.point(30 + ahead_m) + aside_m, 0))
        view = robot.sense().camera
        touch = next((it.touch for it in sightings(robot) if it.thing in things[:1]), {})
        for thing in things:
            world.remove(thing)
        return view, touch

    with closing(World(generate(3), LIGHTS["noon"])) as world:
        robot, route = Robot(world), next(world.campus.routes())
        robot.place(Pose(route.point(30), route.heading_rad(29, 31)))
        yield scene


@pytest.fixture(scope="module")
def brain(scene, tmp_path_factory):
    with open_brain(tmp_path_factory.mktemp("reactions") / "a.brain", "campus") as brain:
        view, _ = scene()
        brain.teach({"steering": 0.0, "throttle": 0.8}, camera=view)
        for place in range(48):
            brain.teach({"place": place, "type": "nothing"}, camera=view)
        for ahead_m, side, (left_m, steering) in product(AHEAD_M, (-1, 1), DODGES):
            view, touch = scene(barrel=(left_m * side, ahead_m))
            brain.teach({**touch, "steering": steering * side, "throttle": 0.6}, camera=view)
        for ahead_m, left_m in product((1.6, 1.8, 2.0, 2.2, 2.4), np.linspace(-0.6, 0.6, 6)):
            view, touch = scene(person=(left_m, ahead_m))
            brain.teach({**touch, "steering": 0.0, "throttle": 0.0}, camera=view)
        yield brain


def drives(brain, view, ticks):
    brain.reset()
    return [brain.predict(camera=view) for _ in range(ticks)]


@pytest.mark.parametrize("side", [-1, 1])
def test_it_passes_on_the_side_with_more_room(brain, scene, side):
    said = drives(brain, scene(barrel=(0.4 * side, 3.2))[0], 4)[-1]
    assert said["pass_side"] * side > 0.5
    assert said["steering"] * side > 0.2


def test_a_barrel_that_it_can_pass_does_not_end_its_wait_for_a_person(brain, scene):
    view, _ = scene(person=(0, 1.9), barrel=(1.6, 3.0))
    said = drives(brain, view, 18)[2:]
    assert {it["type"] for it in said} == {"person"}
    assert max(it["throttle"] for it in said) < 0.2


def test_each_memory_behind_a_dodge_has_a_picture(brain, scene):
    drives(brain, scene(barrel=(0.4, 3.2))[0], 4)
    pictures = {it.memory.area: it.picture() for it in brain.why()}
    assert pictures["campus_room"].std() > 0 and pictures["campus_passing"].std() > 0
