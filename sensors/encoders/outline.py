"""A thing's outline, with no pretraining: where its edges run, and how they meet."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..senses import Image

Cells = NDArray[np.float32]

EDGE_PIXELS, EDGE_ANGLES = 64, 8
CORNER_PIXELS, CORNER_ANGLES = (24, 48, 96), 6
NEIGHBOURS, RIM = ((0, 3), (3, 0), (2, 2), (2, -2)), 3  # down and across, in pixels
NOISE = 0.05  # an edge fainter than this, in log contrast, is the camera's noise
PEDESTAL = 0.3  # a cell that always fires, so that blank pictures are all alike
OPPONENTS = np.array([[0.2, 0.2, 0.2], [1, -1, 0], [0, 1, -1]])


@dataclass(frozen=True)
class Outline:
    """`edges` has a cell for each direction in each place. `corners` has one for each pair of
    directions that can lie side by side, at three sizes, wherever in the picture that is.
    """

    cells: int = 6  # places across

    def __post_init__(self) -> None:
        if not 1 <= self.cells <= 16:
            raise ValueError("cells runs from 1 to 16")

    @property
    def ports(self) -> dict[str, int]:
        corners = len(CORNER_PIXELS) * (len(NEIGHBOURS) * CORNER_ANGLES**2 + 1)
        return {"edges": self.cells**2 * EDGE_ANGLES + 1, "corners": corners}

    def encode(self, rgb: Image) -> dict[str, Cells]:
        edges = directions(rgb, (EDGE_PIXELS, EDGE_PIXELS), EDGE_ANGLES)
        blurred = cv2.GaussianBlur(edges, (0, 0), 0.6 * EDGE_PIXELS / self.cells)
        places = [
            cv2.resize(it, (self.cells,) * 2, None, 0, 0, cv2.INTER_AREA)
            for it in cv2.split(blurred)
        ]
        cells = np.sqrt(np.dstack(places))
        cells -= (cells.mean(axis=2, keepdims=True) + cells.mean()) / 2
        corners = np.concatenate([_corners(rgb, pixels) for pixels in CORNER_PIXELS])
        return {"edges": np.append(cells, np.float32(PEDESTAL)), "corners": corners}


def directions(rgb: Image, size: tuple[int, int], angles: int) -> Cells:
    """How much more of an edge there is in each direction than in the others, in any colour."""
    logs = np.log(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA) + np.float32(20))
    colours = cv2.GaussianBlur(cv2.transform(logs, OPPONENTS), (0, 0), 0.7)
    across, down = cv2.Sobel(colours, -1, 1, 0), cv2.Sobel(colours, -1, 0, 1)
    tensor = np.dstack(
        [
            (a * b) @ np.ones(3, np.float32)
            for a, b in ((across, across), (across, down), (down, down))
        ]
    )
    turn = np.arange(angles, dtype=np.float32) * np.float32(np.pi / angles)
    energy = tensor @ np.array([np.cos(turn) ** 2, np.sin(2 * turn), np.sin(turn) ** 2])
    strength = np.sqrt(np.maximum(energy, 0))
    return np.asarray(
        np.maximum(strength - strength.mean(axis=2, keepdims=True) - NOISE, 0), np.float32
    )


def _corners(rgb: Image, pixels: int) -> Cells:
    edges, side = np.sqrt(directions(rgb, (pixels, pixels), CORNER_ANGLES)), pixels - 2 * RIM

    def shifted(down: int, across: int) -> Cells:
        return edges[RIM + down :, RIM + across :][:side, :side].reshape(-1, CORNER_ANGLES)

    offset = np.linspace(-1, 1, side, dtype=np.float32) ** 2
    central = shifted(0, 0) * np.exp(-offset[:, None] - offset).reshape(-1, 1)
    pairs = np.sqrt(np.ravel([central.T @ shifted(*it) for it in NEIGHBOURS]))
    cells = np.append((pairs - pairs.mean()) / side, PEDESTAL / 10)
    return np.asarray(cells / np.linalg.norm(cells), np.float32)
