"""Who may do what to a live robot, on a clock that the test holds."""

import json
import threading
from dataclasses import replace

import numpy as np
import pytest
from support.cli import eventually
from support.listening import joined, say
from support.tubs import frame

from toddle import config
from toddle.effectors.drive import CAR, STOP, Drive
from toddle.effectors.gate import Halt
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain
from toddle.runtime.live.body import CAMERA, LiveBody
from toddle.runtime.live.commands import Edit, Mode, Plain, Refusal, Teach, Urge
from toddle.runtime.live.operator import Operator
from toddle.sensors.senses import Senses

AHEAD = {"steering": 0.0, "throttle": 1.0}
SCENE = frame(0)


class Bench:
    def __init__(self):
        self.brain, self.now = Brain(), 0.0
        self.brain.equip(["tub", "words"], config.load("words-raw"))
        self.agent = Agent(self.brain, ["tub", "words"])
        self.start(0.3)

    def start(self, top_speed):
        body = LiveBody("tub", Senses, CAMERA, CAR, lambda _: None, top_speed, simulated=True)
        self.operator = Operator(self.agent, body, now=lambda: self.now)

    def do(self, do, who="ann", **fields):
        self.operator.obey(
            (Teach if fields else Edit if do == "undo" else Plain)(do=do, who=who, **fields)
        )

    def tick(self, count=1, camera=SCENE, sound=None):
        for _ in range(count):
            self.now += 1 / 30
            senses = Senses(camera, sound)
            guidance = replace(self.operator.guide(senses), encoded=None)  # waits for the ear
            self.operator(tick := self.agent.tick(senses, guidance))
        return tick.drive

    def drive(self, ticks, values=AHEAD):
        for _ in range(ticks):
            self.do("teach", values=values)
            self.tick()
        self.do("release")

    def speak(self, word, seed):
        stream, _ = joined([say(word, seed)], 0.001)
        return [self.tick(sound=stream[at : at + 533]) for at in range(0, len(stream), 533)][-1]


@pytest.fixture
def bench():
    bench = Bench()
    bench.drive(5)
    return bench


def test_let_go_it_drives_on_under_the_cap(bench):
    assert bench.tick(30) == pytest.approx(Drive(0, 0.3))


def test_a_taught_brain_does_not_move_until_it_is_told_to(bench):
    bench.start(0.2)
    assert bench.tick(30) == STOP
    bench.do("go")
    assert bench.tick().throttle == 0.2


def test_neither_braking_nor_undoing_nor_an_early_go_starts_a_robot(bench):
    bench.tick(60)
    bench.drive(2, {"steering": 0.1, "throttle": 1.0})
    bench.do("teach", values={"steering": 0, "throttle": 0})
    bench.do("undo")
    assert bench.tick(5) == STOP

    bench.start(0.3)
    bench.drive(3, {"steering": 0, "throttle": 0})
    assert bench.tick() == STOP

    bench.start(0.3)
    bench.do("go")
    bench.tick(camera=None)
    assert bench.tick() == STOP


def test_a_driving_teacher_who_goes_quiet_stops_it_within_half_a_second(bench):
    bench.do("teach", values=AHEAD, seconds=60)
    assert bench.tick(3) != STOP
    assert bench.tick(11) == STOP == bench.tick(60)
    assert bench.operator.gate.why is Halt.LINK


def test_no_picture_stops_even_a_teacher_and_then_it_waits_for_go(bench):
    bench.do("teach", values=AHEAD)
    assert bench.tick(camera=None) == STOP
    bench.do("release")
    assert bench.tick() == STOP
    bench.do("go")
    assert bench.tick() != STOP


def test_one_teacher_has_control_but_anybody_may_stop(bench):
    with pytest.raises(Refusal, match="ann has control"):
        bench.do("teach", who="bob", values=AHEAD)
    bench.do("stop", who="bob")
    with pytest.raises(Refusal, match="told to stop"):
        bench.do("teach", values=AHEAD)
    assert bench.tick() == STOP
    bench.do("take", who="bob")
    bench.do("go", who="bob")
    assert bench.tick() != STOP
    bench.tick(100)
    assert bench.operator.holder is None


def test_a_frozen_brain_can_be_driven_and_learns_nothing(bench):
    digest = bench.brain.digest()
    bench.do("freeze")
    bench.do("teach", values={"steering": 1.0, "throttle": 0.1})
    assert (bench.tick(), bench.brain.digest()) == (Drive(1, 0.1), digest)


def test_an_unbroken_stretch_is_one_lesson_and_undo_waits_for_the_tick(bench):
    bench.tick(5)
    bench.drive(5)
    digest = bench.brain.digest()
    bench.tick(60)
    bench.drive(5, {"steering": 1.0, "throttle": 0.2})
    assert [lesson.source for lesson in bench.brain.lessons] == ["ann: driving"] * 2

    ask = bench.operator.inbox.ask
    asking = threading.Thread(target=ask, args=[json.dumps({"do": "undo", "who": "ann"}).encode()])
    asking.start()
    eventually(lambda: bench.tick() and not asking.is_alive())
    assert bench.brain.digest() == digest


@pytest.mark.parametrize("pictures", [50, 2_000])
def test_a_second_of_correction_overrules_minutes_of_habit(bench, pictures):
    for seed in range(2_000):
        bench.do("teach", values={"steering": -0.8, "throttle": 0.3})
        bench.tick(camera=frame(0, seed % pictures))
    for seed in range(pictures, pictures + 30):
        bench.do("teach", values={"steering": 0.8, "throttle": 0.3})
        bench.tick(camera=frame(0, seed))
    bench.do("release")
    assert bench.tick(5, camera=frame(0, pictures + 49)).steering > 0.6


def test_it_does_so_in_a_scene_with_no_noise_too(bench):
    bench.drive(2_000, {"steering": -0.8, "throttle": 0.3})
    bench.drive(30, {"steering": 0.8, "throttle": 0.3})
    assert bench.tick(5).steering > 0.6


def test_a_takeover_corrects_one_stretch_of_many_laps_and_can_be_undone(bench):
    def lap(number, part=slice(None), steering=None):
        for n, bend in list(enumerate(np.linspace(-1, 1, 60)))[part]:
            if steering:
                bench.do("teach", values={"steering": steering, "throttle": 0.3})
            yield bench.tick(camera=frame(bend, 60 * number + n)).steering

    for number in range(20):
        list(lap(number, steering=-0.8))
    bench.do("release")
    list(lap(20, slice(40)))
    digest = bench.brain.digest()
    list(lap(20, slice(40, None), steering=0.8))
    bench.do("release")
    steered = list(lap(21))
    assert max(steered[5:30]) < -0.7
    assert min(steered[43:]) > 0.7
    bench.brain.undo()
    assert bench.brain.digest() == digest


def test_taught_words_command_the_robot_but_never_lift_a_teachers_stop(bench):
    for word in ("stop", "go", "left"):
        bench.do("teach", values={"word": word}, seconds=60)
        assert [bench.speak(word, seed).throttle for seed in range(3)] == pytest.approx([0.3] * 3)
        bench.do("release")
    assert bench.speak("stop", 7) == STOP
    assert bench.speak("go", 7) != STOP
    assert bench.speak("left", 7).steering == -1
    bench.do("stop")
    assert bench.speak("go", 8) == STOP


def test_a_punishment_turns_it_from_its_steering_never_speeds_it_and_can_be_undone():
    bench = Bench()
    bench.drive(5, {"steering": 0.75, "throttle": 0.1})
    before, digest = bench.tick(40), bench.brain.digest()
    bench.operator.obey(Urge(do="punish", who="ann"))
    after = bench.tick(10)
    assert (after.steering < before.steering - 0.3, after.throttle) == (True, before.throttle)
    assert bench.brain.undo().source == "ann: punishment"
    assert bench.brain.digest() == digest


def test_in_practice_it_learns_its_own_driving_but_never_a_strange_scene(bench):
    bench.operator.obey(Mode(do="practise", who="ann"))
    age = bench.brain.network.age
    bench.tick(5)
    assert (bench.brain.network.age, bench.brain.lessons[-1].source) == (age + 5, "practice")
    assert bench.tick(5, camera=0 * SCENE).throttle == 0
    assert bench.brain.network.age == age + 5


def test_it_stands_still_while_it_dreams_and_until_it_is_told_to_go(bench):
    for on in (True, False):
        bench.operator.obey(Mode(do="dream", who="ann", on=on))
        assert bench.tick(3).throttle == 0
    bench.do("go")
    assert bench.tick().throttle > 0


def test_a_correction_overrules_an_earlier_reward(bench):
    bench.tick(10)
    bench.operator.obey(Urge(do="reward", who="ann"))
    bench.tick()
    bench.drive(30, {"steering": -0.8, "throttle": 1.0})
    assert bench.tick(10).steering < -0.6
