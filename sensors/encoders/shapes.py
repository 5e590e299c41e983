"""Raw attention: the edges around each place, whatever their colours."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..senses import Image
from .ground import PIXELS, Layer, log_colours, unlike_ahead, unshadowed
from .places import COLUMNS, PLACES, ROWS

PLACE = PIXELS[0] // COLUMNS  # pixels across a place
SIZES, SPAN = (4, 9), 5  # pixels across a fine cell and a coarse one, and cells across a window
KINDS = 6  # of cell: four orientations of edge, long uprights, and what is unlike the ground
FAINT_EDGE, FAINT_UPRIGHT, FAINT_FIGURE = 0.07, 0.025, 0.25  # log contrasts for half firing
PEDESTAL = 0.7  # a cell that always fires, so that windows with little in them are all alike
WINDOW = len(SIZES) * SPAN * SPAN * KINDS + 1
ASTRIDE = 3  # pixels by which a place's gaze may be outside it, where a thing is astride two

_STEPS = np.arange(SPAN) - SPAN // 2
FALL_OFF = np.exp(-(_STEPS[:, None] ** 2 + _STEPS**2) / 7.3)[..., None].astype(np.float32)


@dataclass(frozen=True)
class Shapes:
    """Within each place the eye first turns to what stands most upright, and that is its `gaze`.

    So one memory fits a thing wherever in a place it stands. Fine cells show a far thing's outline,
    and coarse ones show whether an edge belongs to a near thing or to the path.
    """

    @property
    def ports(self) -> dict[str, int]:
        return {"shapes": PLACES * WINDOW, "gaze": PLACES}

    def encode(self, rgb: Image) -> dict[str, Layer]:
        """Each place's window, one after another, and its gaze, as a share of the way across."""
        logs = log_colours(rgb, 0.35)
        edges = oriented_edges(unshadowed(logs, 0.7))
        apart = np.square(unlike_ahead(unshadowed(logs, 0.25))).sum(axis=2)
        layers = np.dstack([edges, _uprights(logs), 0.3 * apart / (apart + FAINT_FIGURE**2)])
        gaze = _gaze(edges[..., 0])
        windows = [_windows(layers, gaze, size) for size in SIZES]
        rows = np.hstack([*windows, np.full((PLACES, 1), PEDESTAL, np.float32)])
        return {"shapes": rows.ravel(), "gaze": (gaze.ravel() + 0.5).astype(np.float32) / PIXELS[0]}

    def picture(self, window: Layer) -> Image:
        """A line for each fine edge, over grey where it is unlike the ground."""
        fine = window[:-1].reshape(-1, SPAN, SPAN, KINDS)[0].clip(0)
        lines = np.eye(5, dtype=np.float32)
        bar = np.outer(np.ones(5), lines[2])
        strokes = np.array([bar / 2, lines[::-1], bar.T, lines, bar / 2, np.full((5, 5), 0.4)])
        grey = np.einsum("yxk,kij->yixj", fine / max(fine.max(), 0.2), strokes)
        return np.asarray(255 * grey.reshape(5 * SPAN, -1, 1).clip(0, 1).repeat(3, 2), np.uint8)


def _gaze(upright: Layer) -> NDArray[np.int64]:
    """For each place, a column of pixels."""
    strength = cv2.blur(cv2.GaussianBlur(upright**2, (0, 0), 4), (1, PLACE))[PLACE // 2 :: PLACE]
    offsets = np.arange(-ASTRIDE, PLACE + ASTRIDE)
    columns = (PLACE * np.arange(COLUMNS)[:, None] + offsets).clip(0, PIXELS[0] - 1)
    central = 1 - 0.008 * abs(offsets - (PLACE - 1) / 2)
    return np.asarray(columns[np.arange(COLUMNS), (strength[:, columns] * central).argmax(axis=2)])


def _windows(layers: Layer, gaze: NDArray[np.int64], size: int) -> Layer:
    """Cells of that size around each gaze.  → (PLACES, SPAN · SPAN · KINDS)"""
    pooled = cv2.blur(cv2.GaussianBlur(layers, (0, 0), size / 4), (size, size))
    down = (PLACE * np.arange(ROWS)[:, None] + PLACE // 2 + size * _STEPS).clip(2, PIXELS[1] - 2)
    across = (gaze[..., None] + size * _STEPS).clip(0, PIXELS[0] - 1)
    cells = pooled[down[:, None, :, None], across[:, :, None, :]]
    cells[..., :-1] = np.sqrt(cells[..., :-1].clip(0) / 2)
    cells[..., -1] -= cells[..., -1].mean(axis=3, keepdims=True)  # a lawn is unlike it, row by row
    cells -= cells.mean(axis=(2, 3), keepdims=True) / 5
    return np.asarray((cells * FALL_OFF).reshape(PLACES, -1), np.float32)


def _uprights(logs: Layer) -> Layer:
    """A grey thing on grey has only these. Summed along its length, an edge rises above noise."""
    across = cv2.Sobel(unshadowed(logs, 0.3), -1, 1, 0, scale=0.25)
    energy = np.square(cv2.GaussianBlur(across, (1, 0), 0, sigmaY=2)).sum(axis=2)
    return np.asarray(energy / (energy + FAINT_UPRIGHT**2 + 3 * np.median(energy[-20:])))


def oriented_edges(colours: Layer) -> Layer:
    """Upright, rising, level and falling, from 0 to 1. In the dark, noise raises the bar."""
    across, down = (cv2.Sobel(colours, -1, *axis, scale=0.25) for axis in ((1, 0), (0, 1)))
    xx, yy, xy = (
        np.einsum("ijk,ijk->ij", a, b) for a, b in ((across, across), (down, down), (across, down))
    )
    energy = xx + yy
    half = FAINT_EDGE**2 + 2 * np.median(energy[-20:])
    oriented = np.dstack([xx - yy, 2 * xy, yy - xx, -2 * xy]).clip(0)
    return np.asarray(oriented / (energy + half)[..., None], np.float32)
