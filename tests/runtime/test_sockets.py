"""ZeroMQ on loopback, through the examples that the docs give, and a user's own parts."""

import json
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
import zmq
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT
from support.cli import eventually, refusal, toddle
from support.cli import free_address as address
from support.live import running
from support.tubs import frame

from toddle.runtime.brain import Brain
from toddle.runtime.live.commands import VERBS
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
    with running("live", tmp_path / "a.brain", *options, "--config", "raw"):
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
                exchange({"rgb": frame(0, 1)})
                live.command("release")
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


@pytest.fixture(scope="module")
def sockets(tmp_path_factory):
    robot, commands = address(), address()
    options = "--robot", robot, "--commands", commands, "--mic", "none"
    with running("live", tmp_path_factory.mktemp("live") / "a.brain", *options) as live:
        yield live, robot, commands
        live.end()


def ask(where, parts):
    with connected(zmq.REQ, where) as socket:
        socket.send_multipart(parts)
        return socket.recv_multipart()


ODD = st.sampled_from(
    [10**400, float("nan"), float("inf"), -1, 1e308, "\x1b[2J", "\udce9", "(,)u1"]
)
JSON = st.recursive(
    ODD | st.none() | st.booleans() | st.floats(-2, 2) | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["steering", "throttle", "x"]), inner)
    ),
    max_leaves=4,
)
FIELDS = dict.fromkeys(["values", "seconds", "who", "lesson", "name", "old", "new", "on"], JSON)
WHEEL = st.fixed_dictionaries(
    {"steering": ODD | st.floats(-2, 2), "throttle": ODD | st.floats(-2, 2)}
)


@settings(max_examples=100)
@given(
    st.fixed_dictionaries({"do": st.sampled_from(VERBS)}, optional=FIELDS)
    | st.fixed_dictionaries({"do": st.just("teach"), "values": WHEEL})
    | JSON
)
def test_any_command_gets_an_answer_from_the_socket_and_the_console(sockets, command):
    live, _, commands = sockets
    text = json.dumps(command).encode()
    replies = (
        json.loads(ask(commands, [text])[0]),
        live.http.post(f"{live.base}/api/command", text).json(),
    )
    assert all(reply["ok"] or reply["error"] for reply in replies)
    assert abs(live.state()["drive"]["throttle"]) <= 0.3


@settings(max_examples=100)
@given(
    st.sampled_from(["rgb", "jpeg"]) | JSON,
    st.sampled_from(["uint8", "<u1", "float32", "O", "S0", "V", "M8"]) | JSON,
    st.sampled_from([[2, 2, 3], [-1], [3, 4], [1, 3, 4], [0, 4, 3]]) | JSON,
    st.sampled_from([bytes(12), b"", b"\xff\xd8\xff"]),
)
def test_any_frame_gets_a_safe_answer(sockets, name, dtype, shape, blob):
    header = json.dumps({"arrays": [{"name": name, "dtype": dtype, "shape": shape}]})
    reply = unpack(ask(sockets[1], [b"frame", header.encode(), blob]))[1]
    assert abs(reply["throttle"]) <= 0.3


def test_a_script_forgets_and_restores_a_lesson_and_is_told_what_was_done(tmp_path, tub):
    toddle("teach", brain := tmp_path / "a.brain", tub, "--part", "0:10%")
    options = "--robot", address(), "--commands", (where := address()), "--mic", "none"
    with running("live", brain, *options, "--record", tmp_path / "a.mcap") as live:
        replies = [
            json.loads(ask(where, [json.dumps(it).encode()])[0])
            for it in ({"do": "forget", "lesson": 1}, {"do": "restore"}, {"do": "undo"})
        ]
        assert [reply["done"][:17] for reply in replies] == [
            "Took out lesson 1",
            "Restored lesson 1",
            "Took out lesson 1",
        ]
        digest = live.end()["digest"]
    assert toddle("replay", tmp_path / "a.mcap")["digest"] == digest == Brain().digest()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--camera", "none.mp4"], "none.mp4: no such video"),
        (["--camera", __file__], "not a video"),
        (["--camera", "none", "--mic", __file__], "not sound"),
        (["--max-speed", "3"], "--max-speed"),
        (["--rig", "none.toml"], "none.toml"),
        (["--robot", "tcp://0.0.0.0:5558"], "lan://0.0.0.0:5558"),
        (["--camera", "sim", "--mic", "none", "--commands", "tcp://*:5557"], "no password"),
        (["--robot", "nowhere"], "--robot nowhere"),
        (["--camera", "none", "--mic", "none"], "nothing to sense"),
    ],
)
def test_a_bad_rig_is_named(tmp_path, options, cause):
    assert cause in refusal("live", tmp_path / "a.brain", *options)
