"""What a robot feels of itself, as an X vector and as pain."""

import numpy as np
from numpy.typing import NDArray

from ..senses import Senses

CELLS = 5  # for each signal, with their preferred values spread over its span
SPANS = {"speed_m_s": (0, 2), "battery": (0, 1), "bump": (0, 1), "steering": (-1, 1)}
SIZE = CELLS * len(SPANS)
HUNGRY = 0.3  # a battery below this hurts


def feel(senses: Senses, steering: float) -> NDArray[np.float32]:
    """With the steering that it last used. The cells of a signal that it lacks stay silent."""
    cells = np.zeros((len(SPANS), CELLS), np.float32)
    for row, (name, span) in zip(cells, SPANS.items(), strict=True):
        if (value := getattr(senses, name, steering)) is not None:
            place = np.interp(value, span, (0, CELLS - 1))
            row[:] = np.maximum(0, 1 - abs(np.arange(CELLS) - place))
    return cells.ravel()


def hunger(senses: Senses) -> float:
    """From 0 to 1, at a flat battery."""
    return 0.0 if senses.battery is None else max(0.0, 1 - senses.battery / HUNGRY)
