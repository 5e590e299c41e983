import errno
import random
import resource
import shutil
import signal

import pytest
from support.cli import eventually, spawn, toddle
from support.tubs import frame

from toddle import open as open_brain
from toddle.dn_core import BrainError, log
from toddle.effectors.drive import STOP
from toddle.effectors.guidance import Guidance
from toddle.runtime import loop
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain, KeptBrain, writer
from toddle.runtime.clock import FastClock
from toddle.runtime.research.bench.kills import kill
from toddle.runtime.sources import Library
from toddle.sensors.senses import Senses


def steer(brain, step):
    Agent(brain, ["tub"]).tick(Senses(frame(step / 9)), Guidance(teach={"steering": step / 9}))


@pytest.fixture
def full_disk(monkeypatch):
    """Names the files that cannot be written."""
    full, append = set(), log.append

    def failing(path, *arguments, **keywords):
        if any(name in str(path) for name in full):
            raise OSError(errno.ENOSPC, "No space left on device")
        return append(path, *arguments, **keywords)

    monkeypatch.setattr(log, "append", failing)
    monkeypatch.setattr(writer, "RETRY_S", 0)
    return full


def test_a_killed_brain_opens_in_a_state_that_it_was_in(tmp_path):
    moments = random.Random(0)
    for _ in range(4):
        kill(tmp_path / "a.brain", moments.uniform(0.5, 2))
    assert Brain.load(tmp_path / "a.brain").network.age > 4


def test_a_write_torn_anywhere_leaves_the_state_before_it_and_a_cut_copy_is_refused(tmp_path):
    with KeptBrain.open(path := tmp_path / "a.brain") as brain:
        brain.equip(["tub"])
        files, digests = [], []
        for step in range(2):
            steer(brain, step)
            brain.flush()
            files.append(path.read_bytes())
            digests.append(brain.digest())
    for length in range(len(files[0]), len(files[1]), 499):
        path.write_bytes(files[0] + files[1][len(files[0]) : length])
        assert Brain.load(path).digest() == digests[0]
        assert toddle("undo", path)["neurons"] == 0
        path.write_bytes(files[1][:length])
        with pytest.raises(BrainError, match="damaged"):
            Brain.load(path)


def test_a_copy_of_the_file_alone_is_whole_soon_after_a_lesson(tmp_path):
    with open_brain(tmp_path / "a.brain") as brain:
        for step in range(5):
            brain.lesson(f"lesson {step}")
            brain.teach({"steering": step / 9, "throttle": 0.5}, camera=frame(step / 9))
        eventually(
            lambda: (
                brain.path.exists()
                and len(Brain.load(shutil.copy(brain.path, tmp_path / "b")).lessons) == 5
            )
        )
        assert Brain.load(tmp_path / "b").digest() == brain.brain.digest()


def test_a_lesson_only_adds_to_the_file(tmp_path, tub):
    toddle("teach", path := tmp_path / "a.brain", tub)
    before = path.read_bytes()
    toddle("teach", path, tub, "--part", "0:2%")
    after = path.read_bytes()
    assert after[log.START : len(before)] == before[log.START :]
    assert len(after) < 1.1 * len(before)


def test_a_file_that_is_replaced_under_a_run_is_never_mixed_with_it(tmp_path, tub):
    toddle("teach", tmp_path / "b.brain", tub)
    with KeptBrain.open(path := tmp_path / "a.brain") as brain:
        brain.equip(["tub"])
        steer(brain, 0)
        brain.flush()
        shutil.copy(tmp_path / "b.brain", path)
        steer(brain, 1)
    assert Brain.load(path).digest() == brain.digest()


def test_saving_recovers_when_the_disk_does_and_says_so(tmp_path, full_disk):
    with KeptBrain.open(path := tmp_path / "a.brain") as brain:
        brain.equip(["tub"])
        steer(brain, 0)
        brain.flush()
        full_disk.add("a.brain")
        steer(brain, 1)
        assert "Free some space" in eventually(lambda: brain.keep() or brain.fault)
        steer(brain, 2)
        full_disk.clear()
        eventually(
            lambda: (
                brain.keep() or (not brain.fault and Brain.load(path).digest() == brain.digest())
            )
        )


def test_a_brain_that_cannot_be_saved_at_the_end_goes_where_its_user_says(tmp_path, full_disk):
    full_disk.add("a.brain")

    def teach():
        with KeptBrain.open(tmp_path / "a.brain", rescue=lambda _: tmp_path / "elsewhere") as brain:
            brain.equip(["tub"])
            steer(brain, 0)

    with pytest.raises(BrainError, match=r"all of it is in .*elsewhere"):
        teach()
    assert Brain.load(tmp_path / "elsewhere").network.age == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_brain_and_ends_the_recording(tmp_path, tub, number):
    brain, recording = tmp_path / "a.brain", tmp_path / "run.mcap"
    with spawn("teach", brain, *[tub] * 200, "--record", recording) as process:
        eventually(lambda: brain.exists() and Brain.load(brain).network.age)
        process.send_signal(number)
        _, errors = process.communicate()
    assert (process.returncode, "is saved" in errors) == (128 + number, True)
    replayed = toddle("replay", recording)
    assert (replayed["digest"], replayed["cut"]) == (toddle("inspect", brain)["digest"], False)


def test_the_motors_are_stopped_however_the_loop_ends(tub):
    def interrupt(tick):
        if tick.number == 3:
            raise KeyboardInterrupt

    brain, body, drives = Brain(), Library([tub]).play(teaching=True), []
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


def test_a_new_skill_is_saved_with_its_lesson(tmp_path, tub):
    toddle("teach", path := tmp_path / "a.brain", tub, "--part", "0:5%")
    with open_brain(path, "things-raw") as opened:
        opened.teach({"thing": "line"}, camera=frame(0))
        opened.brain.flush()
        saved = Brain.load(path)
    assert (saved.digest(), saved.config) == (opened.brain.digest(), opened.brain.config)
