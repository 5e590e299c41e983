"""Attention by shape, with the raw eye, on made-up pictures in any colours."""

import cv2
import numpy as np
import pytest

from toddle import open as open_brain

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
