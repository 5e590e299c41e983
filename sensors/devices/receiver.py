"""Where the walker is now: from a GPS receiver on a serial port, or from whoever reports it."""

import math
import time

import serial

from ..maps.geo import Place
from ..maps.tracks import nmea
from ..senses import SourceError
from .device import Device

LOST_S = 3.0  # receivers report once a second, so an older fix is a lost one


class Position:
    def __init__(self) -> None:
        self._newest: tuple[float, Place | None] = -math.inf, None

    def report(self, place: Place | None, age_s: float = 0.0) -> None:
        self._newest = time.monotonic() - age_s, place

    def now(self) -> Place | None:
        taken, place = self._newest
        return place if time.monotonic() - taken < LOST_S else None


class Receiver(Device):
    """`port` is as pySerial has it, such as /dev/ttyUSB0, COM3 or socket://127.0.0.1:10110."""

    def __init__(self, port: str, baud: int) -> None:
        super().__init__(port)
        self.position, self._baud = Position(), baud

    def _stream(self) -> None:
        try:
            with serial.serial_for_url(self.name, self._baud, timeout=0.5) as port:
                while not self._closing.is_set():
                    for fix in nmea([port.readline(512)]):
                        self.position.report(fix.place)
                        self._fault = None if fix.place else "no fix"
        except (OSError, ValueError) as error:
            raise SourceError("unplugged, in use or not allowed") from error
