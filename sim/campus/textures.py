"""Paints a campus: the ground with its cast shadows, walls and trees."""

from functools import partial
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...sensors.senses import Image
from .campus import PATH_WIDTH_M, Campus
from .light import Light

Layer = NDArray[np.float32]

PIXELS_PER_M = 10
SLAB_M = 1.0
TRUNK_RADIUS_M = 0.22
WALLS = ((0.66, 0.36, 0.28), (0.80, 0.74, 0.60), (0.62, 0.64, 0.66), (0.52, 0.40, 0.33))


def ground(campus: Campus, light: Light) -> Image:
    """Lawn and paving from above, north up. Each campus has its own shades of both.

    Shadows are cast here, from the buildings, the trees and the sun. PyBullet's CPU renderer
    would redraw a coarse shadow map for every frame.
    """
    random = np.random.default_rng([campus.seed, 2])
    mottle, grain = partial(_mottle, random, campus), campus.ground.grain
    shade = random.uniform(-0.04, 0.04, 3)
    if np.ptp(campus.ground.colour) < 0.2:  # stone and snow vary little in hue
        shade = shade.mean() + shade / 4
    grass = campus.ground.colour + shade
    dry = np.clip(mottle(9.0) + 0.5 * mottle(2.0) - 0.5, 0, 1) * 0.55
    lawn = _blend(grass, campus.ground.patches, dry)
    lawn *= 1 + 0.7 * grain * mottle(1.2) + grain * mottle(0.2)

    stone = random.uniform(0.52, 0.66) + np.array([1, 0.2, -1]) * random.uniform(-0.01, 0.04)
    slabs = mottle(SLAB_M, cv2.INTER_NEAREST)
    wear = 1 + 0.045 * slabs + 0.05 * mottle(5.0) + 0.03 * mottle(0.2)
    paved = _blank(campus)
    width = round(PATH_WIDTH_M * PIXELS_PER_M) - 1  # OpenCV draws a thick line a pixel over
    cv2.polylines(paved, list(_pixels(campus, campus.segments)), False, [255], width)
    colour = _blend(
        lawn, (stone * campus.ground.paving).astype(np.float32) * wear, _soften(paved, 0.05)
    )
    return _image(colour * _blend((1, 1, 1), light.shade, _soften(_shadows(campus, light), 0.15)))


def wall(style: int) -> Image:
    """One storey of one bay, with its window."""
    tile = WALLS[style % len(WALLS)] * np.random.default_rng(style).normal(1, 0.04, (32, 32, 1))
    tile[7:23, 8:24], tile[8:22, 9:23] = (0.85, 0.85, 0.82), (0.20, 0.28, 0.36)
    return _image(tile)


def tree() -> Image:
    """Leaves in the upper half, bark in the lower."""
    halves = np.repeat([[(0.17, 0.36, 0.14)], [(0.34, 0.25, 0.17)]], 16, axis=0)
    return _image(halves * np.random.default_rng(0).normal(1, 0.18, (32, 32, 1)))


def paint(colours: ArrayLike) -> Image:
    """Stripes of flat colour, the first at the bottom."""
    return _image(np.flip(colours, axis=0)[:, None].repeat(4, axis=0).repeat(4, axis=1))


def _shadows(campus: Campus, light: Light) -> Image:
    mask = _blank(campus)
    sun = light.toward_sun
    fall = -sun[:2] / sun[2]  # where a point one metre up throws its shadow
    for outline, height_m in campus.buildings:
        for a, b in pairwise([*outline, outline[0]]):
            swept = [a, b, b + fall * height_m, a + fall * height_m]
            cv2.fillConvexPoly(mask, _pixels(campus, swept), [255])
    for foot, height_m, crown_m in campus.trees:
        base, top = _pixels(campus, [foot, foot + fall * height_m]).tolist()
        cv2.line(mask, base, top, [255], round(2 * TRUNK_RADIUS_M * PIXELS_PER_M))
        radii = round(crown_m * PIXELS_PER_M / sun[2]), round(crown_m * PIXELS_PER_M)
        cv2.ellipse(mask, top, radii, -light.azimuth_deg, 0, 360, [255], cv2.FILLED)
    return mask


def _mottle(
    random: np.random.Generator, campus: Campus, grain_m: float, how: int = cv2.INTER_CUBIC
) -> Layer:
    """Noise of about unit strength, in blotches of the given size."""
    noise = random.standard_normal((round(2 * campus.half_m / grain_m),) * 2, np.float32)
    return np.asarray(cv2.resize(noise, _blank(campus).shape, interpolation=how)[..., None])


def _blend(under: ArrayLike, over: ArrayLike, cover: NDArray[np.floating]) -> Layer:
    base = np.asarray(under, np.float32)
    return base + cover * (np.asarray(over, np.float32) - base)


def _soften(mask: Image, blur_m: float) -> Layer:
    blurred = cv2.GaussianBlur(mask, (0, 0), blur_m * PIXELS_PER_M)
    return np.asarray(blurred[..., None], np.float32) / np.float32(255)


def _pixels(campus: Campus, points_m: ArrayLike) -> NDArray[np.int32]:
    return np.asarray((np.multiply(points_m, (1, -1)) + campus.half_m) * PIXELS_PER_M, np.int32)


def _blank(campus: Campus) -> Image:
    return np.zeros((round(2 * campus.half_m * PIXELS_PER_M),) * 2, np.uint8)


def _image(colour: NDArray[np.floating]) -> Image:
    return np.asarray(np.clip(colour * 255, 0, 255), np.uint8)
