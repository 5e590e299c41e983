"""Lessons and undo."""

import pytest
from support.cli import refusal, toddle
from support.tubs import write_tub

from toddle.runtime.brain import UNDO_DEPTH, Brain, KeptBrain


def test_undo_returns_to_each_earlier_digest_down_to_its_depth(tmp_path, tub):
    brain, contrary = tmp_path / "a.brain", write_tub(tmp_path / "contrary", sign=-1)
    digests = [
        toddle("teach", brain, (tub, contrary)[n % 2], "--part", f"{n}:{n + 15}%")["digest"]
        for n in range(UNDO_DEPTH + 2)
    ]
    assert len(set(digests)) == len(digests)
    for digest in reversed(digests[1:-1]):
        toddle("undo", brain)
        assert toddle("inspect", brain)["digest"] == digest
    assert "no more lessons" in refusal("undo", brain)


def test_a_brain_goes_on_after_an_undo_as_if_the_lesson_had_never_been(tmp_path, tub):
    for name in ("plain", "undone"):
        toddle("teach", tmp_path / name, tub, "--part", "0:30%")
    toddle("teach", tmp_path / "undone", write_tub(tmp_path / "contrary", sign=-1))
    toddle("undo", tmp_path / "undone")
    plain, undone = (toddle("teach", tmp_path / name, tub) for name in ("plain", "undone"))
    assert plain == undone


def test_lessons_are_listed_and_every_neuron_knows_its_own(tmp_path, tub):
    path = tmp_path / "a.brain"
    toddle("teach", path, tub, "--part", "0:10%")
    elders = Brain.load(path).network.neurons["tub"]
    toddle("teach", path, tub, "--part", "10:50%")

    lessons = toddle("inspect", path)["lessons"]
    assert [lesson["steps"] for lesson in lessons] == [12, 48]
    assert lessons[1]["source"] == f"{tub.name} (10:50%)"
    assert lessons[0]["time"] <= lessons[1]["time"]
    assert [Brain.load(path).lesson_of("tub", n) for n in (0, elders - 1, elders)] == [1, 1, 2]


def test_a_second_writer_is_refused_even_through_a_link(tmp_path, tub):
    path = tmp_path / "a.brain"
    toddle("teach", path, tub, "--part", "0:10%")
    (tmp_path / "link.brain").symlink_to(path)
    with KeptBrain.open(path):
        assert "another Toddle is writing" in refusal("teach", tmp_path / "link.brain", tub)
        assert "another Toddle is writing" in refusal("undo", path)
        assert toddle("inspect", path)["age"] == 12


@pytest.mark.parametrize("command", ["undo", "inspect"])
def test_a_missing_brain_is_not_created(tmp_path, command):
    assert "none.brain" in refusal(command, tmp_path / "none.brain")
    assert not list(tmp_path.iterdir())
