"""The fovea: looks at whatever is held in a box at the middle of the picture."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..senses import Image

Layer = NDArray[np.float32]

ROWS = 72  # pictures are pooled to this height
BINS = (11, 11, 6)  # green − red, green − blue, brightness
SHAPE_CELLS = 12
PEDESTAL = np.float32(0.2)  # added to every colour, so that black is not the same as absent
EMPTY_SHARE = 0.12  # a figure that fills less of the box than this fades into "nothing"


@dataclass(frozen=True)
class Fovea:
    """Tells figure from ground by colour: ground is what also shows outside the box.

    The figure's colours do not depend on where it is or how it is turned. Its shape is taken
    about its own centre and size, so that depends only on how it is turned. The plain box
    is there too, for a thing so large that it is its own ground.
    """

    box: float = 0.6  # the box's side, as a share of the picture's shorter side
    cells: int = SHAPE_CELLS  # across the plain box

    def __post_init__(self) -> None:
        if not (0.2 <= self.box <= 1 and 2 <= self.cells <= ROWS):
            raise ValueError(f"box runs from 0.2 to 1, and cells from 2 to {ROWS}")

    @property
    def ports(self) -> dict[str, int]:
        shape = SHAPE_CELLS**2 * 3
        return {"box": self.cells**2 * 3, "shape": shape, "colour": int(np.prod(BINS)) + 1}

    def boxed(self, rgb: Image, share: float | None = None) -> Image:
        """The part of a picture that is in the box."""
        side = max(round((share or self.box) * min(rgb.shape[:2])), 1)
        top, left = ((length - side) // 2 for length in rgb.shape[:2])
        return rgb[top : top + side, left : left + side]

    def framed(self, rgb: Image) -> Image:
        """A picture whose box holds the whole middle square of this one."""
        square = self.boxed(rgb, 1)
        rim = round(len(square) * (1 / self.box - 1) / 2)
        return np.pad(square, ((rim, rim), (rim, rim), (0, 0)), "edge")

    def encode(self, rgb: Image) -> dict[str, Layer]:
        scale = ROWS / min(rgb.shape[:2])
        small = np.asarray(cv2.resize(rgb, None, None, scale, scale, cv2.INTER_AREA), np.uint8)
        side = round(min(self.box, 0.9) * ROWS)  # the rest is ground
        top, left = ((length - side) // 2 for length in small.shape[:2])
        box = slice(top, top + side), slice(left, left + side)

        bins = _colour_bins(small)
        outside = np.ones(bins.shape, np.float32)
        outside[box] = 0
        inside = _histogram(bins[box], np.ones((side, side), np.float32), 0.15) / side**2
        around = _histogram(bins, outside, 0.15) / outside.sum()
        own = np.clip(1 - 1.5 * around / (inside + 1e-9), 0, 1)[bins[box]].astype(np.float32)
        figure = own * np.clip(2.5 * cv2.GaussianBlur(own, (0, 0), 2.5) - 0.75, 0, 1)

        colours = _histogram(bins[box], figure, 0.15) / side**2
        empty = max(0.0, EMPTY_SHARE - float(figure.mean()))
        return {
            "colour": np.sqrt(np.append(colours, empty), dtype=np.float32),
            "shape": _centred(small[box], figure).ravel(),
            "box": _pooled(self.boxed(small) / np.float32(255) + PEDESTAL, self.cells).ravel(),
        }

    def picture(self, vector: Layer) -> Image:
        """What a `shape` or `box` vector looks like, such as a neuron's memory."""
        cells = vector.reshape(-1, round((len(vector) / 3) ** 0.5), 3)
        return np.asarray(255 * np.clip(cells - PEDESTAL, 0, 1), np.uint8)


def _colour_bins(rgb: Image) -> NDArray[np.intp]:
    red, green, blue = np.moveaxis(np.log(rgb + np.float32(24)), 2, 0)
    axes = (
        np.tanh(1.5 * (green - red)),
        np.tanh(1.5 * (green - blue)),
        (red + green + blue) / 3.3 - 4.15,
    )
    places = [
        np.clip((axis + 1) / 2 * n, 0, n - 1).astype(np.intp)
        for axis, n in zip(axes, BINS, strict=True)
    ]
    return np.asarray(np.ravel_multi_index(places, BINS))


def _histogram(bins: NDArray[np.intp], weights: Layer, spill: float) -> NDArray[np.float64]:
    """Each bin spills into its neighbours, so that close colours count as alike."""
    counts: NDArray[Any] = np.bincount(bins.ravel(), weights.ravel(), np.prod(BINS)).reshape(BINS)
    for n in BINS:
        mix = (1 - 2 * spill) * np.eye(n) + spill * (np.eye(n, k=1) + np.eye(n, k=-1))
        counts = np.tensordot(counts, mix, (0, 0))
    return counts.ravel()


def _centred(rgb: Image, figure: Layer) -> Layer:
    """The figure alone, moved to the middle and scaled to fill the cells."""
    moments = cv2.moments(figure)
    if (mass := moments["m00"]) < 4:
        return np.zeros((SHAPE_CELLS, SHAPE_CELLS, 3), np.float32)
    reach = 1.6 * np.sqrt((moments["mu20"] + moments["mu02"]) / mass) + 1
    zoom, side = 2 * SHAPE_CELLS / reach, 4 * SHAPE_CELLS
    shift = side / 2 - zoom * np.array([moments["m10"], moments["m01"]]) / mass
    cutout = (rgb / np.float32(255) + PEDESTAL) * figure[..., None]
    return _pooled(cv2.warpAffine(cutout, np.c_[zoom * np.eye(2), shift], (side, side)))


def _pooled(picture: NDArray[Any], cells: int = SHAPE_CELLS) -> Layer:
    return np.asarray(cv2.resize(picture, (cells, cells), interpolation=cv2.INTER_AREA), np.float32)
