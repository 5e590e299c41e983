"""Cells that tell which way edges run, and care little where exactly they lie."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..senses import Image

PIXELS = (160, 120)  # the picture is read at this size, so that thin lines survive
PATCHES = (40, 24)  # and its edges are then summed on this grid
LOG = np.log(np.arange(256, dtype=np.float32) + 80)  # the 80 keeps noise in the dark small
ANGLES = np.arange(4) * np.pi / 4
GRADIENT_TO_EDGES = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
RIVALRY = np.eye(len(ANGLES)) - 1 / len(ANGLES)  # each orientation, less the mean of them all
SURROUND, POOLING = 3.0, 0.6  # blurs: in patches, and in cells


@dataclass(frozen=True)
class Contours:
    """Complex cells, at four orientations in each place.

    A lane line seen a little to one side fires the same cells, where it would miss the retina's.
    On the ground a row is a distance, so there are many rows and few columns.
    """

    width: int = 5
    height: int = 24

    def __post_init__(self) -> None:
        if not (1 <= self.width <= PATCHES[0] and 1 <= self.height <= PATCHES[1]):
            raise ValueError("contours have from 1 to {} columns and {} rows".format(*PATCHES))

    @property
    def size(self) -> int:
        return self.height * self.width * len(ANGLES)

    def encode(self, rgb: Image) -> NDArray[np.float32]:
        """A blank picture gives zeros."""
        small = cv2.resize(rgb, PIXELS, interpolation=cv2.INTER_AREA)
        light = cv2.LUT(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), LOG)
        gradient = cv2.merge([cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1)])
        edges = cv2.transform(abs(cv2.transform(gradient, GRADIENT_TO_EDGES)), RIVALRY)
        patches = cv2.resize(edges.clip(0), PATCHES, interpolation=cv2.INTER_AREA)
        if not (busy := patches.mean(axis=2)).any():
            return np.zeros(self.size, np.float32)
        # Each patch is judged beside its surround, so that a lamp does not outweigh the track.
        surround = cv2.GaussianBlur(busy, (0, 0), SURROUND) + busy.mean() / 2
        across, down = POOLING * np.divide(PATCHES, shape := (self.width, self.height))
        pooled = cv2.GaussianBlur(patches / surround[..., None], (0, 0), across, sigmaY=down)
        cells = np.sqrt(cv2.resize(pooled, shape, interpolation=cv2.INTER_AREA))
        cells -= (cells.mean(axis=2, keepdims=True) + cells.mean()) / 2
        return np.asarray(cells.ravel(), np.float32)
