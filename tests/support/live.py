"""`toddle live` in a process of its own, and a video for it to look at."""

import json
import re
import signal
import tempfile
from contextlib import contextmanager
from pathlib import Path

import cv2
import httpx

from .cli import eventually, spawn


class Running:
    def __init__(self, process, log):
        self.process, self.log = process, log
        self.url = eventually(self._address)
        self.base, self.token = self.url.split("/?token=")
        self.http = httpx.Client(
            base_url=self.base,
            params={"token": self.token},
            verify=False,
            trust_env=False,
            timeout=30,
        )

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        found = re.search(r"Open (\S+)\n", self.log.read_text())
        return found and found[1]

    def state(self):
        return self.http.get("/api/state").json()

    def command(self, do, **fields):
        return self.http.post("/api/command", json={"do": do, **fields}).json()

    def end(self):
        """Its result, after Ctrl-C."""
        self.process.send_signal(signal.SIGINT)
        output, _ = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, self.log.read_text()
        assert "Traceback" not in (log := self.log.read_text()), log
        return json.loads(output)


@contextmanager
def running(*arguments, **keywords):
    with tempfile.NamedTemporaryFile() as log:
        options = "--port", 0, "--no-browser", "--json"
        with spawn(*arguments, *options, stderr=log, **keywords) as process:
            try:
                yield Running(process, Path(log.name))
            finally:
                process.kill()


def write_video(path, frames, fps=30):
    frames = list(frames)
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, frames[0].shape[1::-1]
    )
    for frame in frames:
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()
    return path
