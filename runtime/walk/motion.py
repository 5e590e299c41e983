"""How the camera moved between two frames, from the corners that both show."""

from typing import NamedTuple

import cv2
import numpy as np

from ...sensors.senses import Image

WIDTH, CORNERS, FEWEST = 160, 120, 8  # pixels across, and corners to follow
HORIZON = 0.35  # far things are about this far down the picture, and walking hardly moves them


class Motion(NamedTuple):
    """In widths of the picture, so that the lens need not be known."""

    pan: float  # to the right
    flow: float  # what is left when the camera's turning is taken out, which comes of walking


class MotionSensor:
    def __init__(self) -> None:
        self._last: np.ndarray | None = None

    def __call__(self, rgb: Image) -> Motion:
        """A picture with too little in it shows no motion."""
        size = WIDTH, max(round(WIDTH * rgb.shape[0] / rgb.shape[1]), 16)
        grey = cv2.resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
        last, self._last = self._last, grey
        if last is None or last.shape != grey.shape:
            return Motion(0, 0)
        before, after = _followed(last, grey)
        if len(before) < FEWEST:
            return Motion(0, 0)
        fit, _ = cv2.estimateAffinePartial2D(before, after, method=cv2.LMEDS)
        if fit is None:
            return Motion(0, 0)
        pan = WIDTH / 2 - fit[0] @ (WIDTH / 2, HORIZON * size[1], 1)
        turn = fit[:, :2] / np.hypot(*fit[0, :2])  # without the swelling of what comes nearer
        rest = after - before @ turn.T
        flow = np.quantile(np.linalg.norm(rest - np.median(rest, axis=0), axis=1), 0.75)
        return Motion(float(pan) / WIDTH, float(flow) / WIDTH)


def _followed(last: np.ndarray, grey: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners that can be followed into the new picture, and back to where they were."""
    if (before := cv2.goodFeaturesToTrack(last, CORNERS, 0.01, 5)) is None:
        return np.zeros((0, 2)), np.zeros((0, 2))
    after, found, _ = cv2.calcOpticalFlowPyrLK(last, grey, before, before.copy(), winSize=(13, 13))
    back, _, _ = cv2.calcOpticalFlowPyrLK(grey, last, after, after.copy(), winSize=(13, 13))
    good = (found[:, 0] == 1) & (np.linalg.norm(back - before, axis=2)[:, 0] < 1.5)
    return before[good, 0], after[good, 0]
