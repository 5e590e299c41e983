"""A robot of your own in one file: a lidar, two wheels and a gripper, in PyBullet.

Its task is to find the can, drive up to it and grip it.

    python examples/gripper/cart.py cart.brain               a script teaches it, and it is tested
    toddle live cart.brain --rig examples/gripper/rig.toml   or you teach it from the console
"""

import sys

import numpy as np
import pybullet
from pybullet_utils.bullet_client import BulletClient

import toddle

RAYS, RANGE_M = 72, 1.6
TRACK_M, SPEED_M_S = 0.2, 0.8  # between the wheels, and a wheel's top speed
CAN_M, REACH_M = 0.08, 0.2  # its radius, and how far ahead the fingers close


class Cart:
    # These declarations are all that Toddle knows of it.
    skill = "cart"
    simulated = True

    def __init__(self, seed=0):
        self.channels = {"lidar": RAYS}
        self.actions = {"left": (-1, 1), "right": (-1, 1), "grip": ["open", "closed"]}
        self.world, self.random = BulletClient(pybullet.DIRECT), np.random.default_rng(seed)
        self.successes = []  # for each layout so far
        self.lay_out()

    def lay_out(self):
        """A new layout, with the can somewhere round the robot."""
        world, bearing = self.world, self.random.uniform(-np.pi, np.pi)
        world.resetSimulation()
        world.setTimeStep(1 / 120)
        shape = world.createCollisionShape(pybullet.GEOM_CYLINDER, radius=CAN_M, height=0.2)
        place = self.random.uniform(0.6, 1.3) * np.array([np.cos(bearing), np.sin(bearing), 0])
        self.can = world.createMultiBody(0.1, shape, basePosition=place)
        self.base = world.createMultiBody(2, world.createCollisionShape(pybullet.GEOM_SPHERE, 0.08))
        self.fingers = [self.finger(side) for side in (1, -1)]
        self.wanted, self.ticks, self.held = None, 0, 0

    def finger(self, side):
        box = self.world.createCollisionShape(pybullet.GEOM_BOX, halfExtents=(0.05, 0.01, 0.02))
        finger = self.world.createMultiBody(0.05, box, basePosition=(REACH_M, 0.16 * side, -0.05))
        return finger, self.world.createConstraint(
            self.base, -1, finger, -1, pybullet.JOINT_FIXED, (0, 0, 0), (0, 0, 0), (0, 0, 0)
        )

    def sense(self):
        if self.wanted:
            self.move(**self.wanted)
        if fresh := self.held >= 15 or self.ticks >= 600:
            self.successes.append(self.held >= 15)
            self.lay_out()
        place, heading = self.pose()
        angles = heading + np.linspace(-np.pi, np.pi, RAYS, endpoint=False)
        ways = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        eye = np.append(place, 0.085)  # just above the robot's own body
        hits = self.world.rayTestBatch([eye] * RAYS, eye + RANGE_M * ways)
        return {"lidar": [RANGE_M * hit[2] for hit in hits], "fresh": fresh}

    def act(self, actions):
        self.wanted = actions

    def move(self, left, right, grip):
        world, heading = self.world, self.pose()[1]
        ahead = SPEED_M_S * (left + right) / 2 * np.array([np.cos(heading), np.sin(heading), 0])
        for side, (_, joint) in zip((1, -1), self.fingers, strict=True):
            apart = 0.16 if grip == "open" else CAN_M
            world.changeConstraint(joint, (-REACH_M, -apart * side, 0.05), maxForce=2)
        for _ in range(4):
            world.resetBaseVelocity(self.base, ahead, (0, 0, SPEED_M_S * (right - left) / TRACK_M))
            world.resetBaseVelocity(self.can, (0, 0, 0), (0, 0, 0))  # the floor's friction
            world.stepSimulation()
        touching = all(world.getClosestPoints(it, self.can, 0.005) for it, _ in self.fingers)
        self.held = self.held + 1 if touching and grip == "closed" else 0
        self.ticks += 1

    def pose(self):
        place, turn = self.world.getBasePositionAndOrientation(self.base)
        return np.array(place[:2]), self.world.getEulerFromQuaternion(turn)[2]


def expert(cart):
    """A scripted teacher. It knows where the can is, which the brain never does."""
    place, heading = cart.pose()
    east, north = cart.world.getBasePositionAndOrientation(cart.can)[0][:2] - place
    bearing = (np.arctan2(north, east) - heading + np.pi) % (2 * np.pi) - np.pi
    gap = np.hypot(east, north) - REACH_M
    turn = np.clip(0.8 * bearing, -0.4, 0.4)
    ahead = np.clip(4 * gap, -0.2, 0.6) * max(0, 1 - 2 * abs(bearing))
    grip = "closed" if gap < 0.03 and abs(bearing) < 0.2 else "open"
    return {"left": ahead - turn, "right": ahead + turn, "grip": grip}


def teach_and_test(brain, seed=0):
    """Returns how many of ten new layouts it managed alone."""
    cart = Cart(seed)
    brain.add_skill(cart.skill, senses=cart.channels, actions=cart.actions)
    while len(cart.successes) < 40:
        lidar, action = cart.sense()["lidar"], expert(cart)
        brain.teach(action, lidar=lidar)
        cart.act(action)
    cart = Cart(1_000 + seed)
    while len(cart.successes) < 10:
        cart.act(brain.predict(lidar=cart.sense()["lidar"]))
    return sum(cart.successes)


if __name__ == "__main__":
    with toddle.open(sys.argv[1]) as brain:
        print(f"It gripped the can in {teach_and_test(brain)} of 10 new layouts.")
