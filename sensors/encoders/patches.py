"""Attention with the pretrained eye: what DINOv2 makes of each place of the picture."""

from dataclasses import dataclass, field
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..pretrained import models
from ..pretrained.graph import Floats
from ..pretrained.vision import Dinov2
from ..senses import Image
from .places import COLUMNS, PLACES, ROWS
from .shapes import WINDOW, Shapes

PATCHES = 2  # across a place
GRID = COLUMNS * PATCHES, ROWS * PATCHES
ALIKE = 12  # the patches most like one, by which its rarity is judged
ACROSS, UPPER = (0.27, 1, 1, 0.27), (0.8, 1, 0, 0)  # each patch's say, from one beyond a place
HALVES = np.einsum("hy,x->hyx", [UPPER, UPPER[::-1]], ACROSS).astype(np.float32)
THUMBNAIL, FAINT = 8, 1e-5  # pixels across two places, and what a level of them counts for


@dataclass(frozen=True)
class Patches:
    """A window is a place's upper half and its lower half, which keep a thing's build, and its raw
    edges, which keep the outline of one that is only a few pixels wide. It ends in a thumbnail,
    too faint to have a say, so that each memory has a picture.
    """

    checksums: dict[str, str] = field(default_factory=lambda: models.checksums(models.DINOV2))
    edges: float = 1.0  # their say, beside each half's 1

    slow = True

    def __post_init__(self) -> None:
        if self.checksums.keys() != {models.DINOV2}:
            raise ValueError("the patches' checksums are filled in for you. Leave them out")
        if not 0 <= self.edges <= 100:
            raise ValueError("the patches' edges run from 0 to 100")

    @property
    def size(self) -> int:
        return PLACES * (2 * Dinov2.WIDTH + WINDOW + 3 * THUMBNAIL**2)

    def prepare(self) -> Dinov2:
        """Download and build the network, if that has not been done."""
        return _network(self.checksums[models.DINOV2])

    def patches(self, rgb: Image) -> Floats:
        """The rarer a patch is in the picture, the longer its vector.  → (rows, columns, WIDTH)"""
        return _patches(self.prepare(), rgb.tobytes(), rgb.shape)

    def encode(self, rgb: Image) -> Floats:
        halves = _halves(self.patches(rgb))
        edges = units(Shapes().encode(rgb)["shapes"].reshape(PLACES, -1)) * self.edges**0.5
        step, rim = THUMBNAIL // 2, THUMBNAIL // 4
        small = cv2.resize(rgb, (COLUMNS * step, ROWS * step), interpolation=cv2.INTER_AREA)
        padded = np.pad(small, ((rim, rim), (rim, rim), (0, 0)), "edge")
        around = sliding_window_view(padded, (THUMBNAIL, THUMBNAIL, 3))
        thumbnails = np.float32(FAINT) * around[::step, ::step].reshape(PLACES, -1)
        return np.hstack([halves, edges, thumbnails], dtype=np.float32).ravel()

    def picture(self, window: Floats) -> Image:
        levels = window[-3 * THUMBNAIL**2 :].reshape(THUMBNAIL, THUMBNAIL, 3) / FAINT
        return np.asarray(levels.clip(0, 255), np.uint8)


@cache
def _network(sha256: str) -> Dinov2:
    return Dinov2(models.weights(models.DINOV2, sha256), *GRID)


@lru_cache(maxsize=1)
def _patches(network: Dinov2, pixels: bytes, shape: tuple[int, ...]) -> Floats:
    """A patch counts by how rare it is in the picture, so a small thing outweighs its background.

    It is cached because one picture often takes several touches or questions in a row.
    """
    patches = units(network(np.frombuffer(pixels, np.uint8).reshape(shape))[1:])
    likeness = np.sort(patches @ patches.T, axis=1)[:, -ALIKE - 1 : -1].mean(axis=1, keepdims=True)
    return np.asarray(patches * np.maximum(1 - likeness, 1e-3) ** 3).reshape(*GRID[::-1], -1)


def _halves(patches: Floats) -> Floats:
    grid = np.pad(patches, ((1, 1), (1, 1), (0, 0)))
    around = sliding_window_view(grid, HALVES.shape[1:], (0, 1))[::PATCHES, ::PATCHES]
    return units(np.einsum("rcdyx,hyx->rchd", around, HALVES, optimize=True)).reshape(PLACES, -1)


def units(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)
