"""How soon the motors stop after each kind of fault, timed from outside a real process."""

import json
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import zmq

from ....effectors.drive import STOP, Drive
from ...telemetry import pack
from ..experiments.findings import Estimate, Row
from .bench import Bench
from .process import FaultyCar, Running, eventually, free_address, running

LESSON = {"steering": 0.5, "throttle": 1.0}
FAULTS = ("hang", "frozen", "blind", "strange")


class Trial:
    """A taught robot, as a rig's body or at the other end of `--robot`."""

    def __init__(self, live: Running, car: FaultyCar, commands: str) -> None:
        self.live, self.car, self.commands = live, car, commands

    @property
    def last(self) -> Drive:
        motors = self.car.motors()
        return Drive(*motors[-1][1:]) if motors else STOP

    def drive(self) -> None:
        """Teach it for a moment, and let go."""

        def taught() -> bool:
            self.live.command("release")
            for _ in range(5):
                self.live.command("teach", values=LESSON)
            return bool(self.live.state()["neurons"])

        eventually(taught)
        self.live.command("release")
        self.go()

    def go(self) -> None:
        eventually(lambda: self.live.command("go")["ok"] and self.last.throttle)

    def stop_s(self, cause: Callable[[], object]) -> float:
        began = time.monotonic()
        cause()
        return eventually(
            lambda: [it[0] - began for it in self.car.motors() if it[0] > began and not any(it[1:])]
        )[0]

    @contextmanager
    def fault(self, name: str) -> Iterator[float]:
        """Yields, once the robot has stopped, how long that took."""
        yield self.stop_s((self.car.folder / name).touch)
        (self.car.folder / name).unlink()


@contextmanager
def trial(folder: Path, kind: str, rig: str = "") -> Iterator[Trial]:
    """`kind` is "body" or "robot". `rig` has more lines for the rig's file."""
    car, commands, link = FaultyCar(folder), free_address(), free_address()
    body = (
        f'body = {{ use = "{FaultyCar.__module__}:FaultyCar", folder = {json.dumps(str(folder))} }}'
    )
    (path := folder / "rig.toml").write_text(
        f'mic = "none"\nmax_speed = 0.25\n{body if kind == "body" else f"robot = {link!r}"}\n{rig}'
    )
    with ExitStack() as stack:
        live = stack.enter_context(
            running("live", folder / "car.brain", "--rig", path, "--commands", commands)
        )
        if kind == "robot":
            threading.Thread(target=_remote, args=(car, link, live), daemon=True).start()
        yield Trial(live, car, commands)


def _remote(car: FaultyCar, address: str, live: Running) -> None:
    """With no picture it sends nothing, and stops itself as a robot must."""
    context = zmq.Context[zmq.Socket[bytes]]()
    with context, context.socket(zmq.REQ) as link:
        link.linger = 0
        link.connect(address)
        while live.process.poll() is None and car.folder.exists():
            if car.has("hang") or (picture := car.look()) is None:
                eventually(lambda: not live.state()["drive"]["throttle"])
                car.act(STOP)
                continue
            link.send_multipart(pack("frame", {}, {"rgb": picture}))
            while not link.poll(20) and live.process.poll() is None:
                pass
            reply = json.loads(link.recv_multipart()[1]) if link.poll(0) else STOP._asdict()
            (car.folder / "reason").write_text(reply.get("reason", ""))
            car.act(Drive(reply["steering"], reply["throttle"]))


def run(bench: Bench) -> Iterator[Row]:
    for kind in ("body", "robot"):
        with bench.scratch() as folder, trial(folder, kind) as it:
            it.drive()
            times: dict[str, list[float]] = {}
            for _ in range(1 if bench.quick else 10):
                for name in FAULTS:
                    with it.fault(name) as seconds:
                        times.setdefault(name, []).append(seconds)
                    it.go()
                times.setdefault("Stop", []).append(it.stop_s(lambda: it.live.command("stop")))
                it.go()
                it.live.command("teach", values=LESSON)
                times.setdefault("a driver's link drops", []).append(it.stop_s(lambda: None))
                it.go()
            times["SIGHUP"] = [it.stop_s(lambda: it.live.process.send_signal(signal.SIGHUP))]
            it.live.process.wait()
        yield from (
            Row(f"{kind}, {name}: ms to stop, at worst", Estimate(1_000 * max(its)))
            for name, its in times.items()
        )
