import random
import re
import resource
import shutil
import signal

import pytest
from support import victim
from support.cli import eventually, spawn, toddle
from support.tubs import frame

from toddle.effectors.drive import STOP
from toddle.effectors.guidance import Guidance
from toddle.runtime import loop
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain, KeptBrain, keeper
from toddle.runtime.clock import FastClock
from toddle.runtime.sources import Library, Part
from toddle.sensors.senses import Senses


def test_a_killed_brain_opens_and_has_lost_under_a_second(tmp_path):
    moments = random.Random(0)
    for _ in range(4):
        lost_s, _ = victim.kill(tmp_path / "a.brain", moments.uniform(0, 2.5))
        assert lost_s < 1
    brain = Brain.load(tmp_path / "a.brain")
    assert brain.lessons[-1].age <= brain.network.age > 4


def test_a_journal_torn_anywhere_gives_a_state_that_the_brain_was_in(tmp_path, monkeypatch):
    monkeypatch.setattr(keeper, "JOURNAL_EVERY_S", 0)
    (crashed := tmp_path / "crashed").mkdir()
    with KeptBrain.open(tmp_path / "a.brain") as brain:
        brain.equip(["tub"])
        agent, states = Agent(brain, ["tub"]), [brain.digest()]
        for step in range(8):
            teach = {"steering": step / 9} if step != 6 else {}
            guidance = Guidance(teach=teach, lesson="new" if step == 3 else None, undo=step == 6)
            agent.tick(Senses(frame(step / 9)), guidance)
            states.append(brain.digest())
        shutil.copy(tmp_path / "a.brain", crashed)
        journal = (tmp_path / "a.brain.journal").read_bytes()

    found = set()
    events = [event.start() for event in re.finditer(b'{"event"', journal)]
    for length in [*range(0, len(journal), 2_999), *events, len(journal)]:
        (crashed / "a.brain.journal").write_bytes(journal[:length] + bytes(40))
        found.add(Brain.load(crashed / "a.brain").digest())
    assert found == set(states)
    assert toddle("undo", crashed / "a.brain")["digest"] == states[3]
    assert not (crashed / "a.brain.journal").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_brain_and_ends_the_recording(tmp_path, tub, number):
    brain, recording = tmp_path / "a.brain", tmp_path / "run.mcap"
    with spawn("teach", brain, *[tub] * 200, "--record", recording) as process:
        eventually(lambda: brain.exists() and Brain.load(brain).network.age)
        process.send_signal(number)
        _, errors = process.communicate()
    assert (process.returncode, "is saved" in errors) == (128 + number, True)
    assert not brain.with_name("a.brain.journal").exists()
    replayed = toddle("replay", recording)
    assert (replayed["digest"], replayed["cut"]) == (toddle("inspect", brain)["digest"], False)


def test_the_motors_are_stopped_however_the_loop_ends(tub):
    def interrupt(tick):
        if tick.number == 3:
            raise KeyboardInterrupt

    brain, body, drives = Brain(), Library([tub], Part.parse("0:100%")).play(teaching=True), []
    brain.equip(["tub"])
    body.act = drives.append
    with pytest.raises(KeyboardInterrupt):
        loop.run(Agent(brain, ["tub"]), body, body, FastClock(), [interrupt])
    assert [drive == STOP for drive in drives] == [False] * 4 + [True]


def test_a_full_disk_ends_the_recording_and_harms_neither_brain_nor_loop(tmp_path, tub):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_500_000, 2_500_000))

    expected = toddle("teach", tmp_path / "twin.brain", tub)["digest"]
    recording = tmp_path / "run.mcap"
    arguments = "teach", tmp_path / "a.brain", tub, "--record", recording
    with spawn(*arguments, preexec_fn=small_files) as process:
        _, errors = process.communicate()
    assert process.returncode == 0
    assert "run.mcap has stopped" in errors
    assert toddle("inspect", tmp_path / "a.brain")["digest"] == expected
    replayed = toddle("replay", recording)
    assert replayed["cut"]
    assert 0 < replayed["ticks"] < 120


def test_a_new_skill_is_recovered_with_its_lesson(tmp_path, tub, monkeypatch):
    monkeypatch.setattr(keeper, "JOURNAL_EVERY_S", 0)
    toddle("teach", path := tmp_path / "a.brain", tub, "--part", "0:5%")
    with KeptBrain.open(path) as brain:
        brain.equip(["things"])
        Agent(brain, ["things"]).tick(Senses(frame(0)), Guidance(teach={"thing": "line"}))
        recovered = Brain.load(path)
    assert (recovered.digest(), recovered.config) == (brain.digest(), brain.config)


def test_a_journal_is_never_applied_to_another_brain(tmp_path, tub):
    victim.kill(tmp_path / "a.brain", 0.6)
    digest = toddle("teach", tmp_path / "b.brain", tub)["digest"]
    shutil.copy(tmp_path / "b.brain", tmp_path / "a.brain")
    assert toddle("inspect", tmp_path / "a.brain")["digest"] == digest
