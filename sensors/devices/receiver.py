"""Where the walker is now: from a GPS receiver or gpsd, or from whoever reports it."""

import math
import re
import time

import serial
from serial.tools.list_ports import comports

from ..maps.geo import Place
from ..maps.tracks import gpsd, nmea
from ..senses import SourceError
from .device import Device

LOST_S = 3.0  # receivers report once a second, so an older fix is a lost one
GPSD = re.compile(r"gpsd(?:://([^:/]*)(?::(\d+))?/?)?")
WATCH = b'?WATCH={"enable":true,"json":true};\n'
ANY_SENTENCE = re.compile(rb"\$[A-Z]{4,5},[ -~]*\*[0-9A-Fa-f]{2}")
GPSD_REPORT = re.compile(rb'"class":"(TPV|SKY)"')
LONGEST_LINE = 2**14


class Position:
    def __init__(self) -> None:
        self._newest: tuple[float, Place | None] = -math.inf, None

    def report(self, place: Place | None, age_s: float = 0.0) -> None:
        self._newest = time.monotonic() - age_s, place

    def now(self) -> Place | None:
        taken, place = self._newest
        return place if time.monotonic() - taken < LOST_S else None


class Receiver(Device):
    """`port` is gpsd, gpsd://HOST:PORT, or as pySerial has it: /dev/ttyUSB0, COM3, socket://…"""

    def __init__(self, port: str, baud: int) -> None:
        super().__init__(port)
        self.position, self._baud, self._gpsd = Position(), baud, GPSD.fullmatch(port)

    def _stream(self) -> None:
        address = self.name
        if self._gpsd:
            address = f"socket://{self._gpsd[1] or '127.0.0.1'}:{self._gpsd[2] or 2947}"
        try:
            with serial.serial_for_url(address, self._baud, timeout=0.5) as port:
                if self._gpsd:
                    port.write(WATCH)
                self._listen(port)
        except (OSError, ValueError) as error:
            raise SourceError(self._unopened()) from error

    def _listen(self, port: serial.Serial) -> None:
        line, understood, noisy = b"", time.monotonic(), False
        while not self._closing.is_set():
            line += port.read_until(size=LONGEST_LINE)
            if ANY_SENTENCE.search(line) or GPSD_REPORT.search(line):
                understood, noisy = time.monotonic(), False
                for fix in (gpsd if self._gpsd else nmea)([line]):
                    self.position.report(fix.place)
                self._fault = None if self.position.now() else "no fix"
            else:
                noisy |= bool(line)
            if line.endswith(b"\n") or len(line) >= LONGEST_LINE:
                line = b""
            if time.monotonic() - understood > LOST_S:
                self._fault = self._unheard(noisy=noisy)

    def _unopened(self) -> str:
        if "://" in self.name or self._gpsd:
            return "nothing answers there. Check the address, and that it is running"
        ports = ", ".join(sorted(it.device for it in comports())) or "none"
        return f"no such port, or it is in use or not allowed. This computer's ports: {ports}"

    def _unheard(self, *, noisy: bool) -> str:
        if self._gpsd:
            return "gpsd has no receiver. Check with `cgps`"
        if not noisy:
            return "it sends nothing. Check that this is the receiver's port"
        others = ", ".join(str(it) for it in (4800, 9600, 38400, 115200) if it != self._baud)
        return f"what it sends is not NMEA at {self._baud} baud. Try --baud with {others}"
