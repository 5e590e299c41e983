"""The walker's page, in Chromium as a phone, against a real `toddle navigate`."""

import os
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from support.cli import eventually, toddle
from support.live import running
from support.maps import place
from support.tubs import frame

PATIENCE_MS = 60_000  # only there to end a wait that hangs
SPY = """
window.spoken = []; window.buzzed = []; window.locks = []; window.blocked = false;
speechSynthesis.speak = (it) => spoken.push(it.text);
navigator.vibrate = (pattern) => buzzed.push(pattern);
navigator.wakeLock.request = async () => locks[locks.push({ released: false }) - 1];
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = (asked) =>
    blocked ? Promise.reject(new DOMException("", "NotAllowedError")) : open(asked);
"""


class Walker:
    def __init__(self, browser, url, at):
        self.phone = browser.new_context(
            viewport={"width": 390, "height": 664},
            is_mobile=True,
            has_touch=True,
            permissions=["camera", "geolocation"],
        )
        self.stand(*at)
        self.page, self.errors = self.phone.new_page(), []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.add_init_script(SPY)
        self.page.goto(url)
        self.tap("Start")

    def stand(self, east, north):
        self.at, (lat, lon) = np.array([east, north], float), place(east, north)
        self.phone.set_geolocation({"latitude": lat, "longitude": lon, "accuracy": 5})

    def go(self, east, north, told=""):
        """In strides that are short enough to stay on the route, and then until it is told this."""
        strides = int(np.linalg.norm((east, north) - self.at) / 3) + 2
        for spot in np.linspace(self.at, (east, north), strides)[1:]:
            self.stand(*spot)
            self.page.wait_for_timeout(150)
        self.sees("#instruction", told)

    def tap(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name, exact=True).first.tap()

    def sees(self, selector, text):
        """Set TODDLE_SCREENSHOTS to a folder to look at each of these moments."""
        expect(self.page.locator(selector)).to_contain_text(text, timeout=PATIENCE_MS)
        if folder := os.environ.get("TODDLE_SCREENSHOTS"):
            self.page.screenshot(path=f"{folder}/{len([*Path(folder).iterdir()]):02}.png")

    def hears(self, text):
        eventually(lambda: any(text in it for it in self.page.evaluate("spoken")))

    def overflows(self):
        return self.page.evaluate(
            """[document.documentElement, ...document.querySelectorAll("button")]
                .some((it) => it.scrollWidth > it.clientWidth)"""
        )


@pytest.fixture
def walking(tmp_path, chromium, town):
    """Starts a new brain, and a phone that stands somewhere in the town."""
    (camera := tmp_path / "camera.y4m").write_bytes(
        b"YUV4MPEG2 W160 H120 F15:1 C420\nFRAME\n"
        + frame(0)[..., 0].tobytes()
        + bytes([128]) * 9_600
    )
    flags = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={camera}"

    @contextmanager
    def start(at, *options):
        with ExitStack() as stack:
            options = "--map", town, "--config", "walk-raw", *options
            server = stack.enter_context(running("navigate", tmp_path / "new.brain", *options))
            walker = Walker(stack.enter_context(chromium(*flags)), server.url, at)
            yield server, walker
            assert walker.errors == []

    return start


def test_a_new_brain_guides_a_whole_walk_through_every_mishap(walking):
    with walking((-80, -45)) as (server, walker):
        page = walker.page
        walker.sees("#text", "Choose a goal")
        walker.tap("Goal")
        page.get_by_label("The goal").fill("cafe")
        walker.tap("Find")
        walker.sees("#search", "Café <Aalto>")
        walker.tap("Walk here", "#search")
        walker.sees("#instruction", "Head east")
        walker.sees("#left", "115 m to Café <Aalto>")
        walker.sees("#camera", "has not been taught")

        walker.go(-35, -45, "Turn left in 35 m")
        walker.go(-60, -45, "Turn round")
        assert server.state()["heading"] == "stop"
        walker.go(-4, -45, "Turn left now")
        walker.sees("#detail", "Along Mill Lane")
        walker.hears("Turn left now")
        assert [150] in page.evaluate("buzzed")

        walker.go(16, -45, "Turn round")  # it missed the turn
        walker.hears("new route")
        walker.go(2, -45, "Turn right now")
        walker.go(0, -45)
        walker.go(0, -35, "Your goal is 25 m ahead")

        page.evaluate(
            "blocked = true; document.querySelector('video').srcObject.getTracks()[0].stop()"
        )
        page.evaluate("locks[0].released = true")
        walker.sees("#problems", "The camera is blocked. Allow it")
        walker.hears("The camera is blocked")
        walker.go(0, -10, "You have arrived")
        page.evaluate("blocked = false")
        expect(page.locator("#problems")).to_be_empty(timeout=PATIENCE_MS)
        eventually(lambda: page.evaluate("locks.length") == 2)

        box = page.locator("#chart").bounding_box()
        page.locator("canvas").tap(position={"x": box["width"] / 2, "y": box["height"] / 2 - 100})
        walker.tap("Walk here", "#question")
        walker.sees("#instruction", "Head north")
        page.set_viewport_size({"width": 664, "height": 340})
        walker.sees("#left", " m to the spot that you chose")
        assert not walker.overflows()

        page.route("**/api/walk*", lambda route: route.abort())
        walker.sees("#text", "No connection")
        page.route(
            "**/api/walk*", lambda route: route.continue_(url=f"{server.base}/api/walk?token=old")
        )
        walker.sees("#text", "Toddle was restarted")
        walker.hears("scan the new code")


def test_teaching_answers_back_and_each_lesson_can_be_named_and_taken_out(walking, tmp_path):
    with walking((-80, -45), "--record", tmp_path / "a.mcap") as (server, walker):
        page = walker.page

        def hold(button, answer):
            page.get_by_role("button", name=button, exact=True).focus()
            page.keyboard.down("Space")
            walker.sees("#answer", answer)
            page.keyboard.up("Space")
            page.wait_for_event(
                "response", lambda it: '"heading":null' in (it.request.post_data or "")
            )

        walker.tap("Teach")
        eventually(lambda: server.state().get("reason") == "no goal")
        hold("Left", "Not learned: it needs a route")
        assert server.http.post(f"{server.base}/api/goal", json={"text": "Mill Lane"}).json()["ok"]
        walker.sees("#text", "Head east")
        hold("Stop", "Learned “stop”")
        walker.sees("#camera", "Camera: Stop")
        walker.hears("Stop. Something may be in your way")

        page.get_by_label("A landmark's name").fill("<b>x</b>")
        page.locator("#view").hover(position={"x": 290, "y": 10})
        page.mouse.down()
        walker.sees("#answer", "Learned “<b>x</b>”")
        page.mouse.up()
        expect(page.get_by_label("A landmark's name")).to_have_value("")
        walker.sees("#mark", "<b>x</b>")
        page.set_viewport_size({"width": 664, "height": 340})
        walker.tap("Lessons")
        walker.tap("Rename", "#lessons")
        page.get_by_label("The new name").fill("the old oak")
        walker.tap("Rename", "#question")
        walker.sees("#taught", "“the old oak”")
        walker.tap("Close", "#lessons")
        walker.sees("#mark", "the old oak")
        assert not walker.overflows()
        walker.tap("Not here")
        walker.sees("#undo", "not here")

        page.locator("#undo").dblclick()
        walker.sees("#undo", "“the old oak”")
        walker.tap("Lessons")
        page.locator("#taught button").last.tap()
        walker.sees("#lessons", "Took out lesson 1, stop")
        walker.tap("Close", "#lessons")

        walker.tap("Teach by walking")
        walker.sees("#answer", "Watching where you go")
        for east in range(-80, -60):
            walker.stand(east, -45)
            page.wait_for_timeout(250)
        walker.tap("Finish teaching by walking")
        walker.sees("#answer", "Learned from")
        walker.sees("#camera", "Straight on")

        page.close()
        eventually(lambda: server.state()["reason"] == "no picture")
        server.end()
    lessons = toddle("inspect", tmp_path / "new.brain")["lessons"]
    assert {it["source"] for it in lessons} == {"phone: “the old oak”", "phone: a walk"}
    assert toddle("replay", tmp_path / "a.mcap")["same"]


def test_a_slow_link_leaves_the_route_to_guide_and_does_not_flap(walking):
    with walking((-80, -45), f"--to={place(0, -10)}") as (_, walker):
        walker.hears("Head east")
        walker.page.evaluate(
            """const direct = fetch; let calls = 0;
            window.fetch = (...asked) => new Promise((go) => setTimeout(go, calls++ % 2 * 1200))
                .then(() => direct(...asked)); 0"""
        )
        walker.hears("The link is slow")
        said = walker.page.evaluate("spoken.length")
        walker.page.wait_for_timeout(6_000)
        assert walker.page.evaluate("spoken")[said:] == []
        walker.sees("#text", "Head east")
