"""The last things between a decision and the motors."""

import threading
import time
from collections.abc import Callable

from .drive import STOP, Drive

PATIENCE_S = 0.3  # so that a stop comes within half a second


def capped(drive: Drive, top_speed: float) -> Drive:
    """With no more throttle than `top_speed`, ahead or back. At 0 it is a plain stop."""
    if top_speed <= 0:
        return STOP
    return Drive(min(max(drive.steering, -1), 1), min(max(drive.throttle, -top_speed), top_speed))


class Watchdog:
    """Passes commands on to the motors, and stops them if the next is late."""

    def __init__(self, motors: Callable[[Drive], None]) -> None:
        self._motors = motors
        self._deadline: float | None = None
        self._lock, self._closing = threading.Lock(), threading.Event()
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def act(self, drive: Drive) -> None:
        with self._lock:
            self._deadline = time.monotonic() + PATIENCE_S
            self._motors(drive)

    def close(self) -> None:
        self._closing.set()

    def _watch(self) -> None:
        while not self._closing.wait(PATIENCE_S / 10):
            with self._lock:
                if self._deadline and time.monotonic() > self._deadline:
                    self._deadline = None
                    self._motors(STOP)
