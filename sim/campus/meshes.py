"""Low-polygon shapes for the campus. PyBullet's own spheres cost far more to draw on a CPU."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...sensors.maps.route import Points
from .campus import Building, Tree
from .textures import TRUNK_RADIUS_M

BAY_M = 3.0  # a wall's texture repeats this often, along and up


class Quad(NamedTuple):
    corners: Points  # (4, 3), anticlockwise from outside
    uvs: Points  # (4, 2)


def ground(half_m: float, tiles: int = 8) -> list[Quad]:
    """One texture over all of the campus."""
    steps = np.linspace(0, 1, tiles + 1)
    patches = [_rectangle(*u, *v) for u in pairwise(steps) for v in pairwise(steps)]
    return [Quad(np.c_[(2 * uvs - 1) * half_m, np.zeros(4)], uvs) for uvs in patches]


def building(plan: Building) -> list[Quad]:
    """Its walls. The roof is out of a robot's sight."""
    top, quads = plan.height_m, []
    for a, b in pairwise([*plan.outline, plan.outline[0]]):
        bays = max(1, round(float(np.linalg.norm(b - a)) / BAY_M))
        corners = np.array([(*a, 0), (*b, 0), (*b, top), (*a, top)])
        quads.append(Quad(corners, _rectangle(0, bays, 0, top / BAY_M)))
    return quads


def tree(plan: Tree) -> list[Quad]:
    trunk = [(TRUNK_RADIUS_M, 0.0), (TRUNK_RADIUS_M, plan.height_m)]
    crown = [
        (plan.crown_m * np.cos(angle), plan.height_m + plan.crown_m * np.sin(angle))
        for angle in np.linspace(-1.5, 1.5, 5)
    ]
    bark, leaves = _rectangle(0, 0.9, 0.05, 0.45), _rectangle(0, 0.9, 0.55, 0.95)
    return lathe(plan.position_m, trunk, bark) + lathe(plan.position_m, crown, leaves)


def arrays(quads: list[Quad]) -> dict[str, list[object]]:
    """The keywords that PyBullet's `createVisualShape` takes for a mesh."""
    corners = np.array([quad.corners for quad in quads])
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return {
        "vertices": corners.reshape(-1, 3).tolist(),
        "normals": normals.repeat(4, axis=0).tolist(),
        "uvs": np.vstack([quad.uvs for quad in quads]).tolist(),
        "indices": (4 * np.arange(len(quads))[:, None] + [0, 1, 2, 0, 2, 3]).ravel().tolist(),
    }


def lathe(centre: Points, profile: list[tuple[float, float]], uvs: Points) -> list[Quad]:
    """Spin a profile of (radius, height) pairs, from the bottom up, into six sides."""
    spokes = [np.array([np.cos(angle), np.sin(angle)]) for angle in np.linspace(0, 2 * np.pi, 7)]
    quads = []
    for lower, upper in pairwise(profile):
        for a, b in pairwise(spokes):
            ring = (a, lower), (b, lower), (b, upper), (a, upper)
            quads.append(Quad(np.array([(*centre + r * spoke, z) for spoke, (r, z) in ring]), uvs))
    return quads


def box(low: tuple[float, ...], high: tuple[float, ...], uvs: Points) -> list[Quad]:
    """The top and the sides, between two opposite corners."""
    outline = _rectangle(low[0], high[0], low[1], high[1])
    sides = [
        np.array([(*a, low[2]), (*b, low[2]), (*b, high[2]), (*a, high[2])])
        for a, b in pairwise([*outline, outline[0]])
    ]
    return [Quad(corners, uvs) for corners in (np.c_[outline, np.full(4, high[2])], *sides)]


def _rectangle(left: float, right: float, bottom: float, top: float) -> Points:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
