"""The campus robot: its motors, camera and GPS."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...effectors.drive import Drive
from ...sensors.maps.route import Points
from ...sensors.senses import Image, Senses
from .gps import Gps
from .world import Thing, World

TICK_S = 0.1
TOP_SPEED_M_S = 2.0  # at full throttle
TIGHTEST_TURN_M = 1.5  # the radius at full steering

DRAIN_S, CHARGE_S = 180.0, 30.0  # of the battery: at full throttle, and in the sun at rest

WHEELS = (0, 1)  # left and right, as in robot.urdf
WHEEL_RADIUS_M, TRACK_M, TORQUE_N_M = 0.15, 0.5, 5.0

CAMERA_SIZE = (96, 72)
CAMERA_FOV_DEG = 90.0  # top to bottom; 106° across
CAMERA_MOUNT_M = np.array([0.1, 0, 0.85])  # from the axle, so 1 m above the ground
CAMERA_AIM = np.array([1, 0, -math.tan(math.radians(22))])


class Pose(NamedTuple):
    position_m: Points
    heading_rad: float  # anticlockwise from east

    def relative(self, point_m: Points) -> tuple[float, float]:
        """How far ahead a point is, and how far to the left."""
        (east, north), cos, sin = (
            point_m - self.position_m,
            math.cos(self.heading_rad),
            math.sin(self.heading_rad),
        )
        return east * cos + north * sin, north * cos - east * sin


class Robot:
    """Moved only by its two wheels, unless it is picked up with `place`."""

    def __init__(self, world: World, *, blind: bool = False, tick_s: float = TICK_S) -> None:
        self.tick_s = tick_s
        self.world, self._bullet, self._blind = world, world.bullet, blind
        self._body = self._bullet.loadURDF(str(Path(__file__).with_name("robot.urdf")))
        self._random = np.random.default_rng([world.campus.seed, 3])
        self._gps = Gps(self._random, tick_s)
        self._fresh, self._bumped = True, False
        self.battery = 1.0  # only a signal: the motors run on when it is flat

    def sense(self) -> Senses:
        left, right = (state[1] for state in self._bullet.getJointStates(self._body, WHEELS))
        fresh, self._fresh = self._fresh, False
        return Senses(
            camera=self._look(),
            position_m=self._gps.fix(self.pose.position_m),
            speed_m_s=(left + right) / 2 * WHEEL_RADIUS_M,
            battery=self.battery,
            bump=self._bumped,
            fresh=fresh,
        )

    def act(self, drive: Drive) -> None:
        """Set the motors, and let one tick of physics pass."""
        steering, throttle = np.clip(drive, -1, 1)
        spin = throttle * TOP_SPEED_M_S / WHEEL_RADIUS_M
        lead = steering * TRACK_M / (2 * TIGHTEST_TURN_M)
        self._bullet.setJointMotorControlArray(
            self._body,
            WHEELS,
            self._bullet.VELOCITY_CONTROL,
            targetVelocities=[spin * (1 + lead), spin * (1 - lead)],
            forces=[TORQUE_N_M] * 2,
        )
        self.world.advance(self.tick_s)
        self._bumped = self.touching
        rate = -abs(float(throttle)) / DRAIN_S if throttle else 1 / CHARGE_S
        self.battery = min(max(self.battery + rate * self.tick_s, 0.0), 1.0)
        if self.world.gui:
            position, heading_rad = self.pose
            behind_deg = math.degrees(heading_rad) - 90
            self._bullet.resetDebugVisualizerCamera(5, behind_deg, -25, [*position, 0.5])

    def place(self, pose: Pose) -> None:
        """Put it down somewhere, at rest."""
        facing = self._bullet.getQuaternionFromEuler([0, 0, pose.heading_rad])
        spot = [*pose.position_m, WHEEL_RADIUS_M]
        self._bullet.resetBasePositionAndOrientation(self._body, spot, facing)
        for wheel in WHEELS:
            self._bullet.resetJointState(self._body, wheel, 0, 0)
        self._fresh = True

    @property
    def pose(self) -> Pose:
        """The truth, for teachers and scoring only."""
        position, facing = self._bullet.getBasePositionAndOrientation(self._body)
        return Pose(np.array(position[:2]), self._bullet.getEulerFromQuaternion(facing)[2])

    @property
    def touching(self) -> bool:
        """Whether it is against anything but the ground."""
        contacts = self._bullet.getContactPoints(self._body)
        return any(contact[2] != self.world.ground and contact[8] < 0.005 for contact in contacts)

    def truth(self) -> dict[str, float]:
        """What probes look for. The nearest obstacle is any thing that stands on the campus."""
        (east_m, north_m), heading_rad = pose = self.pose
        gaps_m = [math.dist(pose.position_m, thing.position_m) for thing in self.world.things]
        facts = {
            "x": east_m,
            "y": north_m,
            "heading": heading_rad,
            "obstacle": min(gaps_m, default=0),
        }
        return {name: round(float(value), 3) for name, value in facts.items()}

    def sights(self, thing: Thing) -> tuple[float, float] | None:
        """Where a thing's middle is in the picture, across and down, unless it is out of sight.

        This too is the truth, for teachers and scoring only.
        """
        eye, axes = self._camera()
        middle = np.append(thing.position_m, thing.middle_m)
        ahead, left, up = (middle - eye) @ axes
        depth, rise = (
            np.array([[1, CAMERA_AIM[2]], [-CAMERA_AIM[2], 1]])
            @ (ahead, up)
            / math.hypot(*CAMERA_AIM)
        )
        if depth <= 0:
            return None
        height = 2 * depth * math.tan(math.radians(CAMERA_FOV_DEG / 2))
        across, down = 0.5 - left / (height * CAMERA_SIZE[0] / CAMERA_SIZE[1]), 0.5 - rise / height
        if (
            0 < across < 1
            and 0 < down < 1
            and self._bullet.rayTest(eye, middle)[0][0] in (thing.body, -1)
        ):
            return float(across), float(down)
        return None

    def _camera(self) -> tuple[Points, Points]:
        """Where it is, and the robot's axes as columns."""
        position, facing = self._bullet.getBasePositionAndOrientation(self._body)
        axes = np.reshape(self._bullet.getMatrixFromQuaternion(facing), (3, 3))
        return position + axes @ CAMERA_MOUNT_M, axes

    def _look(self) -> Image:
        shape = (*CAMERA_SIZE[::-1], 3)
        if self._blind:
            return np.zeros(shape, np.uint8)
        eye, axes = self._camera()
        rgb = self.world.photograph(
            eye, eye + axes @ CAMERA_AIM, axes[:, 2], CAMERA_SIZE, CAMERA_FOV_DEG
        )
        noise = self.world.light.noise * self._random.standard_normal(shape, np.float32)
        return np.asarray(np.clip(rgb + noise, 0, 255), np.uint8)
