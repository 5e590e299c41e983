"""A user's own robot, over ZeroMQ: it sends a frame, and the reply is what to do."""

import math
import queue
import time
from concurrent.futures import Future

import numpy as np

from ...effectors.drive import STOP, Drive
from ...sensors.devices.camera import STALE_S
from ...sensors.files.video import decoded, shrunk
from ...sensors.senses import Image, Senses, SourceError
from ..telemetry import Responder, pack, unpack

ANSWER_S = 0.2  # a frame that the loop has not acted on by then is answered with a stop


class RemoteRobot:
    """A body. Each reply is to the frame that asked for it, so no command is ever stale."""

    def __init__(self, address: str) -> None:
        self.name = f"robot at {address}"
        self._asking = queue.SimpleQueue[tuple[float, Image, Future[Drive]]]()
        self._waiting: list[Future[Drive]] = []
        self._newest: tuple[float, Image | None] = -math.inf, None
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

    def act(self, drive: Drive) -> None:
        while self._waiting:
            self._waiting.pop().set_result(drive)

    def close(self) -> None:
        self._responder.close()

    def _answer(self, parts: list[bytes]) -> list[bytes]:
        try:
            self._asking.put((time.monotonic(), _frame(parts), reply := Future[Drive]()))
            return pack("drive", reply.result(ANSWER_S)._asdict())
        except ValueError as error:
            return pack("drive", {**STOP._asdict(), "error": str(error)})
        except TimeoutError:
            return pack("drive", {**STOP._asdict(), "error": "the loop is not answering"})


def _frame(parts: list[bytes]) -> Image:
    _, _, arrays = unpack(parts)
    if "jpeg" in arrays:
        return decoded(arrays["jpeg"].tobytes())
    rgb = arrays.get("rgb", np.zeros(0))
    if rgb.dtype != np.uint8 or rgb.shape[2:] != (3,) or not rgb.size:
        raise SourceError("a frame has an array `rgb`, height × width × 3 of uint8, or `jpeg`")
    return shrunk(rgb)
