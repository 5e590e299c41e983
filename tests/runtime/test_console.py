"""The console, in real Chromium."""

import httpx
import pytest
from playwright.sync_api import expect
from support.cli import eventually, toddle
from support.live import running

expect.set_options(timeout=30_000)


@pytest.fixture
def visit(chromium):
    """Opens a page. It must raise no error, and ask nothing of any other address."""
    complaints = []

    def visit(live, script="", **options):
        page = chromium().new_page(**options)
        page.on("pageerror", complaints.append)
        page.on("request", lambda r: r.url.startswith((live.base, "data:")) or complaints.append(r))
        page.add_init_script(script)
        page.goto(live.url)
        return page

    yield visit
    assert not complaints


def test_teach_see_the_prediction_change_and_undo_by_keyboard_on_a_phone(
    tmp_path, duck_video, visit
):
    brain, recording = tmp_path / "a.brain", tmp_path / "a.mcap"
    with running(
        "live", brain, "--camera", duck_video, "--mic", "none", "--record", recording
    ) as live:
        page = visit(live, viewport={"width": 360, "height": 740})
        for name in ("duck", "<b>x</b>"):
            page.get_by_label("A new thing").fill(name)
            page.keyboard.press("Enter")
            button = page.get_by_role("button", name=name)
            expect(button).to_be_focused()
            page.keyboard.down("Space")
            expect(page.locator("#headline")).to_have_text(name)
            expect(page.locator("#why figure").first).to_contain_text(name)
            page.keyboard.up("Space")
            expect(button).to_have_attribute("aria-pressed", "false")
        assert page.locator("#zones b, #lessons b, #headline b, #why b b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        page.keyboard.press("u")
        expect(page.locator("#headline")).to_have_text("duck")
        page.keyboard.press("f")
        expect(page.locator("#freeze")).to_have_attribute("aria-pressed", "true")
        page.keyboard.press("1")
        expect(page.locator("#refusal")).to_contain_text("frozen")
        digest = live.end()["digest"]

    assert toddle("inspect", brain)["names"] == {"thing": ["duck"]}
    assert toddle("replay", recording)["digest"] == digest


def test_drive_the_simulated_robot_let_go_and_it_drives_on(tmp_path, visit):
    with running("live", tmp_path / "a.brain", "--camera", "sim", "--mic", "none") as live:
        page = visit(live)
        expect(page.locator("#halt")).to_contain_text("waits for you")
        page.keyboard.down("ArrowUp")
        eventually(lambda: live.state()["neurons"] > 4)
        page.keyboard.up("ArrowUp")
        expect(page.locator("#driver")).to_contain_text("it drives")
        eventually(lambda: live.state()["drive"]["throttle"] == pytest.approx(0.8, abs=0.01))

        page.locator("[data-zone=direction]").get_by_role("button", name="right").click()
        eventually(lambda: live.state()["zones"]["direction"]["imposed"] == 2)
        page.keyboard.press("Escape")
        expect(page.locator("#halt")).to_contain_text("stopped by a teacher")
        assert live.state()["drive"] == {"steering": 0, "throttle": 0}


def test_a_gamepad_drives_and_a_page_that_goes_away_stops_the_robot(tmp_path, visit):
    gamepad = "navigator.getGamepads = () => [null, { axes: [0.5, -1], buttons: [] }]"
    with running("live", tmp_path / "a.brain", "--camera", "sim", "--mic", "none") as live:
        page = visit(live, gamepad)
        eventually(lambda: live.state()["drive"] == {"steering": 0.5, "throttle": 0.8})
        page.close()
        state = eventually(lambda: (state := live.state())["stopped"] and state)
        assert state["drive"]["throttle"] == 0


@pytest.mark.parametrize("options", [(), ("--lan",)])
def test_the_door_needs_the_token_and_refuses_a_foreign_host_or_origin(tmp_path, options):
    with running("live", tmp_path / "a.brain", "--camera", "none", *options) as live:
        assert live.url.startswith("https://127.0.0.1" if options else "http://127.0.0.1")
        assert live.state()["neurons"] == 0
        for path in ("/", "/api/state", "/api/state?token=wrong", "/api/state?token=é"):
            assert httpx.get(live.base + path, verify=False, trust_env=False).status_code == 403
        for foreign in (
            {"Host": "evil.example"},
            {"Origin": "http://evil.example"},
            {"Origin": "null"},
        ):
            assert (
                live.http.post("/api/command", json={"do": "go"}, headers=foreign).status_code
                == 403
            )
        assert live.state()["stopped"]
        for bad in (
            b"{",
            b'{"do": "dance"}',
            b'{"do": "teach", "values": {"word": NaN}}',
            bytes(10**6),
        ):
            assert not live.http.post("/api/command", content=bad).json()["ok"]
        live.end()
