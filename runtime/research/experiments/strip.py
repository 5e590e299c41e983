"""A short film of the first few errands, whether or not they went well."""

from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from ....effectors.actions import Values
from ....sensors.encoders.places import centre
from ....sensors.senses import Image

ERRANDS, SIZE, FRAME_MS = 4, (384, 288), 120
MARK, PAPER = "#ffc15e", "#151a21"


class Strip:
    def __init__(self) -> None:
        self._frames: list[PIL.Image.Image] = []
        self._errands, self._caption = 0, ""

    def begin(self, caption: str) -> None:
        self._errands, self._caption = self._errands + 1, caption

    def add(self, view: Image | None, answers: Values) -> None:
        if view is None or self._errands > ERRANDS:
            return
        frame = PIL.Image.fromarray(view).resize(SIZE, PIL.Image.Resampling.BICUBIC)
        draw, font = ImageDraw.Draw(frame), ImageFont.load_default(17)
        draw.rectangle((0, SIZE[1] - 32, *SIZE), PAPER)
        draw.text((10, SIZE[1] - 26), self._caption, "white", font)
        if "place" in answers:
            across, down = np.multiply(centre(int(answers["place"])), SIZE)
            draw.rounded_rectangle(
                (across - 40, down - 40, across + 40, down + 40), 8, None, MARK, 2
            )
            label = str(answers["type"])
            draw.text(
                (across - 36, down - 38), label, MARK, font, stroke_width=1, stroke_fill=PAPER
            )
        self._frames.append(frame)

    def save(self, path: Path) -> None:
        first, *rest = self._frames
        first.save(path, "WEBP", save_all=True, append_images=rest, duration=FRAME_MS, quality=50)
