"""A close look at what stands on the ground, for telling one kind of thing from another."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..pretrained.graph import Floats
from ..pretrained.vision import Dinov2
from ..senses import Image
from .ground import PIXELS, log_colours, unshadowed
from .patches import FAINT, GRID, THUMBNAIL, Patches, units
from .places import COLUMNS, ROWS, centre
from .shapes import oriented_edges

PIXEL_RAD = 0.016  # of the panorama
ABOVE, BELOW = 8, 16  # its rows, from the horizon
WIDTH, CELL = 28, 2  # its pixels across a fixation, and across a cell
HEIGHT = ABOVE + BELOW
RIM = 4  # the columns at each side of a fixation that are taken for background
KINDS = 6  # of cell: four orientations of edge, unlike the background, and like the middle
OUTLINE = WIDTH * HEIGHT // CELL**2 * KINDS
REACH = 1.2  # places by which a fixation may be from its column's middle
WIDEST, FAINT_SIDE = 12, 0.25  # half a thing's width in pixels, and a log contrast for its sides
LEVELS_RAD = -0.05, 0.13, 0.29  # below the horizon, at each of which patches are pooled
FIXATION = len(LEVELS_RAD) * Dinov2.WIDTH + OUTLINE + 3 * THUMBNAIL**2


@dataclass(frozen=True)
class Fixations(Patches):
    """In each column of places the eye turns to the middle of the plainest thing by the horizon.

    A place's window holds a thing anywhere within it, so a few examples of a kind do not look
    alike. Lined up on their middles and on the horizon, they do. The middle is where two sides
    mirror each other, and patches are rare.
    """

    edges: float = 22.0
    horizon: float = 0.3  # the share of the picture that is above it
    fov_deg: float = 90.0  # the camera's, from top to bottom

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (0 <= self.horizon <= 1 and 30 <= self.fov_deg <= 120):
            raise ValueError("horizon runs from 0 to 1, and fov_deg from 30 to 120")

    @property
    def size(self) -> int:
        return COLUMNS * FIXATION

    def at(self, fixations: Floats, place: int) -> Floats | None:
        """The one that serves a place, or None if that is too far from the horizon."""
        if abs(centre(place)[1] - self.horizon) > 1 / ROWS:
            return None
        return np.asarray(fixations.reshape(COLUMNS, -1)[place % COLUMNS])

    def encode(self, rgb: Image) -> Floats:
        patches, (across, down) = self.patches(rgb), self._panorama
        small = cv2.resize(rgb, PIXELS, interpolation=cv2.INTER_AREA)
        panorama = _sampled(small, across, down)
        rarity = _sampled(np.linalg.norm(patches, axis=2) ** (2 / 3), across, down)[ABOVE:]
        symmetry = _symmetry(_sampled(log_colours(rgb, 0.35), across, down)[ABOVE:])
        plainness = cv2.GaussianBlur(rarity.sum(axis=0, keepdims=True) * symmetry, (0, 0), 1.5)
        aside = COLUMNS * across[ABOVE + BELOW // 2] - np.arange(COLUMNS)[:, None] - 0.5
        middles = (plainness * np.exp(-((aside / REACH) ** 4))).argmax(axis=1)

        padded = np.pad(panorama, ((0, 0), (WIDTH // 2, WIDTH // 2), (0, 0)), "edge")
        views = [padded[:, middle : middle + WIDTH] for middle in middles]
        outlines = units(np.array([_outline(view) for view in views])) * self.edges**0.5
        pooled = units(np.einsum("clyx,yxd->cld", self._pools[middles], patches, optimize=True))
        size = THUMBNAIL, THUMBNAIL
        thumbnails = FAINT * np.array(
            [cv2.resize(it, size, None, 0, 0, cv2.INTER_AREA) for it in views]
        )
        parts = (it.reshape(COLUMNS, -1) for it in (pooled, outlines, thumbnails))
        return np.hstack([*parts], dtype=np.float32).ravel()

    @cached_property
    def _yaws_rad(self) -> Floats:
        """Of the panorama's columns."""
        half = math.atan(math.tan(math.radians(self.fov_deg / 2)) * PIXELS[0] / PIXELS[1])
        steps = round(half / PIXEL_RAD)
        return np.asarray(PIXEL_RAD * np.arange(-steps, steps + 1), np.float32)

    @cached_property
    def _panorama(self) -> tuple[Floats, Floats]:
        """A level strip along the horizon, in which uprights stand upright.

        For each of its pixels, how far across and down the picture that is.
        """
        return self._in_picture(self._yaws_rad, PIXEL_RAD * np.arange(-ABOVE, BELOW)[:, None])

    @cached_property
    def _pools(self) -> Floats:
        """For each of the panorama's columns and each level, each patch's say."""
        spots = self._in_picture(self._yaws_rad[:, None], np.array(LEVELS_RAD))
        across, down = (
            np.exp(-(((it[..., None] * count - np.arange(count) - 0.5) / 0.8) ** 2))
            for it, count in zip(spots, GRID, strict=True)
        )
        return np.asarray(down[..., None] * across[..., None, :], np.float32)

    def _in_picture(self, yaw_rad: np.ndarray, drop: np.ndarray) -> tuple[Floats, Floats]:
        """Where a level camera's rays fall in this one's picture, as shares across and down."""
        tall = 2 * math.tan(math.radians(self.fov_deg / 2))
        pitch_rad = math.atan((0.5 - self.horizon) * tall)
        cos, sin = math.cos(pitch_rad), math.sin(pitch_rad)
        depth = tall * np.maximum(cos * np.cos(yaw_rad) + sin * drop, 0.01)
        across = 0.5 + np.sin(yaw_rad) * PIXELS[1] / PIXELS[0] / depth
        down = 0.5 + (cos * drop - sin * np.cos(yaw_rad)) / depth
        return across.clip(0, 1).astype(np.float32), down.clip(0, 1).astype(np.float32)


def _sampled(layer: np.ndarray, across: Floats, down: Floats) -> np.ndarray:
    rows, columns = layer.shape[:2]
    spots = across * columns - 0.5, down * rows - 0.5
    return cv2.remap(layer, *spots, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _symmetry(logs: Floats) -> Floats:
    """For each column, how well the upright edges on its two sides mirror each other."""
    sides = cv2.Sobel(unshadowed(logs, 0.7), -1, 1, 0, scale=0.4)
    sides = sides / np.sqrt(np.square(sides).sum(axis=2, keepdims=True) + FAINT_SIDE**2)
    around = sliding_window_view(np.pad(sides, ((0, 0), (WIDEST,) * 2, (0, 0))), 2 * WIDEST + 1, 1)
    opposed = -np.einsum("yxcd,yxcd->yxd", around[..., :WIDEST], around[..., :WIDEST:-1])
    nearness = np.exp(-((np.arange(WIDEST, 0, -1) / WIDEST) ** 2))
    return np.asarray(opposed.clip(0).sum(axis=0) @ nearness, np.float32)


def _outline(view: Image) -> Floats:
    """Edges and figure, whatever their colours, with most say for the cells in the middle."""
    logs = unshadowed(np.log(view.astype(np.float32) + 10), 0.3)
    from_rim = _unlikeness(logs, np.hstack([logs[:, :RIM], logs[:, -RIM:]]))
    from_middle = _unlikeness(logs, logs[:, WIDTH // 2 - 1 : WIDTH // 2 + 1])
    figures = from_rim / (from_rim + 0.05), from_rim / (from_rim + from_middle + 0.01)
    layers = cv2.GaussianBlur(np.dstack([np.sqrt(oriented_edges(logs)), *figures]), (0, 0), 1.1)
    cells = layers.reshape(HEIGHT // CELL, CELL, -1, CELL, KINDS).mean(axis=(1, 3))
    down, across = (np.linspace(-1, 1, it) ** 2 for it in cells.shape[:2])
    fall_off = np.exp(-0.7 * down[:, None] - 1.5 * across)
    return np.asarray(cells * fall_off[..., None] + 1e-6, np.float32).ravel()


def _unlikeness(logs: Floats, samples: Floats) -> Floats:
    """Each pixel's squared distance from the most alike of its own row's samples."""
    gaps = logs[:, None] - samples[:, :, None]
    return np.asarray(np.einsum("ysxc,ysxc->ysx", gaps, gaps).min(axis=1), np.float32)
