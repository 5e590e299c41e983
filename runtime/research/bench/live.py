"""`toddle live` with the pretrained eye and ear, a console and a recording, timed from outside."""

import time
from collections.abc import Iterator

import cv2

from ...api import OpenBrain
from ..experiments.findings import Estimate, Row
from .bench import Bench
from .process import running
from .things import shown

VIDEO, REFRESH_S = (640, 480), 0.06


def run(bench: Bench) -> Iterator[Row]:
    """A lesson is held for a third of the time."""
    hands, sounds = bench.public("things") / "hands-wall", bench.public("commands")
    seconds = 2 if bench.quick else 60
    with bench.scratch() as folder:
        with OpenBrain(brain := folder / "a.brain") as taught:
            taught.teach_from(hands / "teach", sounds / "strangers")
        codec = cv2.VideoWriter.fourcc(*"MJPG")
        writer = cv2.VideoWriter(str(video := folder / "hands.avi"), codec, 30, VIDEO)
        for picture, _ in shown(hands / "test"):
            writer.write(cv2.resize(picture[..., ::-1], VIDEO))
        writer.release()
        devices = (
            "--camera",
            video,
            "--mic",
            max((sounds / "talk").iterdir(), key=lambda it: it.stat().st_size),
        )
        with running("live", brain, *devices, "--record", folder / "a.mcap") as live:
            began = time.monotonic()
            while (share := (time.monotonic() - began) / seconds) < 1:
                live.http.get(f"{live.base}/api/state?pictures=1", timeout=30)
                if 1 <= 3 * share < 2:
                    live.command("teach", values={"thing": "hand"})
                time.sleep(REFRESH_S)
            result = live.end()
    yield Row(
        "everything on: share of ticks late", Estimate(result["late_ticks"] / result["ticks"])
    )
