import json
from itertools import groupby

import numpy as np
import pytest
from support.cli import eventually, invoke, refusal, toddle
from support.live import running, write_video
from support.maps import place, write_gpx
from support.tubs import frame

from toddle.effectors.guidance import Guidance
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain
from toddle.sensors.maps.route import Route
from toddle.sensors.senses import Senses

WALK = Route(np.array([(-75, 0), (-45, 0), (-45, 45), (-15, 45)], float))


@pytest.fixture
def brain(tmp_path):
    """It has been taught to walk straight on, in one scene."""
    brain = Brain()
    brain.equip(["campus"])
    agent = Agent(brain, ["campus"])
    for direction in range(3):
        agent.tick(
            Senses(frame(0)), Guidance({"direction": direction}, {"steering": 0.0, "throttle": 0.7})
        )
    brain.save(tmp_path / "a.brain")
    return tmp_path / "a.brain"


def stream(brain, folder, pictures, fixes, *options):
    video = write_video(folder / "walk.avi", pictures, fps=2)
    result = invoke(
        "navigate",
        brain,
        "--video",
        video,
        "--track",
        write_gpx(folder / "walk.gpx", fixes),
        *options,
    )
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def changes(lines, *keys):
    return [
        value for value, _ in groupby(" ".join(str(line[key]) for key in keys) for line in lines)
    ]


def test_a_filmed_walk_gets_its_turns_and_its_recording_replays(brain, tmp_path):
    fixes = [(second, WALK.point(2 * second)) for second in range(0, 60, 3)]
    lines = stream(brain, tmp_path, [frame(0)] * 114, fixes, "--record", tmp_path / "a.mcap")
    assert changes(lines, "direction") == [
        "straight",
        "left",
        "straight",
        "right",
        "straight",
        "arrived",
    ]
    assert changes(lines, "heading", "reason") == ["straight None", "stop arrived"]
    assert toddle("replay", tmp_path / "a.mcap")["same"]


def test_a_strange_scene_or_a_lost_fix_gives_stop_and_never_the_last_heading(brain, tmp_path):
    pictures = [frame(0) * (not 4 <= n < 8) for n in range(100)]
    fixes = [(second, WALK.point(second / 2)) for second in (0, 4, 8, 45, 50)] + [
        (99, WALK.point(60))
    ]
    assert changes(stream(brain, tmp_path, pictures, fixes), "heading", "reason") == [
        "straight None",
        "stop strange scene",
        "straight None",
        "stop no fix",
        "straight None",
    ]


def test_leaving_the_route_plans_a_new_one(brain, tmp_path, town):
    astray = Route(np.array([(-60, 0), (-45, 0), (-45, -45), (0, -45), (0, -10)], float))
    fixes = [(second, astray.point(2 * second)) for second in range(0, 80, 2)]
    lines = stream(brain, tmp_path, [frame(0)] * 156, fixes, "--map", town, f"--to={place(0, -10)}")
    assert lines[-1]["direction"] == "arrived"
    assert "left" in changes(lines[350:], "direction")


def test_a_track_with_no_times_cannot_be_matched_to_a_video(brain, tmp_path, duck_video):
    track = write_gpx(tmp_path / "drawn.gpx", [(0, (0, 0)), (0, (50, 0))])
    assert "no times" in refusal("navigate", brain, "--video", duck_video, "--track", track)


def test_a_receiver_that_is_not_there_is_named_in_the_terminal_and_on_the_page(tmp_path, town):
    options = "--map", town, "--config", "walk-raw", "--gps", tmp_path / "ttyUSB9"
    with running("navigate", tmp_path / "a.brain", *options) as server:
        (fault,) = eventually(lambda: server.state().get("faults"))
        assert "ttyUSB9: no such port" in fault
        assert fault in server.log.read_text()
        for path, body in (("goal", {"text": "nowhere"}), ("command", {"do": "go"}), ("walk", [])):
            reply = server.http.post(f"{server.base}/api/{path}", json=body)
            assert (reply.status_code, reply.json()["ok"]) == (400, False)
        server.end()
