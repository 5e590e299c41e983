"""A webcam, or a video file that stands in for one. Only the newest frame is kept."""

import math
import sys
import time
from pathlib import Path

import cv2

from ..files.video import frames, video
from ..senses import Image, SourceError
from .device import Device

STALE_S = 0.3  # an older frame is no frame, so that a robot never drives on it


def capture(number: int) -> cv2.VideoCapture:
    # We say it better. Where this call lives depends on OpenCV's version.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)
    camera = cv2.VideoCapture(number)
    camera.set(cv2.CAP_PROP_FRAME_WIDTH, 640)
    camera.set(cv2.CAP_PROP_FRAME_HEIGHT, 480)
    return camera


class Camera(Device):
    """A file plays at its own speed, over and over."""

    def __init__(self, source: int | Path) -> None:
        super().__init__(source.name if isinstance(source, Path) else f"camera {source}")
        self._source = source
        self._newest: tuple[float, Image | None] = -math.inf, None
        if isinstance(source, Path):
            next(video(source))
        elif sys.platform == "darwin":  # macOS asks the user's leave only from the main thread
            capture(source).release()

    def look(self) -> Image | None:
        taken, frame = self._newest
        return frame if time.monotonic() - taken < STALE_S else None

    @property
    def fault(self) -> str | None:
        return self._fault or ("stalled" if self.look() is None else None)

    def _stream(self) -> None:
        if isinstance(self._source, Path):
            self._play(self._source)
            return
        for frame in frames(capture(self._source)):
            self._show(frame)
            if self._closing.is_set():
                return
        raise SourceError("unplugged, in use or not allowed")

    def _play(self, path: Path) -> None:
        began = time.monotonic()
        for at_s, frame in video(path):
            if self._closing.wait(began + at_s - time.monotonic()):
                return
            self._show(frame)
        self._closing.wait(1 / 30)

    def _show(self, frame: Image) -> None:
        self._newest, self._fault = (time.monotonic(), frame), None
