"""The pretrained eye: what two frozen public networks make of a picture."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from ..pretrained import models
from ..pretrained.graph import Floats
from ..pretrained.vision import Dinov2, MobileNet
from ..senses import Image

PATCHES, PIXELS = 14, 224  # across, for DINOv2 and for MobileNet
LIKEST = 12  # a patch is ground if it is like this many of the 52 on the rim

_ACROSS = np.linspace(-1, 1, PATCHES, dtype=np.float32)
CENTRAL = np.exp(-2 * (_ACROSS[:, None] ** 2 + _ACROSS**2)).ravel()
RIM = (np.maximum(abs(_ACROSS[:, None]), abs(_ACROSS)) == 1).ravel()


@dataclass(frozen=True)
class Eye:
    """Each network gives a summary of the whole picture, and one of the figure alone.

    The figure is the patches that are unlike those on the picture's rim. Heeding it is what lets a
    hand that was taught in one room be known in another.
    """

    checksums: dict[str, str] = field(
        default_factory=lambda: models.checksums(models.DINOV2, models.MOBILENET)
    )

    slow = True

    def __post_init__(self) -> None:
        if self.checksums.keys() != {models.DINOV2, models.MOBILENET}:
            raise ValueError("the eye's checksums are filled in for you. Leave them out")

    @property
    def ports(self) -> dict[str, int]:
        shape = {"scene": Dinov2.WIDTH, "figure": Dinov2.WIDTH}
        return shape | {"look": MobileNet.WIDTH, "surface": MobileNet.MAP_WIDTH}

    def prepare(self) -> tuple[Dinov2, MobileNet]:
        """Download and build the networks, if that has not been done."""
        return _networks(self.checksums[models.DINOV2], self.checksums[models.MOBILENET])

    def encode(self, rgb: Image) -> dict[str, Floats]:
        dinov2, mobilenet = self.prepare()
        tokens, (look, places) = dinov2(rgb), mobilenet(rgb)
        units = tokens[1:] / np.linalg.norm(tokens[1:], axis=1, keepdims=True)
        ground = np.sort(units @ units[RIM].T)[:, -LIKEST:].mean(axis=1)
        figure = (ground.max() - ground) ** 2 + np.float32(1e-9)
        coarse = cv2.resize(
            figure.reshape(PATCHES, -1), places.shape[:2], None, 0, 0, cv2.INTER_AREA
        )
        return {
            "scene": tokens[0],
            "figure": np.average(tokens[1:], 0, figure * CENTRAL),
            "look": look,
            "surface": np.average(places.reshape(coarse.size, -1), 0, coarse.ravel()),
        }


@cache
def _networks(dinov2: str, mobilenet: str) -> tuple[Dinov2, MobileNet]:
    return (
        Dinov2(models.weights(models.DINOV2, dinov2), PATCHES, PATCHES),
        MobileNet(models.weights(models.MOBILENET, mobilenet), PIXELS, PIXELS),
    )
