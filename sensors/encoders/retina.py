"""The retina: a camera picture of any size in, one X vector out."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..senses import Image

MAX_CELLS = 256  # across or down
FLAT = 1e-4  # contrast below this is rounding, not a picture


@dataclass(frozen=True)
class Retina:
    """Log colour-opponent cells that report contrast, not brightness.

    In logs, a change in the light's strength or colour adds a constant to each channel, and
    taking away the surround removes it. A shadow falls mostly on the luminance channel, so
    a low `luminance` sees through shadows.
    """

    width: int = 24
    height: int = 18
    crop_top: float = 0.0  # the share of the picture to leave out, from the top
    dark: float = 16.0  # added to 0-255 values before the log, so noise in the dark stays small
    luminance: float = 0.4  # its weight beside the two colour channels
    centre: float = 0.0  # a cell's own blur, in cells
    surround: float = 0.0  # the blur that is taken away, in cells; 0 takes the picture's mean
    saturation: float = 0.0  # cells level off at this many standard deviations; 0 for never

    def __post_init__(self) -> None:
        if not (2 <= self.width <= MAX_CELLS and 2 <= self.height <= MAX_CELLS):
            raise ValueError(f"a retina's width and height run from 2 to {MAX_CELLS}")
        if not (0 <= self.crop_top < 1 and 0 < self.dark < math.inf):
            raise ValueError("crop_top runs from 0 to below 1, and dark must be above 0")
        for name in ("luminance", "centre", "surround", "saturation"):
            if not 0 <= getattr(self, name) <= MAX_CELLS:
                raise ValueError(f"{name} runs from 0 to {MAX_CELLS}")

    @property
    def size(self) -> int:
        return self.height * self.width * 3

    def encode(self, rgb: Image) -> NDArray[np.float32]:
        """Each cell's green − red, green − blue and luminance. A blank picture gives zeros."""
        if rgb.ndim != 3 or rgb.shape[2] != 3 or not rgb.size or rgb.dtype != np.uint8:
            raise ValueError(
                f"a picture is height × width × 3 of uint8, not {rgb.shape} {rgb.dtype}"
            )
        view = rgb[int(self.crop_top * len(rgb)) :].astype(np.float32)
        pooled = cv2.resize(view, (self.width, self.height), interpolation=cv2.INTER_AREA)
        grey = self.luminance / 3
        mix = np.array([[-1, 0, grey], [1, 1, grey], [0, -1, grey]])
        cells = np.log(pooled + self.dark) @ mix
        background = _blur(cells, self.surround) if self.surround else cells.mean(axis=(0, 1))
        cells = (_blur(cells, self.centre) if self.centre else cells) - background
        if (contrast := cells.std()) < FLAT:
            return np.zeros(self.size, np.float32)
        cells /= contrast
        if self.saturation:
            cells = self.saturation * np.tanh(cells / self.saturation)
        return np.asarray(cells.ravel(), np.float32)

    def picture(self, cells: NDArray[np.float32]) -> Image:
        """What a vector of cells looks like, such as a neuron's memory. Mid-grey is the mean."""
        green_red, green_blue, grey = np.moveaxis(cells.reshape(self.height, self.width, 3), 2, 0)
        green = grey / max(self.luminance, 0.5) + (green_red + green_blue) / 3
        rgb = np.dstack([green - green_red, green, green - green_blue])
        return np.asarray(128 + 127 * np.tanh(rgb / (2.5 * rgb.std() + FLAT)), np.uint8)


def _blur(cells: NDArray[np.float64], sigma: float) -> NDArray[np.float64]:
    return np.asarray(cv2.GaussianBlur(cells, (0, 0), sigma, borderType=cv2.BORDER_REFLECT))
