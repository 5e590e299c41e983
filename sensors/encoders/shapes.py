"""Raw attention: the edges around each place, whatever their colours."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..senses import Image
from .ground import PIXELS, Layer, log_colours, unlike_ahead, unshadowed
from .places import CELLS, COLUMNS, PLACES, ROWS, SPAN

PLACE = PIXELS[0] // COLUMNS  # pixels across a place
CELL = PLACE // CELLS
KINDS = 5  # of cell: four orientations of edge, and what is unlike the ground
FAINT_EDGE, FAINT_FIGURE = 0.07, 0.25  # the log contrasts at which cells fire at half
PEDESTAL = 0.7  # a cell that always fires, so that windows with little in them are all alike
WINDOW = SPAN * SPAN * KINDS + 1

_STEPS = np.arange(SPAN) - SPAN // 2
FALL_OFF = np.exp(-(_STEPS[:, None] ** 2 + _STEPS**2) / 7.3)[..., None].astype(np.float32)


@dataclass(frozen=True)
class Shapes:
    """Within each place the eye first turns to what stands most upright, and that is its `gaze`.

    So one memory fits a thing wherever in a place it stands.
    """

    @property
    def ports(self) -> dict[str, int]:
        return {"shapes": PLACES * WINDOW, "gaze": PLACES}

    def encode(self, rgb: Image) -> dict[str, Layer]:
        """Each place's window, one after another, and its gaze, as a share of the way across."""
        logs = log_colours(rgb, 0.35)
        edges = _edges(unshadowed(logs, 0.7))  # a grey thing on grey has only these
        apart = np.square(unlike_ahead(unshadowed(logs, 0.25))).sum(axis=2)
        cells = np.dstack([edges, 0.35 * apart / (apart + FAINT_FIGURE**2)])
        cells = cv2.blur(cv2.GaussianBlur(cells, (0, 0), 1), (CELL, CELL))[CELL // 2 :: CELL]
        cells[..., :-1] = np.sqrt(cells[..., :-1].clip(0) / 2)

        gaze = _gaze(edges[..., 0])

        down = (CELLS * np.arange(ROWS)[:, None] + CELLS // 2 + _STEPS).clip(0, len(cells) - 1)
        across = (gaze[..., None] + CELL * _STEPS).clip(0, PIXELS[0] - 1)
        windows = cells[down[:, None, :, None], across[:, :, None, :]]
        windows = (windows - windows.mean(axis=(2, 3), keepdims=True) / 5) * FALL_OFF
        rows = np.pad(windows.reshape(PLACES, -1), ((0, 0), (0, 1)), constant_values=PEDESTAL)
        return {"shapes": rows.ravel(), "gaze": (gaze.ravel() + 0.5).astype(np.float32) / PIXELS[0]}

    def picture(self, window: Layer) -> Image:
        """A line for each edge, over grey where it is unlike the ground."""
        cells = window[:-1].reshape(SPAN, SPAN, KINDS).clip(0) / max(window[:-1].max(), 0.2)
        lines = np.eye(5, dtype=np.float32)
        bar = np.outer(np.ones(5), lines[2])
        strokes = np.array([bar, lines[::-1], bar.T, lines, np.full((5, 5), 0.4)])
        grey = np.einsum("yxk,kij->yixj", cells, strokes).reshape(5 * SPAN, 5 * SPAN, 1)
        return np.asarray(255 * grey.clip(0, 1).repeat(3, axis=2), np.uint8)


def _gaze(upright: Layer) -> NDArray[np.int64]:
    """For each place, a column of pixels. It may be just outside, where a thing is astride two."""
    strength = cv2.blur(cv2.GaussianBlur(upright**2, (0, 0), 4), (1, PLACE))[PLACE // 2 :: PLACE]
    offsets = np.arange(-CELL + 1, PLACE + CELL - 1)
    columns = (PLACE * np.arange(COLUMNS)[:, None] + offsets).clip(0, PIXELS[0] - 1)
    central = 1 - 0.008 * abs(offsets - (PLACE - 1) / 2)
    return np.asarray(columns[np.arange(COLUMNS), (strength[:, columns] * central).argmax(axis=2)])


def _edges(colours: Layer) -> Layer:
    """Upright, rising, level and falling, from 0 to 1. In the dark, noise raises the bar."""
    across, down = (cv2.Sobel(colours, -1, *axis, scale=0.25) for axis in ((1, 0), (0, 1)))
    xx, yy, xy = (
        np.einsum("ijk,ijk->ij", a, b) for a, b in ((across, across), (down, down), (across, down))
    )
    energy = xx + yy
    half = FAINT_EDGE**2 + 2 * np.median(energy[-20:])
    oriented = np.dstack([xx - yy, 2 * xy, yy - xx, -2 * xy]).clip(0)
    return np.asarray(oriented / (energy + half)[..., None], np.float32)
