"""Pictures from cameras, videos and picture files, all as RGB."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image

from ..senses import Image, SourceError

MAX_PIXELS = 4096 * 4096
LONGEST_SIDE = 320  # the senses pool far below this, and a recording keeps every pixel


def shrunk(rgb: Image) -> Image:
    if (scale := LONGEST_SIDE / max(rgb.shape[:2])) >= 1:
        return rgb
    size = [max(1, round(scale * side)) for side in rgb.shape[1::-1]]
    return np.asarray(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), np.uint8)


def frames(capture: cv2.VideoCapture) -> Iterator[Image]:
    """All that it gives. It is released at the end."""
    try:
        while (read := capture.read())[0]:
            yield shrunk(np.asarray(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB), np.uint8))
    finally:
        capture.release()


def video(path: Path) -> Iterator[tuple[float, Image]]:
    """Each frame of a file, with its time in seconds. Phones vary their frame rate."""
    if not path.is_file():
        raise SourceError(f"{path}: no such video file. Check the path")
    capture, at_s = cv2.VideoCapture(str(path.resolve())), None
    for frame in frames(capture):
        stamp_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1_000
        at_s = 0.0 if at_s is None else stamp_s if stamp_s > at_s else at_s + 1 / 30
        yield at_s, frame
    if at_s is None:
        raise SourceError(f"{path}: not a video that can be read. Save it as MP4 or AVI")


def decoded(file: bytes) -> Image:
    """A JPEG or PNG that came from elsewhere."""
    if (rgb := picture(io.BytesIO(file))) is None:
        raise SourceError(f"a frame must be a whole JPEG or PNG, of up to {MAX_PIXELS:,} pixels")
    return shrunk(rgb)


def picture(file: Path | BinaryIO) -> Image | None:
    """A JPEG or PNG, or None if it is damaged or too large."""
    try:
        with PIL.Image.open(file, formats=["JPEG", "PNG"]) as image:
            if image.width * image.height <= MAX_PIXELS:
                return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, PIL.Image.DecompressionBombError):
        pass
    return None
