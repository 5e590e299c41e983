"""Lessons: none harms another, and any can be taken out."""

import numpy as np
import pytest
from support.cli import invoke, refusal, toddle
from support.pictures import EMPTY, shape, write_things
from support.tubs import frame, write_tub

from toddle import open as open_brain
from toddle.dn_core import BrainError
from toddle.runtime.brain import Brain, KeptBrain
from toddle.runtime.brain import brain as brains


@pytest.fixture
def things(tmp_path):
    with open_brain(tmp_path / "a.brain", "things-raw") as brain:
        yield brain


def show(brain, name, kinds, seed=0):
    brain.lesson(name)
    for n, kind in enumerate(kinds):
        brain.teach({"thing": name}, camera=shape(kind, [seed, n], still=True))


def answers(brain, kind):
    def answer(n):
        brain.reset()
        return brain.predict(camera=shape(kind, [99, n], still=True))["thing"]

    return {answer(n) for n in range(5)}


@pytest.mark.parametrize(
    "lesson",
    [[EMPTY] * 3 + ["disc"] * 40, ["disc"] * 40 + [EMPTY] * 15, [EMPTY] * 15 + ["disc"] * 60],
    ids=["a slip", "let go late", "pressed early"],
)
def test_empty_frames_in_a_things_lesson_leave_nothing_as_it_was(things, lesson):
    show(things, "nothing", [EMPTY] * 150)
    show(things, "duck", lesson, seed=1)
    assert (answers(things, EMPTY), answers(things, "disc")) == ({"nothing"}, {"duck"})


@pytest.mark.parametrize("wrong", ["cup", "nothing"])
def test_half_a_second_corrects_a_name_until_it_is_undone(things, wrong):
    show(things, wrong, ["disc"] * 150)
    show(things, "mug", ["disc"] * 15, seed=1)
    assert answers(things, "disc") == {"mug"}
    things.undo()
    assert answers(things, "disc") == {wrong}


def test_short_driving_lessons_in_like_scenes_all_stand(tmp_path):
    lessons = {-0.9: (-0.7, 0.7), -0.3: (0.0, 0.7), 0.3: (0.7, 0.7), 0.9: (0.0, 0.0)}
    with open_brain(tmp_path / "a.brain", "campus") as brain:
        for bend, (steering, throttle) in lessons.items():
            brain.predict(camera=frame(0))
            brain.lesson("phone")
            for n in range(20):
                brain.teach({"steering": steering, "throttle": throttle}, camera=frame(bend, n))
        for bend, taught in lessons.items():
            brain.reset()
            said = brain.predict(camera=frame(bend, 99))
            assert (said["steering"], said["throttle"]) == pytest.approx(taught, abs=0.05)


def test_undo_returns_to_every_earlier_digest_and_restore_to_every_later(tmp_path, tub):
    brain, contrary = tmp_path / "a.brain", write_tub(tmp_path / "contrary", sign=-1)
    digests = [
        toddle("teach", brain, (tub, contrary)[n % 2], "--part", f"{n}:{n + 15}%")["digest"]
        for n in range(12)
    ]
    assert len(set(digests)) == len(digests)
    assert [toddle("undo", brain)["digest"] for _ in digests][:-1] == digests[-2::-1]
    assert "no lesson to take back" in refusal("undo", brain)
    assert [toddle("restore", brain)["digest"] for _ in digests] == digests


def test_a_brain_that_forgets_a_lesson_is_one_that_never_had_it(tmp_path, tub):
    parts = "0:30%", "30:60%", "60:100%"
    for part in parts:
        toddle("teach", tmp_path / "all", tub, "--part", part)
    for part in parts[::2]:
        never = toddle("teach", tmp_path / "never", tub, "--part", part)
    assert toddle("forget", tmp_path / "all", 2)["digest"] == never["digest"]
    assert toddle("purge", tmp_path / "all")["digest"] == never["digest"]
    toddle("teach", tmp_path / "all", tub, "--part", "0:5%")
    assert [it["number"] for it in toddle("inspect", tmp_path / "all")["lessons"]] == [1, 3, 4]
    assert "no lesson 2" in refusal("restore", tmp_path / "all", 2)


def test_after_a_purge_nothing_of_a_lesson_is_in_the_file(things):
    show(things, "cup", ["disc"] * 3)
    show(things, "secret", ["bar"] * 3, seed=1)
    picture = things.brain.network.weights("things", "things_box")[-1].tobytes()
    assert "secret" in things.forget("Secret")
    things.brain.flush()
    assert picture in things.path.read_bytes()
    things.purge()
    left = b"".join(path.read_bytes() for path in things.path.parent.iterdir())
    assert (picture[:200] in left, b"secret" in left, b"cup" in left) == (False, False, True)


def test_a_name_is_renamed_but_never_onto_another(tmp_path):
    toddle("teach", brain := tmp_path / "a", write_things(tmp_path / "p"), "--config", "things-raw")
    toddle("rename", brain, "disc", "سی\u200cدی")
    assert toddle("inspect", brain)["names"] == {"thing": ["bar", "cross", "سی\u200cدی"]}
    assert "already" in refusal("rename", brain, "bar", "Cross")
    assert "no name 'disc'" in refusal("rename", brain, "disc", "plate")


def test_lessons_are_listed_and_every_neuron_knows_its_own(tmp_path, tub):
    path = tmp_path / "a.brain"
    toddle("teach", path, tub, "--part", "0:10%")
    elders = Brain.load(path).network.neurons["tub"]
    toddle("teach", path, tub, "--part", "10:50%")

    lessons = toddle("inspect", path)["lessons"]
    assert [lesson["steps"] for lesson in lessons] == [12, 48]
    assert lessons[1]["source"] == f"{tub.name} (10:50%)"
    owners = [Brain.load(path).lesson_of("tub", n).number for n in (0, elders - 1, elders)]
    assert owners == [1, 1, 2]
    assert "recognisable pictures" in invoke("inspect", path).stdout


def test_the_file_is_little_more_than_its_neurons_however_many_lessons(tmp_path, tub):
    for _ in range(10):
        toddle("teach", path := tmp_path / "a.brain", tub, tub)
    network = Brain.load(path).network
    weights = sum(
        network.weights(a, it).nbytes for a, y in network.genome.y.items() for it in y.reads
    )
    assert path.stat().st_size < 1.5 * weights


def test_teaching_is_refused_when_memory_is_short(things, monkeypatch):
    monkeypatch.setattr(brains, "SPARE_BYTES", np.inf)
    with pytest.raises(BrainError, match="toddle purge"):
        show(things, "cup", ["disc"])
    assert not things.lessons


def test_a_second_writer_is_refused_even_through_a_link(tmp_path, tub):
    path = tmp_path / "a.brain"
    toddle("teach", path, tub, "--part", "0:10%")
    (tmp_path / "link.brain").symlink_to(path)
    with KeptBrain.open(path):
        assert "another Toddle is writing" in refusal("teach", tmp_path / "link.brain", tub)
        assert "another Toddle is writing" in refusal("undo", path)
        assert toddle("inspect", path)["age"] == 12


def test_a_brain_and_its_recording_are_private_and_write_protection_holds(tmp_path, tub):
    brain, recording = tmp_path / "a.brain", tmp_path / "a.mcap"
    toddle("teach", brain, tub, "--part", "0:10%", "--record", recording)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}
    brain.chmod(0o444)
    before = brain.read_bytes()
    assert "write-protected" in refusal("undo", brain)
    assert brain.read_bytes() == before


@pytest.mark.parametrize("command", [["undo"], ["inspect"], ["teach", "nowhere"], ["forget", 1]])
def test_a_refused_command_leaves_nothing_behind(tmp_path, command):
    assert refusal(command[0], tmp_path / "none.brain", *command[1:])
    assert not list(tmp_path.iterdir())
