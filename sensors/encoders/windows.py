"""Attention by colour, as brains of the first release have it: a window of hues at each place."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..senses import Image
from .places import CELLS, COLUMNS, PLACES, ROWS, SPAN

FINE = 4  # colours are told apart before they are pooled into cells, at this many a cell
HUES = np.exp(2j * np.pi * np.arange(12) / 12)


@dataclass(frozen=True)
class Windows:
    """Cells tuned to twelve hues, in which what is vivid and rare in the picture stands out.

    Colour is judged against the ground just ahead, which takes away the colour of the light.
    """

    dark: float = 3.0  # added to 0-255 values before the log
    vivid: float = 1.1  # the log colour contrast below which a cell is silent
    rarity: float = 80.0  # how strongly a colour is damped by its share of the picture
    pedestal: float = 2.0  # a cell that always fires, so that faint windows are all alike

    def __post_init__(self) -> None:
        if not all(0 < setting < 1_000 for setting in vars(self).values()):
            raise ValueError("the windows' settings run from above 0 to 1,000")

    @property
    def size(self) -> int:
        return PLACES * (SPAN * SPAN * len(HUES) + 1)

    def encode(self, rgb: Image) -> NDArray[np.float32]:
        """Every window, one after another."""
        across, down = COLUMNS * CELLS, ROWS * CELLS
        small = cv2.resize(rgb, (across * FINE, down * FINE), interpolation=cv2.INTER_AREA)
        red, green, blue = np.moveaxis(np.log(small + np.float32(self.dark)), 2, 0)
        colour = red - (green + blue) / 2 + 0.866j * (green - blue)
        ground = colour[-5 * FINE :: 2, ::2]
        colour -= np.median(ground.real) + 1j * np.quantile(
            ground.imag, 0.25
        )  # less green than lawn

        row, column = np.nonzero(abs(colour) > self.vivid)
        strength = abs(vivid := colour[row, column])[:, None]
        tuning = np.maximum(6 * (vivid[:, None] * HUES.conj()).real / strength - 5, 0)
        firing = np.minimum(2.5 * (strength - self.vivid), 1) * tuning / FINE**2
        firing /= 1 + self.rarity * _alike(vivid)[:, None] / colour.size
        cells = np.zeros((down, across, len(HUES)), np.float32)
        np.add.at(cells, (row // FINE, column // FINE), firing.astype(np.float32))

        rim = (SPAN - CELLS) // 2
        padded = np.pad(cells, ((rim, rim), (rim, rim), (0, 0)))
        windows = sliding_window_view(padded, (SPAN, SPAN), (0, 1))[::CELLS, ::CELLS]
        pedestals = np.full((PLACES, 1), self.pedestal, np.float32)
        return np.hstack([windows.reshape(PLACES, -1), pedestals]).ravel()

    def picture(self, window: NDArray[np.float32]) -> Image:
        """What one window looks like, such as a neuron's memory."""
        colour = np.tensordot(HUES, window[:-1].reshape(len(HUES), SPAN, SPAN), 1)
        rgb = (colour[..., None] * np.exp(-2j * np.pi * np.arange(3) / 3)).real
        return np.asarray(255 * np.clip(0.15 + rgb / max(rgb.max(), 0.2), 0, 1), np.uint8)


def _alike(colours: NDArray[np.complex128]) -> NDArray[np.float32]:
    """About how many of these colours are close to each one."""
    bins = tuple(np.clip(8 * (np.array([colours.real, colours.imag]) + 4), 0, 63).astype(np.intp))
    counts = np.zeros((64, 64), np.float32)
    np.add.at(counts, bins, np.float32(1))
    return np.asarray(2 * np.pi * 1.5**2 * cv2.GaussianBlur(counts, (0, 0), 1.5)[bins], np.float32)
