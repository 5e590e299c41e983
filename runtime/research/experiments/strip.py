"""A short film of the first few errands, whether or not they went well."""

from pathlib import Path

import PIL.Image
from PIL import ImageDraw, ImageFont

from ....effectors.actions import Values
from ....sensors.senses import Image
from ..report.film import PAPER, VIEW_SIZE, mark

ERRANDS, FRAME_MS = 4, 120


class Strip:
    def __init__(self) -> None:
        self._frames: list[PIL.Image.Image] = []
        self._errands, self._caption = 0, ""

    def begin(self, caption: str) -> None:
        self._errands, self._caption = self._errands + 1, caption

    def add(self, view: Image | None, answers: Values) -> None:
        if view is None or self._errands > ERRANDS:
            return
        frame = PIL.Image.fromarray(view).resize(VIEW_SIZE, PIL.Image.Resampling.BICUBIC)
        draw, font = ImageDraw.Draw(frame), ImageFont.load_default(17)
        draw.rectangle((0, VIEW_SIZE[1] - 32, *VIEW_SIZE), PAPER)
        draw.text((10, VIEW_SIZE[1] - 26), self._caption, "white", font)
        if "place" in answers:
            mark(draw, int(answers["place"]), str(answers["type"]), (0, 0))
        self._frames.append(frame)

    def save(self, path: Path) -> None:
        first, *rest = self._frames
        first.save(path, "WEBP", save_all=True, append_images=rest, duration=FRAME_MS, quality=50)
