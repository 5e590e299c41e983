"""`toddle.open`, and skills that are declared."""

import subprocess
import sys

import numpy as np
import PIL.Image
import pytest
from support import ROOT
from support.cli import refusal, toddle
from support.pictures import shape
from support.tubs import frame

from toddle import open as open_brain

CART = {
    "senses": {"camera": "picture", "lidar": 3},
    "actions": {"left": (-1, 1), "grip": ["open", "closed"]},
}
NEAR, FAR = np.full(3, 0.5), np.full(3, 4.0)

PLUGINS = """
from pathlib import Path
import numpy as np

Path(__file__).with_name("imported").touch()

class Brightness:
    size = 2
    def __init__(self, top):
        self.top = top
    def encode(self, rgb):
        return [rgb.mean(), self.top - rgb.mean()]

class Halve:
    def decode(self, values):
        return values | {"lamp": values["lamp"] / 2}

def stubborn(ages):
    return 1.0 * (ages == 1)
"""
LAMP = """
[dimmer]
actions.lamp.span = [0, 1]
encoders.level = { use = "lamp_parts:Brightness", top = 255 }
decoders = [{ use = "lamp_parts:Halve" }]
z.lamp = { size = 5, span = [0, 1] }
[dimmer.y.dimmer]
reads = { dimmer_level = 1 }
writes = ["lamp"]
recruit_below = 0.9
learning_rate = "lamp_parts:stubborn"
"""


@pytest.fixture
def cart(tmp_path):
    with open_brain(tmp_path / "a.brain", record=tmp_path / "a.mcap") as brain:
        brain.add_skill("cart", **CART)
        brain.teach({"left": 0.0, "grip": "closed"}, camera=frame(0), lidar=NEAR)
        brain.teach({"left": 0.75, "grip": "open"}, camera=frame(0), lidar=FAR)
        yield brain


def test_a_declared_skill_tells_near_from_far_and_is_there_when_opened_again(cart):
    cart.close()
    with open_brain(cart.path) as brain:
        brain.add_skill("cart", **CART)
        near, far = (brain.predict(camera=frame(0, 1), lidar=it * 1.05) for it in (NEAR, FAR))
    assert (near, far) == (
        {"left": 0, "grip": "closed"},
        {"left": pytest.approx(0.75), "grip": "open"},
    )


@pytest.mark.parametrize(
    ("values", "channels", "cause"),
    [
        ({"smell": "toast"}, {}, "no zone 'smell'"),
        ({"grip": "ajar"}, {}, "grip is one of"),
        ({"left": np.nan}, {}, "left takes a number"),
        ({"left": 0}, {"lidar": np.zeros(4)}, "lidar takes 3 numbers, not 4"),
        ({"left": 0}, {"lidar": None}, "give camera and lidar"),
        ({"left": 0}, {"sonar": NEAR}, "no channel 'sonar'"),
        ({"thing": ""}, {}, "printable"),
        ({"thing": "mug"}, {"camera": frame(0) / 255}, "camera takes a picture"),
        ({"word": "go"}, {"sound": np.zeros(9, np.int16)}, "sound takes one channel of float32"),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(cart, values, channels, cause):
    before = cart.inspect(), cart.brain.config
    with pytest.raises(ValueError, match=cause):
        cart.teach(values, **{"camera": frame(0), "lidar": NEAR} | channels)
    assert (cart.inspect(), cart.brain.config) == before


def test_a_session_from_python_replays_exactly_and_teaches_what_stood_at_its_end(cart, tmp_path):
    cart.lesson("a slip")
    cart.teach({"left": -1, "grip": "open"}, camera=frame(1), lidar=[np.inf, np.nan, 1])
    cart.lesson("a car")
    cart.teach({"steering": 0.5, "throttle": 0.5}, camera=frame(0))
    cart.forget(2)
    cart.predict(camera=frame(0), lidar=FAR)
    digest = cart.inspect()["digest"]
    cart.close()
    assert toddle("replay", tmp_path / "a.mcap")["digest"] == digest
    assert toddle("teach", tmp_path / "b.brain", tmp_path / "a.mcap")["steps"] == 3


def test_a_zone_added_to_a_preset_learns_and_may_read_another_skills_port(tmp_path):
    (config := tmp_path / "mine.toml").write_text(
        '[things]\nbase = "things-raw"\n'
        '[tub]\nbase = "tub"\nz.grip.choices = ["open", "closed"]\n'
        'y.hand = { reads = { tub_gist = 0.1, things_edges = 1 }, writes = ["grip"] }\n'
    )
    with open_brain(tmp_path / "a.brain", config) as brain:
        for kind, grip in (("disc", "closed"), ("bar", "open")):
            brain.teach({"thing": kind, "grip": grip}, camera=shape(kind))
        assert [brain.predict(camera=shape(kind, 1))["grip"] for kind in ("disc", "bar")] == [
            "closed",
            "open",
        ]


def test_a_users_encoder_decoder_and_rule_run_only_when_the_run_names_them(tmp_path):
    (tmp_path / "lamp_parts.py").write_text(PLUGINS)
    (tmp_path / "lamp.toml").write_text(LAMP)
    dark, path = np.zeros((4, 4, 3), np.uint8), tmp_path / "a.brain"
    with open_brain(path, tmp_path / "lamp.toml", record=tmp_path / "a.mcap") as brain:
        for level, lamp in ((0, 1), (20, 1), (255, 0)):
            brain.teach({"lamp": lamp}, camera=dark + level)
        assert brain.predict(camera=dark + 9) == {"lamp": 0.5}
        assert brain.brain.network.weights("dimmer", "dimmer_level").tolist() == [
            [0, 255],
            [255, 0],
        ]

    parts = sys.modules.pop("lamp_parts")
    (tmp_path / "imported").unlink()
    assert len(toddle("inspect", path)["plugins"]) == 3
    assert "--plugin lamp_parts:" in refusal("replay", tmp_path / "a.mcap")
    with open_brain(path) as brain, pytest.raises(ValueError, match="runs no code"):
        brain.predict(camera=dark)
    assert not (tmp_path / "imported").exists()
    plugins = {f"lamp_parts:{it}": getattr(parts, it) for it in ("Brightness", "Halve", "stubborn")}
    with open_brain(path, plugins=plugins) as brain:
        assert brain.predict(camera=dark + 250) == {"lamp": 0}


def test_ten_lines_teach_two_things_and_name_them(tmp_path):
    for n, kind in enumerate(("disc", "cross", "cross")):
        PIL.Image.fromarray(shape(kind, n)).save(tmp_path / f"{n}.jpg")
    command = sys.executable, ROOT / "examples/things.py", "0.jpg", "1.jpg", "2.jpg"
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "phone\n"
