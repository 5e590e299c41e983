"""A campus standing in PyBullet: solid, lit and ready to be photographed."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike

from ...sensors.maps.route import Points
from ...sensors.senses import Image
from ..bullet import Bullet
from . import meshes, props, textures
from .campus import Campus
from .light import Light

PHYSICS_HZ = 120


@dataclass(eq=False)
class Thing:
    kind: str
    body: int
    position_m: Points
    middle_m: float  # the height that a teacher points at


class World:
    """Owns one PyBullet client, so close it."""

    def __init__(self, campus: Campus, light: Light, *, gui: bool = False) -> None:
        self.campus, self.light, self.gui = campus, light, gui
        self.bullet = Bullet(gui=gui)
        bullet = self.bullet
        bullet.configureDebugVisualizer(bullet.COV_ENABLE_RENDERING, False)
        bullet.setGravity(0, 0, -9.81)
        bullet.setTimeStep(1 / PHYSICS_HZ)

        lawn = self._texture(textures.ground(campus, light))
        self.ground = self._place(
            meshes.ground(campus.half_m), lawn, bullet.createCollisionShape(bullet.GEOM_PLANE)
        )
        walls = [self._texture(textures.wall(style)) for style in range(len(textures.WALLS))]
        for number, building in enumerate(campus.buildings):
            mesh = meshes.arrays(quads := meshes.building(building))
            hull = bullet.createCollisionShape(
                bullet.GEOM_MESH, vertices=mesh["vertices"], indices=mesh["indices"]
            )
            self._place(quads, walls[number % len(walls)], hull)
        foliage = self._texture(textures.tree())
        for tree in campus.trees:
            trunk = bullet.createCollisionShape(
                bullet.GEOM_CYLINDER,
                radius=textures.TRUNK_RADIUS_M,
                height=tree.height_m,
                collisionFramePosition=[*tree.position_m, tree.height_m / 2],
            )
            self._place(meshes.tree(tree), foliage, trunk)
        self._random = np.random.default_rng([campus.seed, 7])
        self.things: list[Thing] = []
        for landmark in campus.landmarks:
            self.add(*landmark)

        # The window would add a second set of shadows, from a sun of its own.
        bullet.configureDebugVisualizer(bullet.COV_ENABLE_SHADOWS, False)
        bullet.configureDebugVisualizer(bullet.COV_ENABLE_RENDERING, True)

    def add(self, kind: str, position_m: Points, heading_rad: float) -> Thing:
        """Stand a new landmark or obstacle somewhere."""
        prop = (props.vivid if self.campus.vivid else props.ordinary)(kind, self._random)
        hull = self.bullet.createCollisionShape(
            self.bullet.GEOM_MESH, vertices=meshes.arrays(prop.quads)["vertices"]
        )
        body = self._place(prop.quads, self._texture(textures.paint(prop.colours)), hull)
        thing = Thing(kind, body, position_m, prop.middle_m)
        self.move(thing, position_m, heading_rad)
        self.things.append(thing)
        return thing

    def remove(self, thing: Thing) -> None:
        self.things.remove(thing)
        self.bullet.removeBody(thing.body)

    def move(self, thing: Thing, position_m: Points, heading_rad: float = 0.0) -> None:
        thing.position_m, facing = (
            position_m,
            self.bullet.getQuaternionFromEuler([0, 0, heading_rad]),
        )
        self.bullet.resetBasePositionAndOrientation(thing.body, [*position_m, 0], facing)

    def advance(self, seconds: float) -> None:
        for _ in range(round(seconds * PHYSICS_HZ)):
            self.bullet.stepSimulation()

    def photograph(
        self,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike,
        size: tuple[int, int],
        fov_deg: float,
    ) -> Image:
        """A picture of (width, height), `fov_deg` from top to bottom. Always drawn on the CPU."""
        bullet, light, (width, height) = self.bullet, self.light, size
        *_, rgba, depth, _ = bullet.getCameraImage(
            width,
            height,
            bullet.computeViewMatrix(eye, target, up),
            bullet.computeProjectionMatrixFOV(fov_deg, width / height, 0.1, 90),
            lightDirection=light.toward_sun.tolist(),
            # PyBullet's ambient light is white, so every shape is tinted with ours instead.
            lightColor=np.divide(light.sun, light.ambient).tolist(),
            lightAmbientCoeff=1,
            lightDiffuseCoeff=1,
            lightSpecularCoeff=0,
            flags=bullet.ER_NO_SEGMENTATION_MASK,
            renderer=bullet.ER_TINY_RENDERER,
        )
        rgb = np.asarray(rgba, np.uint8).reshape(height, width, 4)[..., :3].copy()
        rgb[np.reshape(depth, (height, width)) > 0.99999] = np.multiply(light.sky, 255)
        return rgb

    def close(self) -> None:
        if self.bullet.isConnected():
            self.bullet.disconnect()

    def _texture(self, image: Image) -> int:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "texture.bmp")
            PIL.Image.fromarray(image).save(path)
            return int(self.bullet.loadTexture(str(path)))

    def _place(self, quads: list[meshes.Quad], texture: int, solid: int) -> int:
        bullet = self.bullet
        look = bullet.createVisualShape(bullet.GEOM_MESH, **meshes.arrays(quads))
        body = bullet.createMultiBody(0, solid, look, useMaximalCoordinates=True)
        bullet.changeVisualShape(
            body, -1, textureUniqueId=texture, rgbaColor=[*self.light.ambient, 1]
        )
        return int(body)
