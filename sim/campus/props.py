"""The shapes and colours of the landmarks and obstacles."""

from typing import NamedTuple

import numpy as np

from ...sensors.maps.route import Points
from .meshes import Quad, box, lathe


class Prop(NamedTuple):
    quads: list[Quad]
    colours: Points  # its main one, then its trim's
    middle_m: float  # the height that a teacher points at


MAIN, TRIM = np.full((4, 2), (0.5, 0.25)), np.full((4, 2), (0.5, 0.75))  # stripes of the texture
DARK, PALE = (0.16, 0.16, 0.18), (0.85, 0.85, 0.82)


def _round(profile: list[tuple[float, float]], uvs: Points) -> list[Quad]:
    return lathe(np.zeros(2), profile, uvs)


PROPS = {
    "postbox": Prop(
        _round([(0.3, 0), (0.3, 0.25)], TRIM)
        + _round([(0.36, 0.25), (0.36, 1.3), (0.02, 1.5)], MAIN),
        np.array([(0.80, 0.06, 0.09), DARK]),
        0.8,
    ),
    "sign": Prop(
        _round([(0.06, 0), (0.06, 0.8)], TRIM) + box((-0.2, -0.45, 0.8), (0.2, 0.45, 1.7), MAIN),
        np.array([(0.07, 0.18, 0.85), PALE]),
        1.25,
    ),
    "bench": Prop(
        box((-0.7, -0.2, 0), (0.7, 0.2, 0.3), TRIM)
        + box((-0.8, -0.35, 0.3), (0.8, 0.35, 0.5), MAIN)
        + box((-0.8, -0.08, 0.5), (0.8, 0.08, 1.0), MAIN),
        np.array([(0.92, 0.85, 0.08), DARK]),
        0.55,
    ),
    "flowers": Prop(
        _round([(0.35, 0), (0.45, 0.4)], TRIM)
        + _round([(0.45, 0.4), (0.6, 0.75), (0.05, 1.15)], MAIN),
        np.array([(0.80, 0.12, 0.72), PALE]),
        0.7,
    ),
    "barrel": Prop(
        _round([(0.3, 0), (0.3, 0.5)], MAIN)
        + _round([(0.3, 0.5), (0.3, 0.62)], TRIM)
        + _round([(0.3, 0.62), (0.28, 0.9), (0.02, 0.92)], MAIN),
        np.array([(0.96, 0.40, 0.05), PALE]),
        0.45,
    ),
    "person": Prop(
        _round([(0.16, 0), (0.22, 0.75)], TRIM)
        + _round([(0.27, 0.75), (0.29, 1.4), (0.08, 1.5)], MAIN)
        + _round([(0.08, 1.5), (0.13, 1.62), (0.03, 1.76)], TRIM),
        np.array([(0.06, 0.70, 0.74), DARK]),
        1.1,
    ),
}
