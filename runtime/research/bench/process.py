"""`toddle live` in a process of its own, with a robot whose faults can be switched on."""

import json
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np
import requests

from ....effectors.drive import Drive
from ....sensors.senses import Image, Senses

Found = TypeVar("Found")

COMMAND = [sys.executable, "-m", "toddle"]


def eventually(condition: Callable[[], Found | None], seconds: float = 60) -> Found:
    """The first true value of `condition`. The limit is only there to end a wait that hangs."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(0.01)
    return value


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


class Running:
    def __init__(self, process: "subprocess.Popen[str]", log: Path) -> None:
        self.process, self.log = process, log
        self.url = eventually(self._address, 180)
        self.base, self.token = self.url.split("/?token=")
        self.http = requests.Session()
        self.http.params, self.http.trust_env = {"token": self.token}, False
        self.http.verify = False  # the run's own certificate, on loopback

    def state(self) -> Any:
        return self.http.get(f"{self.base}/api/state", timeout=30).json()

    def command(self, do: str, **fields: Any) -> Any:
        return self.http.post(
            f"{self.base}/api/command", json={"do": do, **fields}, timeout=30
        ).json()

    def end(self, number: int = signal.SIGINT) -> Any:
        """Its result, after Ctrl-C."""
        self.process.send_signal(number)
        output, _ = self.process.communicate(timeout=60)
        if self.process.returncode or "Traceback" in self.log.read_text():
            raise RuntimeError(self.log.read_text())
        return json.loads(output)

    def _address(self) -> str | None:
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text())
        found = re.search(r"Open (\S+)\n", self.log.read_text())
        return found[1] if found else None


@contextmanager
def running(*arguments: object, **keywords: Any) -> Iterator[Running]:
    command = [*COMMAND, *map(str, arguments), "--port", "0", "--no-browser", "--json"]
    with (
        TemporaryDirectory() as folder,
        Path(folder, "log").open("w") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, **keywords
        ) as process,
    ):
        try:
            yield Running(process, Path(log.name))
        finally:
            process.kill()


class FaultyCar:
    """A body that logs its motors. A file named for a fault, in its folder, switches that on."""

    def __init__(self, folder: str | Path) -> None:
        self.folder, self._random = Path(folder), np.random.default_rng(0)
        self._picture = self._track()

    def has(self, fault: str) -> bool:
        return (self.folder / fault).exists()

    def look(self) -> Image | None:
        while self.has("hang"):
            time.sleep(0.005)
        if not self.has("frozen"):
            self._picture = self._track()
        if self.has("strange"):
            return self._random.integers(0, 256, (48, 64, 3), np.uint8)
        return None if self.has("blind") else self._picture

    def sense(self) -> Senses | dict[str, Any]:
        picture = self.look()
        time.sleep(0.6 if self.has("slow") else 0)
        if self.has("garbled"):
            return {"camera": np.zeros(5)}
        return Senses(picture, speed_m_s=float("nan") if self.has("nan") else 1.0)

    def act(self, drive: Drive) -> None:
        with (self.folder / "motors").open("a") as file:
            file.write(json.dumps([time.monotonic(), *drive]) + "\n")

    def motors(self) -> list[list[float]]:
        """When each command came, and its steering and throttle."""
        text = (self.folder / "motors").read_text() if self.has("motors") else ""
        return [json.loads(line) for line in text.split("\n")[:-1]]

    def _track(self) -> Image:
        picture = self._random.integers(60, 64, (48, 64, 3), np.uint8)
        picture[:16], picture[16:, 28:36] = (110, 150, 220), (250, 240, 120)
        return picture
