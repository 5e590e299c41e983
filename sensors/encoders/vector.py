"""Plain numbers, such as a lidar's ranges, as a pattern that keeps their size."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..senses import Image
from .speech import heat

PACES = np.array([0.5, 1, 2])[:, None]  # radians for each unit, from the slowest pair of cells
SPAN_UNITS = 5.0
SMALL, HUGE = 0.25, 3e4  # with no span: where the scale turns logarithmic, and where it ends


@dataclass(frozen=True)
class Numbers:
    """A cosine cannot tell a near wall from a far one, so each number turns three pairs of cells.

    Two patterns then match by how close their numbers are. With no `span`, closeness is by ratio
    for large numbers, so any unit will do. NaN leaves a number's cells silent.
    """

    count: int
    span: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.count <= 100_000:
            raise ValueError("count runs from 1 to 100,000")
        if self.span and not -math.inf < self.span[0] < self.span[1] < math.inf:
            raise ValueError("a span runs from low to high")

    @property
    def size(self) -> int:
        return 2 * len(PACES) * self.count

    def encode(self, numbers: NDArray[np.float32]) -> NDArray[np.float32]:
        if self.span:
            units = np.interp(np.ravel(numbers), self.span, (0, SPAN_UNITS))
        else:
            units = np.arcsinh(np.clip(np.ravel(numbers), -HUGE, HUGE) / SMALL)
        angles = PACES * units
        return np.nan_to_num([np.cos(angles), np.sin(angles)]).astype(np.float32).ravel()

    def picture(self, cells: NDArray[np.float32]) -> Image:
        """A stripe for each number, brighter for a larger one."""
        cosines, sines = cells.reshape(2, len(PACES), -1)[:, :1]
        angles = np.arctan2(sines, cosines)
        return heat(angles, float(angles.min()), float(angles.max()))
