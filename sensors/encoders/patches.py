"""Attention with the pretrained eye: what DINOv2 makes of each place of the picture."""

from dataclasses import dataclass, field
from functools import cache, lru_cache

import cv2
import numpy as np

from ..pretrained import models
from ..pretrained.graph import Floats
from ..pretrained.vision import Dinov2
from ..senses import Image
from .places import COLUMNS, PLACES, ROWS

PATCHES = 2  # across a place
ALIKE = 12  # the patches most like one, by which its rarity is judged
THUMBNAIL, FAINT = 8, 1e-5  # pixels across two places, and what a level of them counts for


@dataclass(frozen=True)
class Patches:
    """A window ends in a thumbnail, too faint to have a say, so that each memory has a picture."""

    checksums: dict[str, str] = field(default_factory=lambda: models.checksums(models.DINOV2))

    slow = True

    def __post_init__(self) -> None:
        if self.checksums.keys() != {models.DINOV2}:
            raise ValueError("the patches' checksums are filled in for you. Leave them out")

    @property
    def size(self) -> int:
        return PLACES * (Dinov2.WIDTH + 3 * THUMBNAIL**2)

    def prepare(self) -> Dinov2:
        """Download and build the network, if that has not been done."""
        return _network(self.checksums[models.DINOV2])

    def encode(self, rgb: Image) -> Floats:
        places = _places(self.prepare(), rgb.tobytes(), rgb.shape)
        step, rim = THUMBNAIL // 2, THUMBNAIL // 4
        small = cv2.resize(rgb, (COLUMNS * step, ROWS * step), interpolation=cv2.INTER_AREA)
        padded = np.pad(small, ((rim, rim), (rim, rim), (0, 0)), "edge")
        around = np.lib.stride_tricks.sliding_window_view(padded, (THUMBNAIL, THUMBNAIL, 3))
        thumbnails = np.float32(FAINT) * around[::step, ::step].reshape(PLACES, -1)
        units = places / np.linalg.norm(places, axis=1, keepdims=True)
        return np.hstack([units, thumbnails]).ravel()

    def picture(self, window: Floats) -> Image:
        levels = window[Dinov2.WIDTH :].reshape(THUMBNAIL, THUMBNAIL, 3) / FAINT
        return np.asarray(levels.clip(0, 255), np.uint8)


@cache
def _network(sha256: str) -> Dinov2:
    return Dinov2(models.weights(models.DINOV2, sha256), COLUMNS * PATCHES, ROWS * PATCHES)


@lru_cache(maxsize=1)
def _places(network: Dinov2, pixels: bytes, shape: tuple[int, ...]) -> Floats:
    """A patch counts by how rare it is in the picture, so a small thing outweighs its background.

    It is cached because one picture often takes several touches or questions in a row.
    """
    tokens = network(np.frombuffer(pixels, np.uint8).reshape(shape))[1:]
    units = tokens / np.linalg.norm(tokens, axis=1, keepdims=True)
    likeness = np.sort(units @ units.T, axis=1)[:, -ALIKE - 1 : -1].mean(axis=1, keepdims=True)
    weighted: Floats = units * np.maximum(1 - likeness, 1e-3) ** 3
    places: Floats = weighted.reshape(ROWS, PATCHES, COLUMNS, PATCHES, -1).sum(axis=(1, 3))
    return places.reshape(PLACES, -1)
