"""A user's own robot, over ZeroMQ: it sends a frame, and the reply is what to do."""

import math
import queue
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from ...effectors.actions import Values
from ...effectors.drive import STOP, Drive
from ...sensors.devices.camera import STALE_S
from ...sensors.files.video import decoded, shrunk
from ...sensors.senses import Image, Senses, SourceError, as_picture
from ..telemetry import Responder, pack, unpack

ANSWER_S = 0.2  # a frame that the loop has not acted on by then is answered with a stop


class RemoteRobot:
    """A body. Each reply is to the frame that asked for it, so no command is ever stale."""

    def __init__(self, address: str) -> None:
        self.name = f"robot at {address}"
        self._asking = queue.SimpleQueue[tuple[float, Image, Future[Drive]]]()
        self._waiting: list[Future[Drive]] = []
        self._newest: tuple[float, Image | None] = -math.inf, None
        self.reason: Callable[[], str | None] = lambda: None  # for which it is stopped
        self._responder = Responder(address, "--robot", self._answer)

    @property
    def fault(self) -> str | None:
        return "sending no frames" if time.monotonic() - self._newest[0] > STALE_S else None

    def sense(self) -> Senses:
        while not self._asking.empty():
            came, frame, reply = self._asking.get()
            self._newest = came, frame
            self._waiting.append(reply)
        return Senses(camera=None if self.fault else self._newest[1])

    def act(self, actions: Values) -> None:
        with suppress(IndexError):  # the watchdog may be here too
            while True:
                self._waiting.pop().set_result(Drive.of(actions))

    def close(self) -> None:
        self._responder.close()

    def _answer(self, parts: list[bytes]) -> list[bytes]:
        try:
            self._asking.put((time.monotonic(), _frame(parts), reply := Future[Drive]()))
            drive, reason = reply.result(ANSWER_S), self.reason()
            return pack(
                "drive", drive._asdict() | ({"reason": reason} if reason and drive == STOP else {})
            )
        except ValueError as error:
            return pack("drive", {**STOP._asdict(), "error": str(error)})
        except TimeoutError:
            return pack("drive", {**STOP._asdict(), "error": "the loop is not answering"})


def _frame(parts: list[bytes]) -> Image:
    _, _, arrays = unpack(parts)
    if "jpeg" in arrays:
        return decoded(arrays["jpeg"].tobytes())
    if "rgb" not in arrays:
        raise SourceError("a frame has an array `rgb`, height × width × 3 of uint8, or `jpeg`")
    return shrunk(as_picture("rgb", arrays["rgb"], copy=False))
