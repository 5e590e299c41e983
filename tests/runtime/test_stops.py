"""The manual's safety table, row by row, against real processes."""

import os
import pty
import random
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import zmq
from support import ROOT
from support.cli import COMMAND, eventually, toddle
from support.live import running
from support.tubs import frame

from toddle.effectors.drive import STOP
from toddle.runtime import Pilot
from toddle.runtime.research.bench.process import FaultyCar, free_address
from toddle.runtime.research.bench.stops import LESSON, trial


def stays_stopped(it, seconds=0.5):
    began = time.monotonic()
    time.sleep(seconds)
    return it.last == STOP and not any(any(row[1:]) for row in it.car.motors() if row[0] > began)


def script(address, **command):
    with zmq.Context.instance().socket(zmq.REQ) as link:
        link.linger, link.rcvtimeo = 0, 30_000
        link.connect(address)
        link.send_json(command)
        return link.recv_json()


@pytest.fixture(scope="module", params=["body", "robot"])
def taught(request, tmp_path_factory):
    with trial(tmp_path_factory.mktemp("car"), request.param) as it:
        eventually(it.car.motors)
        assert stays_stopped(it)  # a run begins at rest
        it.drive()
        yield it


@pytest.fixture
def driving(taught):
    taught.go()
    return taught


def test_it_drives_on_under_the_cap(driving):
    assert max(throttle for *_, throttle in driving.car.motors()) == 0.25


@pytest.mark.parametrize("fault", ["hang", "frozen", "blind"])
def test_after_a_fault_it_says_why_and_waits_for_go(driving, fault):
    with driving.fault(fault):
        assert stays_stopped(driving)
    assert stays_stopped(driving)
    assert "press go" in driving.live.state()["stopped"].lower()
    assert "Stopped." in driving.live.log.read_text()


def test_go_is_refused_while_the_camera_is_still_frozen(driving):
    with driving.fault("frozen"):
        eventually(lambda: "same picture" in driving.live.command("go").get("error", ""))


def test_a_strange_scene_stops_every_action_only_while_it_lasts_and_all_are_told(driving):
    with driving.fault("strange"):
        eventually(
            lambda: (
                driving.live.command("go")
                and "unlike any" in (driving.live.state()["reason"] or "")
            )
        )
        assert stays_stopped(driving)
        assert "teach it here" in driving.live.log.read_text()
        if driving.car.has("reason"):
            eventually(lambda: "teach it here" in (driving.car.folder / "reason").read_text())
    eventually(lambda: driving.last.throttle or driving.live.state()["stopped"])


def test_a_sleep_stops_it_on_waking(driving):
    driving.live.process.send_signal(signal.SIGSTOP)
    time.sleep(0.6)
    driving.live.process.send_signal(signal.SIGCONT)
    eventually(lambda: driving.live.state()["stopped"] and driving.last == STOP)
    assert stays_stopped(driving)


def test_a_driver_who_goes_quiet_stops_it(driving):
    driving.stop_s(lambda: driving.live.command("teach", values=LESSON))
    assert stays_stopped(driving)


def test_a_persons_stop_holds_against_a_script_until_a_person_ends_it(driving):
    driving.stop_s(lambda: driving.live.command("stop", who="console-ab12"))
    for command in ({"do": "take"}, {"do": "go"}, {"do": "teach", "values": LESSON}) * 3:
        script(driving.commands, who="console-ab12", **command)
        driving.live.command(**command)
    assert "a person stopped it" in script(driving.commands, do="go")["error"]
    assert stays_stopped(driving)
    eventually(lambda: driving.live.command("go", who="console-cd34") and driving.last.throttle)


def test_a_slow_sensor_never_lurches_and_a_bad_reading_ends_nothing(tmp_path):
    with trial(tmp_path, "body") as it:
        it.drive()
        with it.fault("slow"):
            it.live.command("go")
            assert stays_stopped(it, 1.5)
        (tmp_path / "nan").touch()
        it.go()
        with it.fault("garbled"):
            eventually(lambda: "camera takes a picture" in it.live.log.read_text())
        it.go()
        assert it.live.end()["neurons"]


@pytest.mark.parametrize("name", ["SIGQUIT", "SIGUSR1", "SIGTERM"])
def test_a_signal_stops_the_motors_and_then_saves(tmp_path, name):
    with trial(tmp_path, "body") as it:
        it.drive()
        digest = it.live.end(getattr(signal, name))["digest"]
    assert (it.last, toddle("inspect", tmp_path / "car.brain")["digest"]) == (STOP, digest)


def test_ctrl_z_stops_the_motors_before_the_process(tmp_path):
    with trial(tmp_path, "body") as it:
        it.drive()
        it.live.process.send_signal(signal.SIGTSTP)
        os.waitpid(it.live.process.pid, os.WUNTRACED)
        assert it.last == STOP


def test_an_unattended_run_drives_at_once_and_a_closed_terminal_stops_it(tmp_path):
    with trial(tmp_path, "body") as it:
        it.drive()
        it.live.end()
    ours, theirs = pty.openpty()
    address = free_address()
    options = "car.brain", "--rig", "rig.toml", "--unattended", "--commands", address
    command = ["setsid", "--ctty", "--wait", *COMMAND, "live", *options]
    with subprocess.Popen(
        command, cwd=tmp_path, stdin=theirs, stdout=theirs, stderr=theirs
    ) as live:
        os.close(theirs)
        eventually(lambda: it.last.throttle)
        script(address, do="reward")
        os.close(ours)
        assert live.wait(60) == 0
    assert it.last == STOP
    assert toddle("inspect", tmp_path / "car.brain")["lessons"][-1]["source"] == "script: reward"


TEACHER = """
from pathlib import Path
from toddle.effectors.drive import Drive
from toddle.effectors.guidance import Guidance

class Teacher:
    def guide(self, senses):
        has = lambda name: Path(__file__).with_name(name).exists()
        if has("raises"):
            raise OSError("the joystick fell off")
        if has("undo"):
            Path(__file__).with_name("undo").unlink()
            return Guidance(undo=True)
        drive = Drive(float("nan") if has("not-a-number") else 0.5, 1.0)
        named = None if getattr(self, "begun", False) else "my laps"
        self.begun = True
        return Guidance(
            teach=drive._asdict(), drive=drive, lesson=named, mirrored=True, top_speed=0 if
            has("halt") else 1 )
"""


def test_a_rigs_teacher_is_checked_and_none_of_its_fields_is_dropped(tmp_path):
    (tmp_path / "mine.py").write_text(TEACHER)
    with trial(tmp_path, "body", 'teacher.use = "mine:Teacher"') as it:
        eventually(lambda: "waits for Go" in it.live.log.read_text())
        assert it.live.state()["neurons"] == 0
        it.go()
        eventually(
            lambda: [lesson["source"] for lesson in it.live.state()["lessons"]][:1] == ["my laps"]
        )
        with it.fault("halt"):
            assert stays_stopped(it)
            (tmp_path / "undo").touch()
            eventually(lambda: it.live.state()["forgotten"])
        it.go()
        with it.fault("not-a-number"):
            pass
        assert stays_stopped(it)
        it.go()
        (tmp_path / "raises").touch()
        assert it.live.process.wait(60) == 2
        assert "mine:Teacher raised OSError: the joystick fell off" in it.live.log.read_text()
    assert it.last == STOP
    assert {tuple(row[1:]) for row in it.car.motors()} == {STOP, (0.5, 0.25)}


def test_the_campus_robot_is_behind_the_same_gate_and_a_still_scene_is_no_fault(tmp_path):
    with running("live", tmp_path / "a.brain", "--camera", "sim", "--mic", "none") as live:

        def throttle():
            return live.state()["drive"]["throttle"]

        def go():
            eventually(lambda: live.command("go") and throttle())

        time.sleep(0.5)
        assert "waits for you" in live.state()["stopped"]
        eventually(lambda: live.command("teach", values=LESSON) and throttle() == 0.8)
        eventually(lambda: live.state()["stopped"] and not throttle())  # its driver went quiet
        go()
        live.process.send_signal(signal.SIGSTOP)
        time.sleep(0.5)
        live.process.send_signal(signal.SIGCONT)
        eventually(lambda: "stalled" in (live.state()["stopped"] or "") and not throttle())
        go()
        live.command("stop", who="console-ab12")
        assert not live.command("go")["ok"]


def test_the_pilot_stops_for_a_frozen_camera_and_resumes_but_not_for_a_slow_one(tmp_path, tub):
    toddle("teach", tmp_path / "a.brain", tub)
    pilot = Pilot(tmp_path / "a.brain")
    assert all(pilot.run(frame(0.5, n // 3)).throttle for n in range(30))
    eventually(lambda: pilot.run(frame(0.5)) == STOP)
    assert (pilot.run(frame(0.5)), "same picture" in pilot.stopped) == (STOP, True)
    assert pilot.run(frame(0.5, 1)).throttle
    for bad in (None, np.zeros(3), frame(0) / 255, np.zeros((120, 160), np.uint8)):
        assert (pilot.run(bad), bool(pilot.stopped)) == (STOP, True)


def test_the_example_robot_stops_itself_when_its_camera_blocks(tmp_path):
    """A stand-in for OpenCV gives a few frames, and then hangs."""
    (tmp_path / "cv2.py").write_text(
        "import time, numpy\n"
        "imencode = lambda *_: (True, numpy.zeros(1, 'uint8'))\n"
        "class VideoCapture:\n"
        "    def __init__(self, _): self.left = 3\n"
        "    def read(self):\n"
        "        self.left -= 1\n"
        "        time.sleep(0.05 if self.left >= 0 else 600)\n"
        "        return True, None\n"
    )
    command = [sys.executable, ROOT / "examples/robot.py", address := free_address()]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    with (
        zmq.Context.instance().socket(zmq.REP) as link,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as robot,
    ):
        link.linger, link.rcvtimeo = 0, 30_000
        link.bind(address)
        link.recv_multipart()
        link.send_multipart([b"drive", b'{"steering": 0, "throttle": 0.3}'])
        while link.poll(500):
            link.recv_multipart()
            link.send_multipart([b"drive", b'{"steering": 0, "throttle": 0.3}'])
        robot.kill()
        lines = robot.stdout.read().splitlines()
    assert ("steering +0.00 throttle +0.30" in lines, lines[-1]) == (
        True,
        "steering +0.00 throttle +0.00",
    )


def test_whatever_comes_the_motors_get_safe_values_and_never_restart_by_themselves(tmp_path):
    chance = random.Random(0)
    with trial(tmp_path, "body") as it:
        it.drive()

        def fault(name):
            (tmp_path / name).touch()
            eventually(lambda: it.last == STOP)
            time.sleep(0.7)
            (tmp_path / name).unlink()

        def pause(number):
            it.live.process.send_signal(number)
            time.sleep(0.5)
            it.live.process.send_signal(signal.SIGCONT)
            eventually(lambda: it.live.state()["stopped"] and it.last == STOP)

        faults = [(fault, name) for name in ("hang", "frozen", "blind", "slow", "garbled")]
        faults += [(pause, signal.SIGSTOP), (pause, signal.SIGTSTP)]
        harmless = [{"do": do} for do in ("release", "freeze", "thaw", "take", "reward", "restore")]
        harmless += [{"do": "practise"}, {"do": "teach", "values": {"steering": 1, "throttle": 0}}]
        harmless += [{"do": "teach", "values": {"steering": 10**400, "throttle": 1}}]
        for _ in range(10):
            it.live.command("release")
            it.go()
            cause, what = chance.choice(faults)
            cause(what)
            began = time.monotonic()
            for command in chance.sample(harmless, 4):
                script(it.commands, **command)
            assert not any(any(row[1:]) for row in it.car.motors() if row[0] > began), what
            it.live.command("practise", on=False)
        it.live.end()
    assert all(
        abs(steering) <= 1 and abs(throttle) <= 0.25
        for _, steering, throttle in FaultyCar(tmp_path).motors()
    )
