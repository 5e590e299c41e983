"""The manual's parts in Donkeycar's own manage.py, and the tubs that Donkeycar itself writes."""

import inspect
import textwrap
from types import SimpleNamespace

import numpy as np
import pytest
from support.cli import toddle
from support.manual import blocks
from support.tubs import frame

donkeycar = pytest.importorskip("donkeycar", reason="needs Donkeycar; `make oldest` installs it")

from donkeycar.parts.datastore import Tub as FirstTub  # noqa: E402
from donkeycar.parts.tub_v2 import TubWriter  # noqa: E402
from donkeycar.templates import cfg_complete, complete  # noqa: E402

PLACES = ("    if cfg.STOP_SIGN_DETECTOR:\n", "    add_drivetrain(V, cfg)\n")
DARK, USERS = frame(0) * 0, (-0.1, 0.8)


@pytest.fixture
def drive(tmp_path, tub, monkeypatch):
    """Runs manage.py over some pictures, and returns what the motors got for each."""
    monkeypatch.chdir(tmp_path)
    toddle("teach", "car.brain", tub)
    source = inspect.getsource(complete)
    for place, block in zip(PLACES, blocks("donkeycar.md", "python"), strict=True):
        assert source.count(place) == 1
        source = source.replace(place, textwrap.indent(block, "    ") + place)

    def run(mode, pictures, **settings):
        manage, motors = {"__name__": "manage"}, []
        exec(source, manage)

        def stand_in(call, **wiring):
            return lambda vehicle, *_: vehicle.add(SimplePart(call), **wiring)

        manage["add_camera"] = stand_in(iter(pictures).__next__, outputs=["cam/image_array"])
        manage["add_user_controller"] = stand_in(
            lambda: (*USERS, mode), outputs=["user/steering", "user/throttle", "user/mode"]
        )
        manage["add_drivetrain"] = stand_in(
            lambda *both: motors.append(both), inputs=["steering", "throttle"]
        )
        settings |= {"MAX_LOOPS": len(pictures), "DRIVE_LOOP_HZ": 50, "DATA_PATH": "data"}
        manage["drive"](SimpleNamespace(**vars(cfg_complete) | settings))
        assert len(motors) == len(pictures)
        return motors

    return run


class SimplePart:
    def __init__(self, run):
        self.run = run


@pytest.mark.parametrize(("mode", "throttle"), [("local", 0.5), ("local_angle", USERS[1])])
def test_it_steers_stops_and_drives_on_in_each_of_the_autopilots_modes(drive, mode, throttle):
    track = [frame(0.6, seed) for seed in range(8)]
    motors = drive(mode, [*track, DARK, None, *track])
    assert [motors[7], motors[-1]] == [pytest.approx((0.6, throttle), abs=0.1)] * 2
    assert motors[8:10] == [(0, 0), (0, 0)]


def test_a_camera_that_dies_stops_the_car(drive):
    motors = drive("local_angle", [frame(0.6)] * 30)
    assert (motors[0][1], motors[-1]) == (USERS[1], (0, 0))


def test_a_launch_boost_does_not_drive_through_a_stop(drive):
    boost = {"AI_LAUNCH_KEEP_ENABLED": True, "AI_LAUNCH_DURATION": 60, "AI_LAUNCH_THROTTLE": 1}
    assert [throttle for _, throttle in drive("local", [frame(0), DARK], **boost)] == [1, 0]


def test_the_user_can_drive_anywhere(drive):
    assert drive("user", [DARK] * 3) == [USERS] * 3


@pytest.mark.parametrize("keys", [("user/angle", "user/throttle"), ("steering", "throttle")])
def test_it_learns_the_same_from_both_versions_of_donkeycars_tub(tmp_path, keys):
    layout = {"inputs": ["cam/image_array", *keys], "types": ["image_array", "float", "float"]}
    first, second = FirstTub(str(tmp_path / "v1"), **layout), TubWriter(tmp_path / "v2", **layout)
    for seed, steering in enumerate(np.linspace(-1, 1, 12).tolist()):
        values = frame(steering, seed), steering, 0.5
        first.put_record(dict(zip(layout["inputs"], values, strict=True)))
        second.run(*values)
    second.close()
    old, new = (toddle("teach", tmp_path / f"{it}.brain", tmp_path / it) for it in ("v1", "v2"))
    assert (old["steps"], old["digest"]) == (12, new["digest"])
