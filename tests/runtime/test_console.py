"""The console, in real Chromium."""

import webbrowser

import httpx
import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect
from support import ROOT
from support.cli import eventually, toddle
from support.live import running

from toddle.runtime.console.opening import ServerOptions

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


@pytest.fixture
def desk(tmp_path, duck_video):
    options = "--camera", duck_video, "--mic", "none", "--config", "things-raw"
    with running("live", tmp_path / "a.brain", *options, "--record", tmp_path / "a.mcap") as live:
        yield live


@pytest.fixture
def campus(tmp_path):
    with running("live", tmp_path / "a.brain", "--camera", "sim", "--mic", "none") as live:
        yield live


def add(page, *names):
    page.get_by_label("A new thing").focus()
    for name in names:
        page.keyboard.type(f"{name}\n")


def choice(page, name):
    return page.locator(".choice").filter(has=page.get_by_text(name, exact=True))


def taught(live):
    return live.state()["zones"]["thing"]["taught"]


def sources(live):
    return [lesson["source"].partition(": ")[2] for lesson in live.state()["lessons"]]


def test_teach_rename_undo_and_put_back_by_keyboard_on_a_phone(tmp_path, desk, visit):
    page = visit(desk, viewport={"width": 360, "height": 740})
    add(page, "duck", "<b>x</b>")
    for name in ("duck", "<b>x</b>"):
        choice(page, name).focus()
        page.keyboard.down("Space")
        expect(page.locator("#headline")).to_have_text(name)
        expect(page.locator("#why figure").first).to_contain_text(name)
        expect(page.locator("#camera")).to_be_in_viewport(ratio=1)
        page.keyboard.up("Space")
        expect(choice(page, name)).to_have_attribute("aria-pressed", "false")
    assert page.locator("#zones b, #lessons b, #headline b, #why b b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("#lessons img").first).to_be_visible()
    expect(choice(page, "<b>x</b>").locator("img").first).to_be_visible()

    page.keyboard.press("u")
    expect(page.locator("#done")).to_contain_text("Took out lesson 2 (the thing “<b>x</b>”)")
    expect(page.locator("#headline")).to_have_text("duck")
    page.get_by_role("button", name="Put it back").click()
    expect(page.locator("#headline")).to_have_text("<b>x</b>")
    page.locator(".entry", has_text="<b>x</b>").last.get_by_label("rename").click()
    page.keyboard.type("goose\n")
    expect(page.locator("#headline")).to_have_text("goose")

    page.locator("#freeze").click()
    page.keyboard.press("1")
    expect(page.locator("#refusal")).to_contain_text("frozen")
    digest = desk.end()["digest"]
    expect(page.locator("#offline")).to_contain_text("not answering")
    assert toddle("inspect", tmp_path / "a.brain")["names"] == {"thing": ["duck", "goose"]}
    assert toddle("replay", tmp_path / "a.mcap")["digest"] == digest


def test_typing_on_sets_off_no_shortcut_wherever_the_focus_is(desk, visit):
    eventually(lambda: desk.command("teach", values={"thing": "mug"}) and sources(desk))
    page = visit(desk)
    add(page, "ball", "cup", "Cup")
    choice(page, "ball").focus()
    page.keyboard.type("umbrella fur 12", delay=40)
    page.wait_for_timeout(1_200)
    expect(page.locator(".choice .name")).to_have_text(["nothing", "mug", "ball", "cup"])
    assert (desk.state()["frozen"], sources(desk)) == (False, ["the thing “mug”"])

    page.keyboard.press("u")  # somebody else's lesson, so it asks
    expect(page.locator("#question")).to_contain_text("“mug”")
    page.keyboard.press("Enter")
    page.reload()
    add(page, "apple")
    expect(page.locator(".choice kbd")).to_have_text(["1", "2", "3", "4", "5"])
    expect(page.locator(".choice .name")).to_have_text(["nothing", "mug", "ball", "cup", "apple"])
    assert len(sources(desk)) == 1


def test_a_held_mouse_teaches_on_and_a_scrolling_thumb_teaches_nothing(desk, visit):
    page = visit(desk, viewport={"width": 360, "height": 640}, has_touch=True)
    add(page, "ball", "cup")
    choice(page, "cup").hover()
    x, y, width, height = choice(page, "cup").bounding_box().values()
    touch = page.context.new_cdp_session(page)
    for kind, up in [("touchStart", 0), *(("touchMove", 12 * n) for n in range(1, 6))]:
        touch.send(
            "Input.dispatchTouchEvent",
            {"type": kind, "touchPoints": [{"x": x + width / 2, "y": y + height / 2 - up}]},
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_timeout(1_000)
    assert sources(desk) == []

    choice(page, "ball").focus()
    choice(page, "cup").hover()
    page.mouse.down()
    page.wait_for_timeout(2_500)
    eventually(lambda: taught(desk) == "cup", 5)
    page.mouse.up()
    eventually(lambda: not taught(desk))


def test_a_name_with_no_camera_and_a_word_in_silence_say_that_nothing_was_learned(tmp_path, visit):
    soundfile.write(mic := tmp_path / "quiet.wav", np.zeros(16_000), 16_000)
    with running(
        "live", tmp_path / "a.brain", "--camera", 99, "--mic", mic, "--config", "raw"
    ) as live:
        page = visit(live)
        expect(page.locator("#no-camera")).to_contain_text("unplugged")
        page.locator("[data-zone=thing] .choice").click()
        expect(page.locator("#refusal")).to_contain_text("nothing to learn from")
        page.locator("[data-zone=word] .choice").click()
        expect(page.locator("#notices")).to_contain_text("heard no word")


def test_drive_the_simulated_robot_let_go_and_it_drives_on(campus, visit):
    page = visit(campus, viewport={"width": 1_280, "height": 800})
    expect(page.locator("#halt")).to_contain_text("waits for you")
    page.keyboard.type("left\nright\nwas good", delay=40)
    page.keyboard.press("ArrowDown")
    page.wait_for_timeout(1_200)
    assert ("waits" in campus.state()["stopped"], sources(campus)) == (True, [])
    page.locator("#go").click()
    expect(page.locator("#driver")).to_contain_text("not taught")
    for part in ("#camera", ".pad", "#reward", "#stop"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    page.keyboard.down("ArrowUp")
    eventually(lambda: campus.state()["neurons"] > 4)
    page.keyboard.up("ArrowUp")
    eventually(
        lambda: (
            campus.command("go", who=campus.state()["holder"] or "console")
            and campus.state()["driver"] == "network"
        )
    )
    expect(page.locator("#driver")).to_contain_text("it drives")

    page.locator("[data-zone=direction]").get_by_role("button", name="right").click()
    eventually(lambda: campus.state()["zones"]["direction"]["imposed"] == 2)
    for x, place in ((0.05, 0), (0.95, 7), (0.95, None)):
        page.locator("#camera").click(
            position={"x": x * page.locator("#camera").bounding_box()["width"], "y": 20}
        )
        eventually(lambda place=place: campus.state()["zones"]["place"]["imposed"] == place)
        expect(page.locator("#mark.held")).to_have_count(int(place is not None))
        page.wait_for_timeout(300)
    page.keyboard.press("Escape")
    expect(page.locator("#halt")).to_contain_text("stopped by a teacher")
    assert campus.state()["drive"] == {"steering": 0, "throttle": 0}


def test_only_a_standard_gamepad_drives_at_once_and_a_page_that_goes_away_stops_it(campus, visit):
    gamepad = "window.pad = { index: 0, mapping: '', axes: [-1, -1], buttons: [] };"
    page = visit(campus, gamepad + "navigator.getGamepads = () => [null, window.pad]")
    expect(page.locator("#halt")).to_contain_text("waits for you")
    page.wait_for_timeout(500)
    assert campus.state()["neurons"] == 0
    page.evaluate("Object.assign(window.pad, { mapping: 'standard', axes: [0.5, -1] })")
    eventually(lambda: campus.state()["drive"] == {"steering": 0.5, "throttle": 0.8})
    page.close()
    eventually(lambda: (state := campus.state())["stopped"] and not state["drive"]["throttle"])


def test_the_controls_follow_a_bodys_declarations(tmp_path, visit):
    with running("live", tmp_path / "a.brain", "--rig", ROOT / "examples/gripper/rig.toml") as live:
        page = visit(live)
        expect(page.locator("#readings")).to_contain_text("lidar")
        page.keyboard.down("ArrowRight")
        eventually(lambda: (drive := live.state()["drive"])["left"] > 0.3 > -0.3 > drive["right"])
        choice(page, "closed").hover()
        page.mouse.down()
        eventually(lambda: live.state()["zones"]["grip"]["predicted"] == "closed")


@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
@pytest.mark.parametrize("options", [(), ("--lan",)])
def test_the_door_needs_the_token_and_refuses_a_foreign_host_or_origin(tmp_path, options):
    with running(
        "live", tmp_path / "a.brain", "--camera", "none", "--config", "raw", *options
    ) as live:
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
                live.http.post(
                    f"{live.base}/api/command", json={"do": "go"}, headers=foreign
                ).status_code
                == 403
            )
        assert live.state()["stopped"]
        for bad in (
            b"{",
            b'{"do": "dance"}',
            b'{"do": "teach", "values": {"word": NaN}}',
            bytes(10**6),
        ):
            assert not live.http.post(f"{live.base}/api/command", bad).json()["ok"]
        live.end()


def test_the_browser_is_started_with_no_token_on_its_command_line(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(webbrowser, "open", opened.append)
    with ServerOptions(port=0).open("console.html", []):
        (page,) = eventually(lambda: opened and list(tmp_path.glob("*/*.html")))
        assert (opened, page.parent.stat().st_mode & 0o077) == ([page.as_uri()], 0)
        assert "?token=" in page.read_text()
    eventually(lambda: not page.exists())


def test_a_laptop_drives_the_campus_with_both_views_and_names_a_place(tmp_path, duck_video, visit):
    devices = "--camera", "sim", "--webcam", duck_video, "--mic", "none", "--config", "things-raw"
    with running("live", tmp_path / "a.brain", *devices) as live:
        page = visit(live, viewport={"width": 1280, "height": 800})
        add(page, "duck")
        choice(page, "duck").click()
        expect(page.locator("#gesture")).to_have_text("duck")
        eventually(lambda: not taught(live))
        for view in ("#camera", "#webcam"):
            expect(page.locator(view)).to_be_in_viewport(ratio=1)

        page.get_by_label("Steer right").hover()
        page.mouse.down()
        expect(page.locator("#halt")).to_contain_text("what “duck” comes to mean")
        eventually(lambda: "campus_by_thing" in str(live.state()["why"]))
        page.mouse.up()
        eventually(  # on a busy machine the driver's link may have dropped
            lambda: (
                live.command("go")
                and "It does what “duck” has come to mean" in page.locator("#halt").inner_text()
            )
        )
        expect(page.locator("#why")).to_contain_text("duck")

        page.get_by_label("A new kind of thing").fill("tree")
        page.keyboard.press("Enter")
        choice(page, "tree").click()
        expect(page.locator("#refusal")).to_contain_text("Click the thing in the picture first")
        page.locator("#camera").click()
        eventually(lambda: live.state()["zones"]["place"]["imposed"] is not None)
        expect(page.locator("#mark")).to_have_class("held")
        choice(page, "tree").click()
        expect(page.locator("#mark")).to_contain_text("tree")
