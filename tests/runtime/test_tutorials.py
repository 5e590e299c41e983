"""The code in the tutorials and in the reference pages, as a reader would run it."""

import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from support.cli import eventually, spawn
from support.live import write_video
from support.manual import blocks, commands, typed
from support.pictures import shape

from toddle import open as open_brain
from toddle.runtime.research.bench.process import running

PINS = """
class Motor:
    def __init__(self, forward, backward):
        self.log = open(f"motor-{forward}.log", "w", buffering=1)
    value = property(fset=lambda self, it: print(it, file=self.log))

class DistanceSensor:
    def __init__(self, echo, trigger, *, max_distance):
        self.distance = {5: 0.4, 12: 0.45, 20: 1.2}[echo]  # a wall ahead, and to the left
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a block in an empty folder, and returns the lines that it prints."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def printed(block, **names):
        capsys.readouterr()
        exec(block, names)
        return capsys.readouterr().out.splitlines()

    yield printed
    for module in ("rover", "lamp_parts"):
        sys.modules.pop(module, None)


def test_teach_things_and_use_them_in_a_program(run):
    page, kinds = "tutorials/things.md", {"mug": "disc", "phone": "bar"}
    for name, kind in kinds.items():
        for take, folder in enumerate(["pictures"] * 3 + ["new"]):
            Path(folder, name).mkdir(parents=True, exist_ok=True)
            PIL.Image.fromarray(shape(kind, take)).save(f"{folder}/{name}/{take}.jpg")
    for file, kind in (("photo.jpg", "bar"), ("keys.jpg", "cross")):
        PIL.Image.fromarray(shape(kind, 9)).save(file)
    write_video(Path("webcam.avi"), [shape("disc", 8)] * 2 + [shape("bar", 8)] * 10)
    ask, watch, teach = blocks(page, "python")

    assert "thing: 100.0% right, of 2" in [*map(typed, commands(page))][-1]
    assert run(ask)[:2] == ["phone", "because of a phone from lesson 1"]
    assert run(watch.replace("Capture(0)", "Capture('webcam.avi')")) == ["now: mug", "now: phone"]
    assert run(teach) == ["['mug', 'phone', 'keys']", "['mug', 'phone']"]
    assert run(blocks("python.md", "python")[0], rgb=shape("disc")) == ["mug"]


def test_a_robot_from_a_script_to_a_raspberry_pi(run):
    page = "tutorials/robot.md"
    (rover, teach, pi_rover), (rig, pi) = blocks(page, "python"), blocks(page, "toml")
    files = {"rover.py": rover, "rig.toml": rig, "pi_rover.py": pi_rover, "pi.toml": pi}
    for name, text in (files | {"gpiozero.py": PINS}).items():
        Path(name).write_text(text)
    simulated, _, unattended = commands(page)

    assert run(teach) == ["bumps: 0"]
    unsteered = sys.modules["rover"].Rover()
    for _ in range(200):
        unsteered.move(steering=0, throttle=0.3)
    assert unsteered.bumps
    with running(*simulated) as live:
        eventually(lambda: live.command("go") and live.state()["drive"]["throttle"] > 0.2)
        live.end()

    def wheels():
        logs = (Path(f"motor-{pin}.log") for pin in (17, 22))
        return [[*map(float, it.read_text().split())] if it.exists() else [] for it in logs]

    with spawn(*unattended) as process:
        try:
            eventually(lambda: any(wheels()[0]), 120)
        finally:
            process.terminate()
    left, right = wheels()
    assert max(left) == pytest.approx(0.3) and max(right) < 0.15  # it turns away, to the right
    assert left[-1] == right[-1] == 0


def test_an_encoder_and_a_decoder_of_ones_own(run):
    Path("lamp_parts.py").write_text(blocks("robots.md", "python")[0])
    Path("lamp.toml").write_text(blocks("robots.md", "toml")[1])
    dark = np.zeros((4, 4, 3), np.uint8)
    with open_brain("a.brain", "lamp.toml") as brain:
        for level, lamp in ((0, 1), (255, 0)):
            brain.teach({"lamp": lamp}, camera=dark + level)
        assert [brain.predict(camera=dark + it)["lamp"] for it in (9, 250)] == [0.5, 0]


def test_a_gymnasium_environment(run):
    (steps,) = run(blocks("robots.md", "python")[1])
    assert float(steps) > 150  # at random it falls in about 22


def test_a_rule_of_ones_own(run):
    assert run(blocks("network.md", "python")[1]) == ["[[1. 0.]]"]
