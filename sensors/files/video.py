"""Pictures from cameras, videos and picture files, all as RGB."""

import io
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import av
import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from ..senses import Image, SourceError
from .media import opened

MAX_PIXELS = 16_384 * 12_288  # a phone's largest photograph
MAX_FRAME_PIXELS = 4096 * 4096
# The senses pool far below these, and a recording keeps every pixel.
FRAME_SIDE, PICTURE_SIDE = 320, 640
FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "PPM"]


def shrunk(rgb: Image, longest_side: int = FRAME_SIDE) -> Image:
    if (scale := longest_side / max(rgb.shape[:2])) >= 1:
        return rgb
    width, height = (max(1, round(scale * side)) for side in rgb.shape[1::-1])
    if scale < 1 / 4:  # averaging every pixel of a 4K frame takes longer than decoding it
        rgb = np.asarray(cv2.resize(rgb, (2 * width, 2 * height)), np.uint8)
    return np.asarray(cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def frames(capture: cv2.VideoCapture) -> Iterator[Image]:
    """All that it gives. It is released at the end."""
    try:
        while (read := capture.read())[0]:
            small = shrunk(np.asarray(read[1], np.uint8))
            yield np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2RGB), np.uint8)
    finally:
        capture.release()


def video(path: Path, every_s: float = 0) -> Iterator[tuple[float, Image]]:
    """The frames of a file, upright, with their times in seconds. Phones vary their frame rate."""
    if not path.is_file():
        raise SourceError(f"{path}: no such video file. Check the path")
    first_s, at_s, due_s = None, 0.0, 0.0
    with suppress(av.FFmpegError, IndexError), opened(path) as file:
        for frame in file.decode(video=0):
            stamp_s = frame.time or 0.0
            if first_s is None:
                first_s = stamp_s
            else:
                at_s = stamp_s - first_s if stamp_s - first_s > at_s else at_s + 1 / 30
            if at_s >= due_s - 1e-3:
                due_s = at_s + every_s
                scale = min(FRAME_SIDE / max(frame.width, frame.height), 1)
                width, height = (max(round(scale * it), 1) for it in (frame.width, frame.height))
                rgb = frame.reformat(width, height, "rgb24", interpolation="AREA").to_ndarray()
                yield (
                    at_s,
                    np.ascontiguousarray(np.rot90(rgb, round(frame.rotation / 90)), np.uint8),
                )
    if first_s is None:
        raise SourceError(f"{path}: not a video that can be read. Save it as MP4 or AVI")


def decoded(file: bytes) -> Image:
    """A JPEG or PNG that came from elsewhere."""
    if (rgb := picture(io.BytesIO(file), FRAME_SIDE, MAX_FRAME_PIXELS)) is None:
        raise SourceError(
            f"a frame must be a whole JPEG or PNG, of up to {MAX_FRAME_PIXELS:,} pixels"
        )
    return rgb


def picture(
    file: Path | BinaryIO, longest_side: int = PICTURE_SIDE, max_pixels: int = MAX_PIXELS
) -> Image | None:
    """As a viewer shows it, upright and on white. None if it is damaged or too large."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(file, formats=FORMATS) as image,
        ):
            # Nothing says which of a 32-bit picture's values is white.
            if image.width * image.height > max_pixels or image.mode in ("I", "F"):
                return None
            if (times := max(image.size) // longest_side) > 2:  # a JPEG is quicker to decode small
                image.draft("RGB", (image.width // times or 1, image.height // times or 1))
            return shrunk(as_shown(image), longest_side)
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):
        return None


def as_shown(image: PIL.Image.Image) -> Image:
    """Upright, on white, and in RGB whatever its palette."""
    image = PIL.ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):
        image = PIL.Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = PIL.Image.alpha_composite(
            PIL.Image.new("RGBA", image.size, "white"), image.convert("RGBA")
        )
    return np.asarray(image.convert("RGB"))
