import json
from itertools import groupby

import numpy as np
import pytest
from playwright.sync_api import expect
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


SPY = """
window.spoken = []; window.buzzed = [];
speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
navigator.vibrate = (pattern) => buzzed.push(pattern);
"""


def test_a_phone_is_taught_walks_a_route_and_gets_its_turns_in_order(tmp_path, chromium):
    route = write_gpx(tmp_path / "route.gpx", enumerate(WALK.points))
    (camera := tmp_path / "camera.y4m").write_bytes(
        b"YUV4MPEG2 W160 H120 F15:1 C420\nFRAME\n"
        + frame(0)[..., 0].tobytes()
        + bytes([128]) * 9_600
    )
    browser = chromium(
        "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={camera}"
    )
    phone = browser.new_context(
        viewport={"width": 390, "height": 844},
        is_mobile=True,
        has_touch=True,
        permissions=["camera", "geolocation"],
    )

    def stand(at_m):
        lat, lon = place(*WALK.point(at_m))
        phone.set_geolocation({"latitude": lat, "longitude": lon, "accuracy": 5})

    with running("navigate", tmp_path / "new.brain", "--map", route) as toddle_:
        stand(0)
        page, errors = phone.new_page(), []
        page.on("pageerror", errors.append)
        page.add_init_script(SPY)
        page.goto(toddle_.url)
        page.get_by_role("button", name="Start").tap()
        expect(page.locator("#detail")).to_contain_text("not taught yet", timeout=30_000)

        page.get_by_role("button", name="Straight").focus()
        page.keyboard.down("Space")
        expect(page.locator("#heading")).to_have_text("Straight on", timeout=30_000)
        page.keyboard.up("Space")
        page.get_by_label("A landmark's name").fill("<b>x</b>")
        page.locator("#view").hover()
        page.mouse.down()
        expect(page.locator("#mark")).to_have_text("<b>x</b>", timeout=30_000)
        page.mouse.up()

        for at_m, shown in [
            (24, "Turn left"),
            (38, ""),
            (50, "Keep on"),
            (62, ""),
            (70, "Turn right"),
            (84, ""),
            (96, "Keep on"),
            (105, "arrived"),
        ]:
            stand(at_m)
            expect(page.locator("#detail")).to_contain_text(shown, timeout=30_000)
        turns = [
            words.split(". ")[-1]
            for words in page.evaluate("spoken")
            if "Turn" in words or "arrived" in words
        ]
        assert [turn for turn, _ in groupby(turns)] == [
            "Turn left ahead",
            "Turn right ahead",
            "You have arrived",
        ]
        assert [600] in page.evaluate("buzzed")
        assert (errors, page.evaluate("document.documentElement.scrollWidth")) == ([], 390)

        page.close()
        eventually(lambda: toddle_.state()["reason"] == "no picture")
        assert toddle_.end()["neurons"] > 0
