"""Bodies that declare their channels and actions."""

import os
import pty
import runpy
import subprocess

import gymnasium
import numpy as np
from gymnasium import spaces
from support import ROOT
from support.cli import eventually, free_address, toddle
from support.live import running, write_video
from support.tubs import frame

from toddle import open as open_brain
from toddle.runtime.bodies.gym import Gym

GRIPPER = ROOT / "examples/gripper"


def test_the_example_cart_learns_its_task_from_a_script_and_does_it_live_and_replays(tmp_path):
    with open_brain(brain := tmp_path / "cart.brain") as opened:
        assert runpy.run_path(str(GRIPPER / "cart.py"))["teach_and_test"](opened) >= 9
    with running(
        "live", brain, "--rig", GRIPPER / "rig.toml", "--record", tmp_path / "a.mcap"
    ) as live:
        assert live.state()["drive"]["grip"] == "open"
        eventually(lambda: live.command("go") and live.state()["drive"]["grip"] == "closed")
        assert "give right too" in live.command("teach", values={"left": 1})["error"]
        live.command("stop")
        eventually(lambda: live.state()["drive"].items() >= {"left": 0, "grip": "open"}.items())
        live.end()
    assert toddle("replay", tmp_path / "a.mcap")["same"]


def test_a_gymnasium_environment_is_taught_by_a_script(tmp_path):
    body = Gym("CartPole-v1")
    with open_brain(tmp_path / "a.brain") as brain:
        brain.add_skill("pole", senses=body.channels, actions=body.actions)
        for _ in range(3_000):
            _, speed, lean, spin = seen = body.sense()["observation"]
            body.act(taught := {"action": str(int(0.1 * speed + 3 * lean + spin > 0))})
            brain.teach(taught, observation=seen)
        body = Gym("CartPole-v1", seed=1)
        while not body.returns:
            body.act(brain.predict(observation=body.sense()["observation"]))
    assert body.returns[0] > 150  # at random it falls in about 22 steps


def test_dict_box_and_discrete_spaces_go_both_ways():
    class Odd(gymnasium.Env):
        observation_space = spaces.Dict(
            eye=spaces.Box(0, 255, (8, 8), np.uint8), place=spaces.Discrete(3)
        )
        action_space = spaces.Dict(arm=spaces.Box(1, 5, (2,)), gear=spaces.Discrete(3, start=-1))

        def reset(self, **_):
            return self.observation_space.sample(), {}

        def step(self, action):
            self.got = action
            return self.observation_space.sample(), 1, False, False, {}

    body = Gym(env := Odd())
    assert (body.channels, list(body.actions)) == (
        {"eye": "picture", "env_place": 3},
        ["arm_0", "arm_1", "gear"],
    )
    body.sense()
    body.act({"arm_0": 2, "arm_1": 3, "gear": "-1"})
    assert body.sense()["env_place"].sum() == 1
    assert (env.got["arm"].tolist(), env.got["gear"], env.got in env.action_space) == (
        [2, 3],
        -1,
        True,
    )


ARDUINO = r"""
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <poll.h>
#include <unistd.h>
enum { OUTPUT };
void pinMode(int, int) {}
int pins[16];
void digitalWrite(int pin, int on) { pins[pin] = on; }
void analogWrite(int pin, int duty) {
  if (pins[pin] != duty) fprintf(stderr, "%d %d\n", pin, duty);
  pins[pin] = duty;
}
unsigned long millis() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}
struct {
  void begin(long) {}
  bool available() { pollfd line{0, POLLIN, 0}; return poll(&line, 1, 2) > 0; }
  int read() { char next = 0; return ::read(0, &next, 1) > 0 ? next : 0; }
  void print(const char* text) { dprintf(0, "%s", text); }
} Serial;
#include "wheels.ino"
int main() { for (setup();;) loop(); }
"""


def test_two_wheels_on_a_serial_port_with_the_real_sketch_at_the_other_end(tmp_path):
    """The sketch is compiled for this machine, and its pins are a log."""
    (tmp_path / "board.cpp").write_text(ARDUINO)
    subprocess.run(
        ["g++", "-I", ROOT / "examples/wheels", "-o", "board", "board.cpp"],
        cwd=tmp_path,
        check=True,
    )
    board, port = pty.openpty()
    write_video(tmp_path / "track.avi", (frame(0, n) for n in range(30)))
    (rig := tmp_path / "rig.toml").write_text(
        (ROOT / "examples/wheels/rig.toml")
        .read_text()
        .replace("/dev/ttyUSB0", os.ttyname(port))
        .replace("camera = 0", f'camera = "{tmp_path}/track.avi"')
    )

    def duties():
        return dict(
            map(int, line.split()) for line in (tmp_path / "pins").read_text().split("\n")[:-1]
        )

    with running("live", tmp_path / "a.brain", "--rig", rig, "--mic", "none") as live:
        eventually(lambda: "does not answer" in live.log.read_text())
        with (tmp_path / "pins").open("w") as pins:
            sketch = subprocess.Popen(tmp_path / "board", stdin=board, stderr=pins)
        try:
            right = {"steering": 0.5, "throttle": 1}
            eventually(
                lambda: (
                    live.command("go")
                    and live.command("teach", values=right)
                    and duties() == {5: 102, 6: 51}
                )
            )
            live.process.kill()
            eventually(lambda: duties() == {5: 0, 6: 0})
        finally:
            sketch.kill()
            sketch.wait()


def test_a_real_robot_can_have_the_campus_robots_skill(tmp_path):
    options = "--robot", free_address(), "--mic", "none", "--skill", "campus"
    with running("live", tmp_path / "a.brain", *options) as live:
        assert {"direction", "place", "type", "steering"} <= live.state()["zones"].keys()
        assert live.command("impose", values={"direction": 0})["ok"]
