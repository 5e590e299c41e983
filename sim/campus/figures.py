"""Small pictures of flat objects, each on a background that is never the same twice."""

import cv2
import numpy as np
from numpy.typing import NDArray

SIDE = 24
OBJECTS = 10


class Figures:
    """Each object is a blob with a faint pattern. Backgrounds are bold, as a cluttered room is."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        across, down = np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2)
        radius, angle = np.hypot(across, down), np.arctan2(down, across)
        self.masks = [
            radius < 0.72 + 0.2 * np.cos(random.integers(2, 6) * angle + random.uniform(0, 7))
            for _ in range(OBJECTS)
        ]
        self._patterns = [0.5 * self._blotches(5) for _ in range(OBJECTS)]

    def picture(self, number: int) -> NDArray[np.float32]:
        """Grey levels about 0, with the camera's noise.  (SIDE²,)"""
        scene = np.where(self.masks[number], self._patterns[number], 1.5 * self._blotches(4))
        return np.asarray(scene + self._random.normal(0, 0.1, scene.shape), np.float32).ravel()

    def _blotches(self, count: int) -> NDArray[np.float64]:
        noise = self._random.standard_normal((count, count))
        return np.asarray(cv2.resize(noise, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC))
