"""A two-wheeled robot with a webcam, whose motors are on a serial port.

examples/wheels/wheels.ino is the other end, and docs/robots.md has the protocol.
"""

import time
from contextlib import suppress
from pathlib import Path

import serial

from ...config import ConfigError
from ...effectors.drive import STOP, Drive
from ...sensors.devices.camera import Camera
from ...sensors.senses import Senses, SourceError

FULL = 255  # a wheel's top speed on the wire
ANSWER_S, REOPEN_S = 0.3, 1.0


class TwoWheels:
    """To Toddle it is a car. Steering slows the inner wheel, which at full lock stands still.

    A board that stops answering is a fault, like a camera that does.
    """

    def __init__(self, port: str, baud: int = 115_200, camera: int | str = 0) -> None:
        try:
            self._line = serial.Serial(port, baud, timeout=0, write_timeout=0.05)
        except (serial.SerialException, ValueError) as error:
            raise ConfigError(
                f"{port} cannot be opened ({error}). Check the cable and the port's name. "
                "On Linux, join the `dialout` group"
            ) from error
        self._answered = self._reopened = -REOPEN_S
        self._camera = Camera(camera if isinstance(camera, int) else Path(camera)).start()

    def sense(self) -> Senses:
        now = time.monotonic()
        with suppress(OSError):
            if self._line.is_open and b"k" in self._line.read(4_096):
                self._answered = now
        if now - self._answered > ANSWER_S:
            raise SourceError(
                f"the board on {self._line.port} does not answer. Check its cable and its sketch"
            )
        return Senses(self._camera.look())

    def act(self, drive: Drive) -> None:
        left = drive.throttle * min(1 + drive.steering, 1)
        right = drive.throttle * min(1 - drive.steering, 1)
        try:
            if not self._line.is_open and time.monotonic() > self._reopened + REOPEN_S:
                self._reopened = time.monotonic()
                self._line.open()
            self._line.write(b"M %d %d\n" % (round(FULL * left), round(FULL * right)))
        except OSError:  # the board's own watchdog stops it, and `sense` says so
            self._line.close()

    def close(self) -> None:
        self.act(STOP)
        self._line.close()
        self._camera.close()
