"""An animation of the robot's view, beside the memories that won."""

import io

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from ....effectors.guidance import NOTHING
from ....sensors.encoders.places import centre
from ....sensors.maps.route import Direction
from ....sensors.senses import Image
from ...agent import Tick
from ...brain import Brain
from ...recall import Recall

SECONDS, EVERY, FRAME_MS = 90, 2, 70  # about three times as fast as life
SIZE = (880, 360)  # two halves, which a narrow page puts one above the other
VIEW, VIEW_SIZE = (28, 34), (384, 288)
MARK = "#ffc15e"
INK, FAINT, ACCENT, PAPER = "#e8ecf1", "#8b96a5", "#5aa9ff", "#151a21"


def mark(draw: ImageDraw.ImageDraw, place: int, name: str, corner: tuple[int, int]) -> None:
    """Box the attended place, in a view of `VIEW_SIZE` that has its top left at `corner`."""
    middle = np.multiply(centre(place), VIEW_SIZE)
    x, y = np.clip(middle, 40, np.subtract(VIEW_SIZE, 40)) + corner
    draw.rounded_rectangle((x - 40, y - 40, x + 40, y + 40), 8, None, MARK, 2)
    font = ImageFont.load_default(16)
    draw.text((x - 36, y - 38), name, MARK, font, stroke_width=1, stroke_fill=PAPER)


class Film:
    """An observer of a frozen drive. It keeps the first route."""

    def __init__(self, brain: Brain) -> None:
        self._recall = Recall(brain)
        self._ticks: list[Tick] = []
        self._over = False

    def __call__(self, tick: Tick) -> None:
        self._over |= bool(tick.number and tick.senses.fresh) or tick.number > SECONDS * 10
        if not self._over and tick.number % EVERY == 0:
            self._ticks.append(tick)

    def webp(self) -> bytes:
        first, *rest = map(self._frame, self._ticks)
        file = io.BytesIO()
        first.save(
            file,
            "WEBP",
            save_all=True,
            append_images=rest,
            duration=FRAME_MS,
            loop=0,
            quality=55,
            method=0,
        )
        return file.getvalue()

    def _frame(self, tick: Tick) -> PIL.Image.Image:
        frame = PIL.Image.new("RGB", SIZE, PAPER)
        draw, font = ImageDraw.Draw(frame), ImageFont.load_default(16)

        def paste(picture: Image, corner: tuple[int, int], size: tuple[int, int]) -> None:
            frame.paste(
                PIL.Image.fromarray(picture).resize(size, PIL.Image.Resampling.NEAREST), corner
            )

        assert tick.senses.camera is not None
        draw.text((28, 9), "What it sees", FAINT, font)
        paste(tick.senses.camera, VIEW, VIEW_SIZE)
        if "place" in tick.predicted and (kind := str(tick.predicted["type"])) != NOTHING:
            mark(draw, int(tick.predicted["place"]), kind, VIEW)
        direction = Direction(int(tick.guidance.impose["direction"])).name.lower()
        draw.text((28, 331), f"GPS: {direction}", INK, font)
        draw.text((196, 331), "steering", FAINT, font)
        draw.line((272, 342, 412, 342), FAINT, 2)
        draw.circle((342 + 70 * tick.drive.steering, 342), 6, ACCENT)

        draw.text((452, 9), "The memories that steer it", FAINT, font)
        steering = [memory for memory in tick.thoughts["campus"].because if memory.area == "campus"]
        for place, memory in enumerate(steering[:4]):
            recalled = self._recall(memory)
            left, top = 452 + 212 * (place % 2), 34 + 162 * (place // 2)
            paste(recalled.picture(), (left, top), (204, 126))
            draw.rectangle((left, top + 127, left + 204 * memory.share, top + 130), ACCENT)
            says = f"no. {memory.neuron} steers {recalled.says['steering']:+.2f}"
            draw.text((left, top + 134), says, INK, font)
        return frame
