"""Attention over several frames: what it keeps to, and what a word asks for."""

import cv2
import numpy as np
import pytest

from toddle import open as open_brain
from toddle.runtime.agent.scanner import Found
from toddle.runtime.agent.traces import Traces
from toddle.sensors.senses import SOUND_HZ
from toddle.sim.tasks import voice

from .test_attention import TAUGHT, scene

POST, LOG, BAR = np.array([0.9, 0.1]), np.array([0.1, 0.9]), 0.34


def thing(place, votes=POST, pull=0.8):
    return Found(place, pull, None, None, votes, ())


def after(*frames):
    traces = Traces(2, BAR)
    for things in frames:
        traces.add(things)
    return traces


def test_a_name_follows_a_thing_through_a_missed_frame_and_a_wrong_one():
    traces = after(*[[thing(18), thing(22, LOG)]] * 5, [], [thing(17, LOG), thing(23, LOG)])
    assert [traces.votes[place].argmax() for place in (17, 23)] == [0, 1]


def test_a_thing_that_has_gone_does_not_name_the_next_one():
    assert after(*[[thing(18)]] * 40, *[[]] * 8, [thing(18, LOG)]).votes[18].argmax() == 1


def test_frames_too_faint_to_be_found_do_not_make_a_thing_worth_minding():
    weak, faint = thing(18, pull=0.46), thing(18, pull=0.26)
    assert after(*[[weak]] * 3).is_lasting(weak)
    assert not after([weak], *[[faint]] * 10, [weak]).is_lasting(weak)


def post(grey, place=38):
    x, y = 24 * (place % 8) + 12, 24 * (place // 8) + 12
    return cv2.rectangle(scene(), (x - 3, y - 13), (x + 3, y + 13), (grey,) * 3, -1)


def spoken():
    hush = np.zeros(SOUND_HZ // 2, np.float32)
    return np.concatenate([hush, voice.say(voice.WORDS[0], np.random.default_rng(0)), hush])


@pytest.fixture(scope="module")
def brain(tmp_path_factory):
    """Its one word asks for a post."""
    with open_brain(tmp_path_factory.mktemp("traces") / "a.brain", "raw") as brain:
        for seed, kind in enumerate(("post", "log", "post", "log")):
            brain.teach({"type": kind, "place": TAUGHT}, camera=scene(seed, **{kind: TAUGHT}))
        brain.teach({"word": "pole"}, sound=spoken())
        brain.reset()
        brain.teach({"type": "post", "place": TAUGHT}, camera=scene(post=TAUGHT), sound=spoken())
        yield brain


def test_it_keeps_to_a_thing_that_has_faded_too_far_to_be_found_afresh(brain):
    def attends(*greys):
        brain.reset()
        return ["place" in brain.predict(camera=post(it)) for it in greys][-1]

    faint = next(grey for grey in range(140, 150) if not attends(grey))
    assert attends(100, faint)
    assert not attends(100, 150)


def sought(brain, picture):
    brain.reset()
    brain.predict(camera=picture, sound=spoken())
    return brain.predict(camera=picture).get("place")


def test_a_word_finds_its_thing_in_a_crowd_of_plainer_ones(brain):
    logs = [scene(place, log=place) for place in (9, 12, 14, 25, 28, 41, 44)]
    assert sought(brain, np.min([*logs, post(143)], axis=0)) == 38


def test_a_word_finds_no_thing_of_another_type(brain):
    assert sought(brain, scene(log=17)) is None


def test_a_doubtful_obstacle_slows_it_but_does_not_take_its_eye_off_a_plain_thing(tmp_path):
    with open_brain(tmp_path / "a.brain", "campus") as brain:
        brain.teach({"steering": 0.0, "throttle": 0.8}, camera=scene())
        slowing = {"type": "post", "place": 38, "steering": 0.0, "throttle": 0.3}
        brain.teach(slowing, camera=post(40))
        brain.teach({"type": "log", "place": 9, "brake": 0.0}, camera=scene(log=9))

        def said(grey):
            brain.reset()
            view = np.minimum(post(grey), scene(log=9))
            return [brain.predict(camera=view) for _ in range(6)][-1]

        slowed = [it["type"] for it in map(said, (40, *range(140, 149))) if it.get("brake")]
        assert (slowed[0], slowed[-1]) == ("post", "log")
