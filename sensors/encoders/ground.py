"""Cells that tell the ground just ahead from all that is unlike it, whatever their colours."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from ..senses import Image
from .retina import FLAT

Layer = NDArray[np.float32]

PIXELS = (96, 72)  # the picture is read at this size
AHEAD = np.s_[-14:, 32:64]  # the part of it that the robot is about to drive on
SUREST = 0.7  # other colours keep some say, or a wall would look like paving
SURROUND = 4.0  # the blur that is taken away, in cells
# A shadow is lit by the sky alone, so in logs it takes away more red than blue, by these shares.
NOON, LOW_SUN = 0.15, 0.28
GREEN = np.array([-1, 2, -1], np.float32) / np.float32(6**0.5)


def log_colours(rgb: Image, blur: float) -> Layer:
    small = cv2.resize(rgb, PIXELS, interpolation=cv2.INTER_AREA).astype(np.float32)
    return np.asarray(np.log(cv2.GaussianBlur(small, (0, 0), blur) + 10), np.float32)


def unshadowed(logs: Layer, shadows: float, sun: float = LOW_SUN) -> Layer:
    """Only that share is left of any difference that a shadow could have made."""
    shadow = np.array([1 + sun, 1, 1 - sun]) / np.linalg.norm([1 + sun, 1, 1 - sun])
    mix = np.eye(3) - (1 - shadows) * np.outer(shadow, shadow)
    return np.asarray(cv2.transform(logs, mix), np.float32)


def unlike_ahead(colours: Layer) -> Layer:
    """How each pixel's colour differs from the ground's just ahead."""
    return np.asarray(colours - np.median(colours[AHEAD].reshape(-1, 3), axis=0), np.float32)


@dataclass(frozen=True)
class Ground:
    """A path between lawns then looks like one between gravel or snow, so one lesson serves all.

    Sun and sky differ from yellow to blue, so no shadow makes a thing greener. Where green tells
    the grounds apart, the cells heed little else.
    """

    width: int = 24
    height: int = 18
    crop_top: float = 0.39  # the share of the picture to leave out, from the top
    shadows: float = 0.05  # how much a difference of light counts, beside one of colour
    foreshortening: float = 1.4  # above 1, far rows of cells are thinner than near ones
    green: float = 0.2  # the log contrast at which green would have all the say; 0 for never

    def __post_init__(self) -> None:
        if not (2 <= self.width <= PIXELS[0] and 2 <= self.height <= PIXELS[1]):
            raise ValueError("ground has from 2 to {} columns and {} rows".format(*PIXELS))
        if not (0 <= self.crop_top <= 0.8 and 0 <= self.shadows <= 1 and 0 <= self.green <= 1):
            raise ValueError("crop_top runs from 0 to 0.8, and shadows and green from 0 to 1")
        if not 1 <= self.foreshortening <= 3:
            raise ValueError("foreshortening runs from 1 to 3")

    @property
    def size(self) -> int:
        return self.width * self.height

    def encode(self, rgb: Image) -> Layer:
        """A blank picture gives zeros."""
        # Snow and gravel differ little from paving, so the deepest shadows must cancel exactly.
        unlike = unlike_ahead(unshadowed(log_colours(rgb, 0.8), self.shadows, NOON))
        rows = np.tensordot(self._rows, unlike, 1)
        pooled = cv2.resize(rows, (self.width, self.height), interpolation=cv2.INTER_AREA)
        greener = pooled @ GREEN
        sure = np.clip(np.quantile(greener, 0.9) / self.green, 0, SUREST) if self.green else 0
        apart = np.linalg.norm(pooled + sure * (greener[..., None] * GREEN - pooled), axis=2)
        if apart.max() < FLAT:
            return np.zeros(self.size, np.float32)
        cells = np.tanh(apart / (np.quantile(apart, 0.8) + 0.04))
        surround = cv2.GaussianBlur(cells, (0, 0), SURROUND, borderType=cv2.BORDER_REFLECT)
        return np.asarray((cells - surround).ravel(), np.float32)

    @property
    def flank(self) -> int:
        """How many columns of cells lie beside a thing, on each side."""
        return max(self.width // 3, 1)

    def beside(self, cells: Layer, across: float) -> Layer:
        """How the ground right of a point differs from its mirror image on the left.

        So it shows on which side of a thing the path has more room. The far rows, where the thing
        stands, have most say, since in a bend the near ones mislead.  → (height · flank,)
        """
        centre = across * self.width - 0.5, (self.height - 1) / 2
        size = 2 * self.flank + 1, self.height
        around = cv2.getRectSubPix(cells.reshape(self.height, self.width), size, centre)
        say = np.exp(-14 * np.linspace(0, 1, self.height)[:, None] ** 2)
        return np.asarray((say * (around - around[:, ::-1]))[:, -self.flank :].ravel(), np.float32)

    @cached_property
    def _rows(self) -> Layer:
        """Each row of pixels' share in each row of cells."""
        top, pixels = round(self.crop_top * PIXELS[1]), np.arange(PIXELS[1])
        steps = np.linspace(0, 1, self.height + 1)[:, None] ** self.foreshortening
        overlap = np.diff(np.clip(top + (PIXELS[1] - top) * steps - pixels, 0, 1), axis=0)
        return np.asarray(overlap / overlap.sum(axis=1, keepdims=True), np.float32)

    def picture(self, cells: Layer) -> Image:
        """What is unlike the ground is light."""
        grey = np.clip(110 + 300 * cells.reshape(self.height, -1, 1), 0, 255)
        return np.asarray(grey.repeat(3, axis=2), np.uint8)


@dataclass(frozen=True)
class Verges(Ground):
    """The same cells, with most say for those at the sides, two or three metres ahead.

    That is where a side turning opens. What lies beyond differs at every junction, and would
    outweigh it.
    """

    def encode(self, rgb: Image) -> Layer:
        return super().encode(rgb) * self._say

    def picture(self, cells: Layer) -> Image:
        return super().picture(cells / self._say)

    @cached_property
    def _say(self) -> Layer:
        down, across = np.linspace(-1, 1, self.height), np.linspace(-1, 1, self.width)
        return np.outer(np.exp(-3 * down**2), 0.2 + abs(across)).astype(np.float32).ravel()
