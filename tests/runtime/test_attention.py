"""Attention by shape, with the raw eye, on made-up pictures in any colours."""

from contextlib import closing
from itertools import product

import cv2
import numpy as np
import pytest

from toddle import open as open_brain
from toddle.sim.campus.layout import generate
from toddle.sim.campus.light import LIGHTS
from toddle.sim.campus.pointer import sightings
from toddle.sim.campus.robot import Pose, Robot
from toddle.sim.campus.world import World

TAUGHT, OTHERS = 19, (9, 14, 26, 29, 36)


def scene(seed=0, **places):
    random = np.random.default_rng(seed)
    picture = np.full((144, 192, 3), 150, np.uint8)
    for kind, place in places.items():
        x, y, ink = (
            24 * (place % 8) + 12,
            24 * (place // 8) + 12,
            random.integers(10, 90, 3).tolist(),
        )
        if kind == "post":
            cv2.rectangle(picture, (x - 3, y - 16), (x + 3, y + 16), ink, -1)
        else:
            cv2.rectangle(picture, (x - 16, y - 5), (x + 16, y + 5), ink, -1)
    return picture


@pytest.fixture(scope="module")
def brain(tmp_path_factory):
    with open_brain(tmp_path_factory.mktemp("attention") / "a.brain", "raw") as brain:
        for seed, kind in enumerate(("post", "log", "post", "log")):
            brain.teach({"type": kind, "place": TAUGHT}, camera=scene(seed, **{kind: TAUGHT}))
        yield brain


def ask(brain, picture, **impose):
    brain.reset()
    return brain.predict(camera=picture, impose=impose)


@pytest.mark.parametrize("place", OTHERS)
def test_what_is_taught_at_one_place_is_found_at_any_in_other_colours(brain, place):
    assert ask(brain, scene(place, post=place), type="post")["place"] == place
    assert ask(brain, scene(place, log=place), place=place)["type"] == "log"


def test_it_picks_the_type_that_is_asked_for(brain):
    both = scene(9, post=17, log=30)
    assert [ask(brain, both, type=it)["place"] for it in ("post", "log")] == [17, 30]


def test_it_says_not_found_though_it_was_never_taught_nothing(brain):
    assert "place" not in ask(brain, scene(), type="post")
    assert "place" not in ask(brain, scene())
    assert "place" not in ask(brain, scene(post=17), type="never taught")


def test_it_learns_to_pass_on_the_side_with_more_room_from_a_teacher_who_does(tmp_path):
    def barrel(left_m, ahead_m):
        at_m = 30 + ahead_m
        across_rad = route.heading_rad(at_m - 1, at_m + 1) + np.pi / 2
        spot = route.point(at_m) + left_m * np.array([np.cos(across_rad), np.sin(across_rad)])
        thing = world.add("barrel", spot, 0)
        seen = next(it for it in sightings(robot) if it.thing is thing)
        view = robot.sense().camera
        world.remove(thing)
        return view, seen.touch

    with closing(World(generate(3), LIGHTS["noon"])) as world:
        robot, route = Robot(world), next(world.campus.routes())
        robot.place(Pose(route.point(30), route.heading_rad(29, 31)))
        with open_brain(tmp_path / "a.brain", "campus") as brain:
            brain.teach({"steering": 0.0, "throttle": 0.8}, camera=robot.sense().camera)
            for ahead_m, side in product((2.6, 3.0, 3.4, 3.8), (-1, 1)):
                view, touch = barrel(0.5 * side, ahead_m)
                brain.teach({**touch, "steering": 0.5 * side, "throttle": 0.6}, camera=view)
            for side in (-1, 1):
                view, _ = barrel(0.4 * side, 3.2)
                brain.reset()
                said = [brain.predict(camera=view) for _ in range(4)][-1]
                assert said["pass_side"] * side > 0.5
                assert said["steering"] * side > 0.2
