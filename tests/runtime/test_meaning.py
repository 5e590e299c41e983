"""A word or a gesture comes to mean what the teacher did, or pointed at, when it came."""

from dataclasses import replace

import numpy as np
import pytest
from support.cli import toddle
from support.listening import joined, say
from support.pictures import EMPTY, shape
from support.tubs import frame

from toddle import config
from toddle import open as open_brain
from toddle.effectors.drive import CAR
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain
from toddle.runtime.live.body import CAMERA, LiveBody
from toddle.runtime.live.commands import Impose, Plain, Teach
from toddle.runtime.live.operator import Operator
from toddle.runtime.research.experiments.pairing import cut
from toddle.sensors.senses import Senses

ROAD, AHEAD = frame(0), {"steering": 0.0, "throttle": 0.5}


def blocks(word, seed):
    stream, _ = joined([say(word, seed)], 0.001, seed)
    return [stream[at : at + 533] for at in range(0, len(stream), 533)]


class Live:
    """A campus brain at a console, with a clock that the test holds."""

    def __init__(self):
        self.brain, self.now = Brain(), 0.0
        self.brain.equip(["campus", "words"], config.load("words-raw"))
        self.agent = Agent(self.brain, ["campus", "words"])
        body = LiveBody("campus", Senses, CAMERA, CAR, lambda _: None, 1.0, simulated=True)
        self.operator = Operator(self.agent, body, now=lambda: self.now)
        for word in ("left", "right", "stop"):
            for seed in range(3):
                self.speak(word, seed, {"word": word})
        self.wait(70)
        self.wait(10, AHEAD)

    def tick(self, sound, values=None):
        self.now += 1 / 30
        self.operator.obey(Teach(do="teach", values=values) if values else Plain(do="release"))
        senses = Senses(ROAD, sound)
        guidance = replace(self.operator.guide(senses), encoded=None)  # waits for the ear
        self.operator(tick := self.agent.tick(senses, guidance))
        return tick

    def speak(self, word, seed, values=None):
        return [self.tick(block, values) for block in blocks(word, seed)][-1]

    def wait(self, ticks, values=None):
        hush = np.random.default_rng(0).normal(0, 0.001, (ticks, 533)).astype(np.float32)
        return [self.tick(block, values) for block in hush][-1]

    def pair(self, word, steering):
        """Drive on until the word is heard, and then turn."""
        wheel = AHEAD
        for block in blocks(word, 0):
            wheel = AHEAD | {"steering": steering} if self.tick(block, wheel).held else AHEAD
        self.wait(40, wheel)
        self.wait(40, AHEAD)


def test_a_learned_meaning_comes_before_the_table_and_passes_and_can_be_undone():
    live = Live()
    assert live.speak("left", 5).guidance.impose["direction"] == 0
    live.now += 10
    live.wait(70)
    live.pair("left", 0.8)

    obeying = live.speak("left", 6)
    assert obeying.drive.steering == pytest.approx(0.8, abs=0.15)
    assert obeying.guidance.impose["direction"] == 1
    assert {"words", "campus_by_word"} <= {it.area for it in obeying.thoughts["campus"].because}
    assert live.wait(70).drive.steering == pytest.approx(0, abs=0.1)
    assert live.speak("right", 7).drive.steering == pytest.approx(0, abs=0.1)
    assert live.speak("stop", 8).drive == (0, 0)


def test_a_name_said_while_pointing_makes_it_look_for_that(monkeypatch):
    live = Live()
    monkeypatch.setattr(config.Skill, "order", lambda *_: None)  # so that these words are free
    live.operator.obey(Impose(do="impose", values={"place": 28}))
    live.speak("left", 5)
    live.operator.obey(Impose(do="impose", values={"place": None}))
    assert live.brain.names["type"] == ["left"]
    assert "a word for the type" in live.brain.lessons[-1].source
    live.speak("right", 6)
    asked = live.speak("left", 7).thoughts["campus"]
    assert "campus_by_word" in {it.area for it in asked.because}
    assert asked.answers["type"].value == "left"


def test_gestures_steer_through_their_synapses_and_replay_exactly(tmp_path):
    path, recording = tmp_path / "a.brain", tmp_path / "a.mcap"
    (settings := tmp_path / "both.toml").write_text(
        '[campus]\nbase = "campus"\n[things]\nbase = "things-raw"'
    )

    def steering(kind):
        said = [brain.predict(camera=ROAD, webcam=shape(kind, 50 + n)) for n in range(45)]
        return said[-1]["steering"]

    with open_brain(path, settings, record=recording) as brain:
        for kind in (EMPTY, "disc", "cross"):
            brain.lesson(kind)
            for n in range(10):
                brain.teach({"thing": "nothing" if kind == EMPTY else kind}, camera=shape(kind, n))
        for kind, turn in ((EMPTY, 0.0), ("disc", -0.8), ("cross", 0.8)):
            brain.reset()
            for n in range(20):
                brain.teach(AHEAD | {"steering": turn}, camera=ROAD, webcam=shape(kind, n))
        assert [*map(steering, ("cross", "disc", EMPTY))] == pytest.approx([0.8, -0.8, 0], abs=0.15)
        digest = brain.inspect()["digest"]
    assert toddle("replay", recording, "--into", tmp_path / "b.brain")["digest"] == digest
    with open_brain(path) as brain:
        cut(brain, "thing")
        assert not brain.brain.network.weights("campus_by_thing", "thing").any()
        assert steering("disc") == pytest.approx(0, abs=0.15)
