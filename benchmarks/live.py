"""The live loop with everything on, and how soon a robot is stopped.

It runs for a minute with a 640×480 video, a sound file, a recording, a subscriber, and Chromium
teaching at the console. Then for another, with the subscriber and the browser stalled.
"""

import json
import shutil
import socket
import tempfile
import time
from pathlib import Path

import cv2
import soundfile
import zmq
from playwright.sync_api import sync_playwright
from support import SHARED, showroom
from support.cli import free_port, toddle
from support.listening import joined
from support.live import running, write_video
from support.tubs import frame

from toddle.effectors.safety import Watchdog
from toddle.runtime.telemetry import pack
from toddle.sensors.files import clips

SECONDS = 60


def late_share(live, meanwhile):
    before, end = live.state(), time.monotonic() + SECONDS
    while time.monotonic() < end:
        meanwhile()
    after = live.state()
    ticks, late = (after[count] - before[count] for count in ("tick", "late_ticks"))
    return f"{ticks / SECONDS:.1f} Hz, {late / ticks:.2%} of ticks late"


def everything_on(folder):
    digits, publish = SHARED / "spoken-digits", f"tcp://127.0.0.1:{free_port()}"
    toddle("teach", folder / "a.brain", digits / "teach", "--part", "0:20%")
    words = [clips.read(clip.path) for clip in clips.clips(digits / "test")[::5]]
    soundfile.write(folder / "mic.wav", joined(words, 0.001)[0], 16_000)
    shown = showroom.show(showroom.OBJECTS["duck"], [showroom.room(n // 3) for n in range(300)], 0)
    write_video(folder / "camera.avi", (cv2.resize(picture, (640, 480)) for picture in shown))
    options = ["--camera", folder / "camera.avi", "--mic", folder / "mic.wav"]
    options += ["--record", folder / "a.mcap", "--publish", publish]
    subscriber = zmq.Context.instance().socket(zmq.SUB)
    subscriber.connect(publish)
    subscriber.subscribe("")
    with running("live", folder / "a.brain", *options) as live, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(live.url)
        page.get_by_label("A new thing").fill("duck")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="duck").focus()
        page.keyboard.down("Space")
        print("Everything on:", late_share(live, subscriber.recv_multipart))

        page.evaluate("setTimeout(() => { for (;;); })")
        with socket.create_connection(("127.0.0.1", live.http.base_url.port)) as unread:
            ask = (
                f"GET /api/state?pictures=1&token={live.token} HTTP/1.1\r\nHost: localhost\r\n\r\n"
            )
            unread.sendall(ask.encode() * 500)
            print("Subscriber and browser stalled:", late_share(live, lambda: time.sleep(1)))


def stops(folder):
    where = f"tcp://127.0.0.1:{free_port()}"
    robot = zmq.Context.instance().socket(zmq.REQ)
    robot.connect(where)

    def throttle():
        robot.send_multipart(pack("frame", {}, {"rgb": frame(0)}))
        return json.loads(robot.recv_multipart()[1])["throttle"]

    def ms_until(stopped):
        start = time.monotonic()
        while not stopped():
            time.sleep(0.002)
        return f"{1_000 * (time.monotonic() - start):.0f} ms"

    with running("live", folder / "b.brain", "--robot", where, "--mic", "none") as live:
        for _ in range(10):
            live.command("teach", values={"steering": 0, "throttle": 1})
            throttle()
        print("The teacher's link drops:", ms_until(lambda: not throttle()))
        live.command("go")
        assert throttle()
        print("The camera stalls:", ms_until(lambda: not live.state()["drive"]["throttle"]))
    motors = []
    Watchdog(motors.append).act((0, 1))
    print("The loop hangs:", ms_until(lambda: len(motors) > 1))


with tempfile.TemporaryDirectory() as name:
    everything_on(Path(name))
    stops(Path(name))
