"""The pretrained eye's close look at what stands by the horizon."""

import cv2
import numpy as np
import pytest

from toddle import open as open_brain
from toddle.sensors.encoders.fixations import Fixations

HIGH, LOW = 19, 36  # a place by the horizon, and one on the ground near the robot
SHAPES = {
    "post": [(-2, -8), (2, -8), (2, 6), (-2, 6)],
    "cone": [(0, -8), (5, 6), (-5, 6)],
    "log": [(-7, -2), (7, -2), (7, 3), (-7, 3)],
}


def scene(kind, place=HIGH, aside=0, ink=(40, 40, 120)):
    picture = np.full((72, 96, 3), (75, 125, 50), np.uint8)
    picture[:22] = 150, 190, 240
    middle = 12 * (place % 8) + 6 + aside, 12 * (place // 8) + 4
    return cv2.fillPoly(picture, [np.add(SHAPES[kind], middle)], ink)


def test_a_fixation_shows_a_things_shape_wherever_in_a_place_it_stands():
    eye = Fixations()
    post, moved, cone = (
        eye.at(eye.encode(it), HIGH)
        for it in (scene("post", aside=-4), scene("post", aside=4), scene("cone", aside=-4))
    )
    assert np.linalg.norm(post - moved) < 0.7 * np.linalg.norm(post - cone)
    assert eye.at(eye.encode(scene("post")), LOW) is None


@pytest.mark.parametrize(("horizon", "fov_deg"), [(0, 120), (0.9, 30), (1, 30), (1, 120)])
def test_any_camera_that_is_allowed_gives_numbers(horizon, fov_deg):
    assert np.isfinite(Fixations(horizon=horizon, fov_deg=fov_deg).encode(scene("post"))).all()


@pytest.fixture
def brain(tmp_path):
    with open_brain(tmp_path / "a.brain", "campus-eye") as brain:
        for kind, place in (("post", HIGH), ("cone", HIGH), ("log", LOW)):
            brain.teach({"type": kind, "place": place}, camera=scene(kind, place))
        yield brain


def named(brain, picture):
    brain.reset()
    return brain.predict(camera=picture, impose={"place": HIGH + 2})["type"]


@pytest.mark.parametrize("kind", ["post", "cone"])
def test_it_names_a_thing_in_another_colour_and_place_and_shows_the_memory(brain, kind):
    assert named(brain, scene(kind, HIGH + 2, 3, (200, 60, 40))) == kind
    closest = next(it for it in brain.why() if it.memory.area == "campus_naming")
    assert closest.says == {"type": kind} and closest.picture().std() > 10


def test_a_type_that_was_never_touched_by_the_horizon_keeps_its_name_there(brain):
    assert named(brain, scene("log", HIGH + 2)) == "log"
    brain.lesson("a slip")
    brain.teach({"type": "log", "place": HIGH}, camera=scene("log"))
    brain.undo()
    assert named(brain, scene("log", HIGH + 2)) == "log"


def test_one_touch_corrects_a_name_and_forgetting_it_brings_the_old_one_back(brain):
    picture = scene("post", HIGH + 2)
    brain.lesson("a correction")
    brain.teach({"type": "bollard", "place": HIGH + 2}, camera=picture)
    assert named(brain, picture) == "bollard"
    brain.undo()
    assert named(brain, picture) == "post"
