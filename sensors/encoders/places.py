"""The grid of places that attention chooses among."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

COLUMNS, ROWS = 8, 6  # places are numbered across, then down
PLACES = COLUMNS * ROWS
CELLS, SPAN = 3, 7  # cells across a place, and across the window around it
SPAN_PLACES = SPAN / CELLS
WHERE = PLACES * CELLS


class Scale(IntEnum):
    """The choices of the `scale` zone: the whole view, or one thing."""

    GLOBAL = 0
    LOCAL = 1


def centre(place: int) -> tuple[float, float]:
    """Across and down, as shares of the picture."""
    return (place % COLUMNS + 0.5) / COLUMNS, (place // COLUMNS + 0.5) / ROWS


def apart(place: int, across: float, down: float) -> float:
    """How many places a point of the picture is from one's centre, along the longer axis."""
    u, v = centre(place)
    return max(abs(across - u) * COLUMNS, abs(down - v) * ROWS)


def neighbours(a: int, b: int | None) -> bool:
    """Whether two places are the same or touch, diagonals included."""
    return (
        b is not None
        and abs(a % COLUMNS - b % COLUMNS) <= 1
        and abs(a // COLUMNS - b // COLUMNS) <= 1
    )


NEIGHBOURS = np.array([[neighbours(a, b) for b in range(PLACES)] for a in range(PLACES)])


def around(place: int | None) -> NDArray[np.bool_]:
    """For each place, whether it is that one or a neighbour."""
    return np.zeros(PLACES, bool) if place is None else np.asarray(NEIGHBOURS[place])


def mirrored(place: int) -> int:
    return place + COLUMNS - 1 - 2 * (place % COLUMNS)


def where(across: float, place: int) -> NDArray[np.float32]:
    """A blob around one point of a place's row, so that near points are alike.  (WHERE,)"""
    columns = (np.arange(COLUMNS * CELLS) + 0.5) / CELLS - across * COLUMNS
    rows = np.arange(ROWS)[:, None] - place // COLUMNS
    return np.asarray(np.exp(-(columns**2) / 1.5 - rows**2).ravel(), np.float32)
