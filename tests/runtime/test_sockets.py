"""ZeroMQ on loopback, through the examples that the docs give, and a user's own parts."""

import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
import zmq
from support import ROOT
from support.cli import eventually, free_port, refusal, toddle
from support.live import running
from support.tubs import frame

from toddle.runtime.live.remote import RemoteRobot
from toddle.runtime.telemetry import pack, unpack


@pytest.fixture
def example():
    started = []

    def start(name, *arguments):
        command = [sys.executable, ROOT / "examples" / name, *arguments]
        started.append(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def address():
    return f"tcp://127.0.0.1:{free_port()}"


def connected(kind, where):
    socket = zmq.Context.instance().socket(kind)
    socket.linger, socket.rcvtimeo = 0, 30_000
    socket.connect(where)
    return socket


def test_every_tick_is_published_on_every_topic(tmp_path, tub):
    with connected(zmq.SUB, where := address()) as subscriber:
        subscriber.subscribe("")
        toddle("teach", tmp_path / "a.brain", tub, "--part", "0:5%", "--publish", where)
        messages = [unpack(subscriber.recv_multipart()) for _ in range(24)]
    assert [(topic, header["tick"]) for topic, header, _ in messages] == [
        (topic, tick) for tick in range(6) for topic in ("x", "y", "z", "body")
    ]
    (*_, x), (*_, y), (_, z, _), _ = messages[-4:]
    assert x["tub_view"].shape == (24 * 18 * 3,)
    assert y["tub/winners"].shape == y["tub/firing"].shape
    assert z["taught"]["throttle"] == 0.5


def test_a_terminal_teaches_and_a_subscriber_sees_it(tmp_path, duck_video, example):
    publish, commands = address(), address()
    options = "--camera", duck_video, "--publish", publish, "--commands", commands
    with running("live", tmp_path / "a.brain", *options):
        watcher, teacher = example("watch.py", publish), example("teach.py", commands)
        replies, _ = teacher.communicate("thing rubber duck\nsmell toast\n", timeout=60)
        assert replies.startswith("done\n'smell' is not one of the zones")
        assert any("'thing': 'rubber duck'" in line for line in watcher.stdout)


def test_a_users_robot_is_driven_and_stops_itself_when_toddle_is_gone(
    tmp_path, duck_video, example
):
    with running(
        "live", tmp_path / "a.brain", "--robot", where := address(), "--mic", "none"
    ) as live:
        assert live.state()["devices"]["camera"]["fault"]
        with connected(zmq.REQ, where) as robot:

            def exchange(arrays):
                robot.send_multipart(pack("frame", {}, arrays))
                return unpack(robot.recv_multipart())[1]

            def taught():
                live.command("teach", values={"steering": 0.5, "throttle": 1})
                return exchange({"rgb": frame(0)}) == {"steering": 0.5, "throttle": 0.3}

            eventually(taught)
            assert "height × width × 3" in exchange({"rgb": np.zeros(5)})["error"]
        eventually(lambda: live.state()["devices"]["camera"]["fault"])

        own = example("robot.py", where, duck_video)
        eventually(lambda: not live.state()["devices"]["camera"]["fault"])
    assert own.communicate(timeout=60)[0].endswith("throttle +0.00\n")


def test_a_robot_is_told_to_stop_when_the_loop_hangs():
    with closing(RemoteRobot(where := address())) as body, connected(zmq.REQ, where) as robot:
        robot.send_multipart(pack("frame", {}, {"rgb": frame(0)}))
        eventually(lambda: body.sense().camera is not None)
        assert unpack(robot.recv_multipart())[1]["throttle"] == 0


PLUGINS = """
import time
from pathlib import Path
import numpy as np
from toddle.effectors.drive import Drive
from toddle.effectors.guidance import Guidance
from toddle.sensors.senses import Senses

class Car:
    def __init__(self, folder):
        self.folder = Path(folder)
    def sense(self):
        while (self.folder / "hang").exists():
            time.sleep(0.01)
        return Senses(np.eye(48, 192, dtype=np.uint8).reshape(48, 64, 3) * 255)
    def act(self, drive):
        with (self.folder / "motors").open("a") as file:
            print(drive.throttle, file=file)

class Flooring:
    def guide(self, senses):
        return Guidance(teach={"steering": 0.0, "throttle": 1.0}, drive=Drive(0.0, 1.0))
"""


def test_a_rigs_own_body_and_teacher_are_capped_and_watched(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGINS)
    (rig := tmp_path / "rig.toml").write_text(
        f'max_speed = 0.25\nmic = "none"\nteacher.use = "mine:Flooring"\n'
        f'[body]\nuse = "mine:Car"\nfolder = "{tmp_path}"\n'
    )
    (motors := tmp_path / "motors").write_text("none\n")
    with running("live", tmp_path / "a.brain", "--rig", rig) as live:
        live.command("go")
        eventually(lambda: motors.read_text().endswith("0.25\n"))
        (tmp_path / "hang").touch()
        eventually(lambda: motors.read_text().endswith("0.0\n"))
        (tmp_path / "hang").unlink()
        assert live.end()["neurons"] > 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--camera", "none.mp4"], "none.mp4: no such video"),
        (["--camera", __file__], "not a video"),
        (["--camera", "none", "--mic", __file__], "not sound"),
        (["--max-speed", "3"], "--max-speed"),
        (["--rig", "none.toml"], "none.toml"),
        (["--robot", "nowhere"], "--robot nowhere"),
        (["--camera", "none", "--mic", "none"], "nothing to sense"),
    ],
)
def test_a_bad_rig_is_named(tmp_path, options, cause):
    assert cause in refusal("live", tmp_path / "a.brain", *options)
