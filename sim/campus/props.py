"""The shapes and colours of the landmarks and obstacles."""

import colorsys
from typing import NamedTuple

import numpy as np

from ...sensors.maps.route import Points
from .meshes import Quad, box, lathe

MAIN, TRIM = np.full((4, 2), (0.5, 0.25)), np.full((4, 2), (0.5, 0.75))  # stripes of the texture
DARK, PALE = (0.16, 0.16, 0.18), (0.85, 0.85, 0.82)
GREYS = 0.35  # their share of everyday colours, from black to white
STRETCH = 0.15  # how much wider or narrower, and taller or shorter, a thing may be


class Prop(NamedTuple):
    quads: list[Quad]
    colours: Points  # its main one, then its trim's
    middle_m: float  # the height that a teacher points at


def ordinary(kind: str, random: np.random.Generator) -> Prop:
    """Any of its kind's forms, stretched, in colours that say nothing of its kind."""
    form = FORMS[kind][random.integers(len(FORMS[kind]))]
    width, height = random.uniform(1 - STRETCH, 1 + STRETCH, 2)
    quads = [Quad(quad.corners * (width, width, height), quad.uvs) for quad in form]
    return Prop(quads, np.array([_everyday(random), _everyday(random)]), height * MIDDLES_M[kind])


def vivid(kind: str, random: np.random.Generator) -> Prop:
    """Its kind's first form, in a shade of its kind's colour."""
    return Prop(FORMS[kind][0], VIVID[kind] + random.uniform(-0.04, 0.04, 3), MIDDLES_M[kind])


def _everyday(random: np.random.Generator) -> tuple[float, float, float]:
    if random.random() < GREYS:
        return colorsys.hsv_to_rgb(random.random(), 0.04, random.uniform(0.06, 0.9))
    return colorsys.hsv_to_rgb(*random.uniform((0, 0.2, 0.2), (1, 0.8, 0.85)))


def _round(uvs: Points, *profile: tuple[float, float], aside_m: float = 0) -> list[Quad]:
    return lathe(np.array([0, aside_m]), list(profile), uvs)


def _block(uvs: Points, length_m: float, width_m: float, low_m: float, high_m: float) -> list[Quad]:
    return box((-length_m / 2, -width_m / 2, low_m), (length_m / 2, width_m / 2, high_m), uvs)


_HEAD = _round(TRIM, (0.08, 1.5), (0.13, 1.62), (0.03, 1.76))
_BENCH_ENDS = [quad for x in (-0.7, 0.6) for quad in box((x, -0.3, 0), (x + 0.1, 0.3, 0.4), TRIM)]
FORMS = {
    "postbox": [
        _round(TRIM, (0.3, 0), (0.3, 0.25)) + _round(MAIN, (0.36, 0.25), (0.36, 1.3), (0.02, 1.5)),
        _block(TRIM, 0.5, 0.5, 0, 0.2) + _block(MAIN, 0.6, 0.6, 0.2, 1.4),
        _round(MAIN, (0.32, 0), (0.32, 1.25)) + _round(TRIM, (0.42, 1.25), (0.02, 1.45)),
    ],
    "sign": [
        _round(TRIM, (0.06, 0), (0.06, 0.8)) + _block(MAIN, 0.4, 0.9, 0.8, 1.7),
        _round(TRIM, (0.06, 0), (0.06, 0.9)) + _round(MAIN, (0.05, 0.85), (0.5, 1.3), (0.02, 1.8)),
        [quad for y in (-0.4, 0.4) for quad in _round(TRIM, (0.05, 0), (0.05, 1), aside_m=y)]
        + _block(MAIN, 0.2, 1.1, 1, 1.65),
    ],
    "bench": [
        _block(TRIM, 1.4, 0.4, 0, 0.3)
        + _block(MAIN, 1.6, 0.7, 0.3, 0.5)
        + _block(MAIN, 1.6, 0.16, 0.5, 1.0),
        _BENCH_ENDS + _block(MAIN, 1.8, 0.7, 0.4, 0.58),
        _BENCH_ENDS
        + _block(MAIN, 1.6, 0.6, 0.4, 0.52)
        + box((-0.8, 0.2, 0.52), (0.8, 0.3, 1), MAIN),
    ],
    "flowers": [
        _round(TRIM, (0.35, 0), (0.45, 0.4)) + _round(MAIN, (0.45, 0.4), (0.6, 0.75), (0.05, 1.15)),
        _block(TRIM, 0.7, 0.7, 0, 0.4) + _round(MAIN, (0.3, 0.4), (0.55, 0.8), (0.05, 1.2)),
        _round(TRIM, (0.3, 0), (0.15, 0.2), (0.5, 0.6))
        + _round(MAIN, (0.5, 0.6), (0.62, 0.8), (0.05, 1.1)),
    ],
    "barrel": [
        _round(MAIN, (0.3, 0), (0.3, 0.5))
        + _round(TRIM, (0.3, 0.5), (0.3, 0.62))
        + _round(MAIN, (0.3, 0.62), (0.28, 0.9), (0.02, 0.92)),
        _round(MAIN, (0.25, 0), (0.32, 0.45), (0.25, 0.88))
        + _round(TRIM, (0.25, 0.88), (0.02, 0.9)),
        _round(MAIN, (0.24, 0), (0.3, 0.8)) + _round(TRIM, (0.32, 0.8), (0.3, 0.9), (0.02, 0.95)),
    ],
    "person": [
        _round(TRIM, (0.16, 0), (0.22, 0.75))
        + _round(MAIN, (0.27, 0.75), (0.29, 1.4), (0.08, 1.5))
        + _HEAD,
        _round(TRIM, (0.12, 0), (0.14, 0.4))
        + _round(MAIN, (0.3, 0.4), (0.22, 1.4), (0.08, 1.5))
        + _HEAD,
        [quad for y in (-0.12, 0.12) for quad in _round(TRIM, (0.08, 0), (0.11, 0.85), aside_m=y)]
        + _round(MAIN, (0.22, 0.85), (0.27, 1.4), (0.08, 1.5))
        + _HEAD,
    ],
}
MIDDLES_M = {
    "postbox": 0.8,
    "sign": 1.25,
    "bench": 0.55,
    "flowers": 0.7,
    "barrel": 0.3,  # an obstacle is touched near its foot, which shows how far off it is
    "person": 0.3,
}
VIVID = {
    "postbox": np.array([(0.80, 0.06, 0.09), DARK]),
    "sign": np.array([(0.07, 0.18, 0.85), PALE]),
    "bench": np.array([(0.92, 0.85, 0.08), DARK]),
    "flowers": np.array([(0.80, 0.12, 0.72), PALE]),
    "barrel": np.array([(0.96, 0.40, 0.05), PALE]),
    "person": np.array([(0.06, 0.70, 0.74), DARK]),
}
