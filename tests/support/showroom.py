"""Rendered objects, held before a camera against made-up rooms."""

import cv2
import numpy as np
import pybullet_data

from toddle.effectors.guidance import Guidance
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain
from toddle.sensors.senses import Senses
from toddle.sim.bullet import Bullet

WIDTH, HEIGHT = 160, 120
OBJECTS = {
    "duck": "duck_vhacd.urdf",
    "teddy": "teddy_vhacd.urdf",
    "mug": "objects/mug.urdf",
    "ball": "soccerball.urdf",
    "robot": "r2d2.urdf",
}


def room(seed):
    """A wall with a floor, clutter and uneven light."""
    random = np.random.default_rng(seed)

    def paint():
        return (random.uniform(50, 210) + random.uniform(-45, 45, 3)).tolist()

    picture = np.full((HEIGHT, WIDTH, 3), paint(), np.float32)
    picture[random.integers(60, 100) :] = paint()
    for _ in range(10):
        corner = random.integers(-10, (WIDTH, HEIGHT))
        cv2.rectangle(
            picture, corner.tolist(), (corner + random.integers(8, 55, 2)).tolist(), paint(), -1
        )
    light = cv2.resize(
        random.normal(1, 0.1, (3, 4)), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC
    )
    return cv2.GaussianBlur(picture, (0, 0), 1) * light[..., None]


def show(model, rooms, seed):
    """One frame for each room given, while a hand moves the model and turns it round once.

    With no model, the frames are of the rooms alone.
    """
    random = np.random.default_rng(seed)
    bullet = Bullet()
    if model:
        body = bullet.loadURDF(f"{pybullet_data.getDataPath()}/{model}")
        boxes = np.array(
            [bullet.getAABB(body, link) for link in range(-1, bullet.getNumJoints(body))]
        )
        low, high = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)
    phases, rates = random.uniform(0, 7, 6), random.uniform(0.7, 2.0, 6)
    for t, background in zip(np.linspace(0, 2 * np.pi, len(rooms)), rooms, strict=True):
        frame = background.copy()
        if model:
            across, up, near, pitch, roll, _ = np.sin(rates * t + phases)
            distance = (high - low).max() * (2.6 + 0.35 * near)
            yaw = np.degrees(t + phases[5])
            view = bullet.computeViewMatrixFromYawPitchRoll(
                (low + high) / 2, distance, yaw, 25 * pitch - 10, 0, 2
            )
            lens = bullet.computeProjectionMatrixFOV(45, WIDTH / HEIGHT, distance / 9, distance * 9)
            *_, rgba, _, mask = bullet.getCameraImage(WIDTH, HEIGHT, view, lens)
            held = np.reshape(rgba, (HEIGHT, WIDTH, 4)).astype(np.float32)
            held[..., 3] = np.reshape(mask, (HEIGHT, WIDTH)) >= 0
            move = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 35 * roll, 1)
            move[:, 2] += 11 * across, 11 * up
            held = cv2.warpAffine(held, move, (WIDTH, HEIGHT))
            frame += held[..., 3:] * (held[..., :3] - frame)
        yield np.clip(frame + random.normal(0, 3, frame.shape), 0, 255).astype(np.uint8)
    bullet.disconnect()


def accuracy(seed):
    """Each object is shown for five seconds in one room, then tried in eight others."""
    brain = Brain()
    brain.equip(["things"])
    agent, right = Agent(brain, ["things"]), []
    for number, (name, model) in enumerate(OBJECTS.items()):
        for frame in show(model, [room([seed, 0])] * 150, [seed, number, 0]):
            agent.tick(Senses(frame), Guidance(teach={"thing": name}))
    for number, (name, model) in enumerate(OBJECTS.items()):
        for frame in show(model, [room([seed, 1 + n // 5]) for n in range(40)], [seed, number, 1]):
            right.append(
                agent.tick(Senses(frame, fresh=True), Guidance()).predicted["thing"] == name
            )
    return np.mean(right)
