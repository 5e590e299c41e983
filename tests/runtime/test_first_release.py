"""Files of format version 1. They are never made again: a new version adds its own beside them."""

import json
import shutil

import pytest
from support import ROOT
from support.cli import invoke, toddle
from support.listening import hear, joined, say

from toddle.dn_core import load
from toddle.runtime.brain import Brain


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(ROOT / "tests/formats", tmp_path / "formats")


def test_they_open_whole_and_are_not_changed_by_reading(old):
    expected = json.loads((old / "v1.json").read_text())
    for name in ("v1.brain", "v1-crashed.brain"):
        before, facts = (old / name).read_bytes(), toddle("inspect", old / name)
        assert {key: facts[key] for key in expected[name]} == expected[name]
        assert (old / name).read_bytes() == before
    replayed = toddle("replay", old / "v1.mcap")
    assert (replayed["same"], replayed["ticks"]) == (True, expected["v1.mcap"]["ticks"])
    assert toddle("undo", old / "v1.brain")["digest"] == expected["digest before the last lesson"]


@pytest.mark.parametrize("name", ["v1-lessons.brain", "v1-lessons-crashed.brain"])
def test_a_migrated_brain_keeps_its_names_its_lessons_and_every_undo(old, name):
    """Its lessons include a takeover and a punishment, which changed older neurons."""
    digests, names = json.loads((old / "v1-lessons.json").read_text()).values()
    facts = toddle("inspect", brain := old / name)
    assert (facts["digest"], facts["names"]) == (digests[-1], names)
    assert [toddle("undo", brain)["digest"] for _ in facts["lessons"]] == digests[-2::-1]
    assert [toddle("restore", brain)["digest"] for _ in facts["lessons"]] == digests[1:]
    assert not (old / f"{name}.journal").exists()
    assert load(brain).network.neurons == facts["areas"]


def test_it_keeps_the_senses_that_it_was_taught_with_and_goes_on_learning(old, tub):
    toddle("teach", brain := old / "v1-lessons.brain", tub, "--config", "tub")
    assert [word for _, word in hear(Brain.load(brain), joined([say("left", 3)], 0.001)[0])] == [
        "left"
    ]
    assert toddle("inspect", brain)["models"] == {}


def test_a_recording_of_several_lessons_and_an_undo_replays_and_teaches(old):
    assert toddle("replay", old / "v1-lessons.mcap")["same"]
    toddle("teach", old / "new.brain", old / "v1-lessons.mcap", "--config", "raw")
    assert toddle("inspect", old / "new.brain")["names"] == {"thing": ["line"], "word": ["left"]}


def test_a_copy_that_lacks_its_journal_says_so(old):
    (old / "v1-lessons-crashed.brain.journal").unlink()
    assert "lacks its journal" in invoke("inspect", old / "v1-lessons-crashed.brain").stderr
