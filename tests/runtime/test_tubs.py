"""`teach`, `test`, `inspect` and the Pilot, on tubs."""

import csv
import shutil

import numpy as np
import pytest
from support.cli import refusal, toddle
from support.tubs import frame, write_tub

from toddle.effectors.guidance import Guidance
from toddle.runtime import Pilot
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain
from toddle.sensors.files.tub import Tub
from toddle.sensors.senses import Senses


@pytest.fixture
def brain(tmp_path, tub):
    toddle("teach", tmp_path / "car.brain", tub, "--part", "0:70%")
    return tmp_path / "car.brain"


def predictions(brain, tub, *options):
    toddle("test", brain, tub, "--predictions", brain.with_suffix(".csv"), *options)
    with brain.with_suffix(".csv").open() as file:
        return list(csv.DictReader(file))


def test_it_steers_on_frames_that_it_was_never_taught(brain, tub):
    before = brain.read_bytes()
    steering = toddle("test", brain, tub, "--part", "70:100%")["scores"]["steering"]
    assert steering["count"] == 36
    assert steering["rmse"] < 0.35 * steering["constant_rmse"]
    assert brain.read_bytes() == before


def test_the_answers_in_a_test_never_reach_the_network(brain, tub, tmp_path):
    mirrored = write_tub(tmp_path / "mirrored", sign=-1)
    honest, lying = predictions(brain, tub), predictions(brain, mirrored)
    assert [row["predicted"] for row in honest] == [row["predicted"] for row in lying]
    assert honest[2]["taught"] != lying[2]["taught"]


def test_the_pilot_gives_the_numbers_of_a_test(brain, tub):
    rows, pilot, source = predictions(brain, tub, "--part", "70:100%"), Pilot(brain), Tub(tub)
    driven = [
        value for record in source.records[84:] for value in pilot.run(source.picture(record))
    ]
    assert driven == [float(row["predicted"]) for row in rows]
    assert [(row["item"], row["zone"]) for row in rows[:2]] == [
        ("84", "steering"),
        ("84", "throttle"),
    ]


def test_the_pilot_stops_with_no_picture_or_a_strange_one(brain):
    pilot, random = Pilot(brain), np.random.default_rng(0)
    for picture in (None, frame(0) * 0, random.integers(0, 12, (120, 160, 3), np.uint8)):
        assert pilot.run(picture).throttle == 0
    assert pilot.strange
    assert pilot.run(frame(0.3)).throttle == pytest.approx(0.5)


def test_skipped_records_are_counted_in_the_output(tmp_path, tub):
    flawed = shutil.copytree(tub, tmp_path / "flawed")
    (flawed / "images/3_cam_image_array_.jpg").unlink()
    (flawed / "images/9_cam_image_array_.jpg").write_bytes(b"not a picture")
    result = toddle("teach", tmp_path / "a.brain", flawed)
    assert (result["steps"], result["skipped"]) == (118, 2)
    assert toddle("inspect", tmp_path / "a.brain")["age"] == 118


def test_bad_input_is_named_and_the_brain_is_left_as_it_was(brain, tub, tmp_path):
    before, other = brain.read_bytes(), tmp_path / "other.toml"
    other.write_text('[tub]\nbase = "tub"\nretina.width = 8\n')
    assert "nowhere: no such file" in refusal("teach", brain, tub, tmp_path / "nowhere")
    assert "neither a Donkeycar" in refusal("teach", brain, tub / "images")
    assert "--part 70" in refusal("teach", brain, tub, "--part", "70")
    assert "no such config" in refusal("teach", brain, tub, "--config", "typo")
    assert "--config differs" in refusal("teach", brain, tub, "--config", other)
    assert "holds something else" in refusal("test", brain, tub, "--predictions", brain)
    assert "never overwritten" in refusal("teach", brain, tub, "--record", brain)
    assert "--publish nonsense" in refusal("teach", brain, tub, "--publish", "nonsense")
    assert "no brain here" in refusal("test", tmp_path / "none.brain", tub)
    assert brain.read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"my notes", b"\x80\x04\x95pickled"])
def test_a_file_that_is_not_a_brain_is_never_overwritten(tmp_path, tub, content):
    (path := tmp_path / "notes.txt").write_bytes(content)
    assert "notes.txt: not a Toddle brain" in refusal("teach", path, tub)
    assert path.read_bytes() == content


@pytest.mark.parametrize(("name", "most"), [("warehouse", 0.21), ("carpet", 0.38)])
def test_real_tubs(shared, tmp_path, name, most):
    tub, brain = shared / "driving" / name, tmp_path / "car.brain"
    toddle("teach", brain, tub, "--part", "0:70%")
    result = toddle("test", brain, tub, "--part", "70:100%")
    assert result["scores"]["steering"]["rmse"] <= most
    assert result["strange"] < 0.01 * result["scores"]["steering"]["count"]

    other = shared / "driving" / ({"warehouse", "carpet"} - {name}).pop()
    result = toddle("test", brain, other, "--part", "0:15%")
    assert result["strange"] >= 0.95 * result["scores"]["steering"]["count"]


def test_the_default_tub_brain_tells_scenes_apart_by_colour_alone():
    def signal(colour):
        picture = frame(0)
        picture[10:50, 100:140] = colour
        return picture

    (brain := Brain()).equip(["tub"])
    agent, lessons = Agent(brain, ["tub"]), {(200, 40, 40): 0.0, (40, 122, 40): 0.5}
    for colour, throttle in lessons.items():
        for _ in range(20):
            agent.tick(
                Senses(signal(colour)), Guidance(teach={"steering": 0, "throttle": throttle})
            )
    for colour, throttle in lessons.items():
        assert Pilot(brain).run(signal(colour)).throttle == pytest.approx(throttle, abs=0.05)
