"""A spoken name sends the campus robot to a landmark of that kind."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from ....effectors.drive import STOP, Drive
from ....sensors.senses import SOUND_HZ, Sound
from ....sim.campus.campus import LANDMARKS
from ....sim.campus.errands import Errand
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.pointer import idle_touch, sightings
from ....sim.campus.robot import Robot
from ....sim.campus.world import World
from ...api import OpenBrain
from .lab import Result
from .pairing import cut, hush, newborn, takes, teach_words
from .strip import Strip

TICK_S = 0.2
MOST_TICKS, AT_REST_TICKS = 50, 4
SWERVE = 0.25  # the share of a lesson's ticks in which the robot is let stray, untaught


def by_name(folder: Path | None, seed: int, lessons: int, trials: int, film: Path) -> Result:
    """It is taught on one campus at noon, and tried on four others, each in a light of its own."""
    random = np.random.default_rng([seed, 13])
    taught, others = (takes(folder, part, random) for part in ("teach", "test"))
    words = dict(zip(LANDMARKS, random.permutation(list(taught)).tolist(), strict=False))
    places = [(401 + 5 * seed + n, light) for n, light in enumerate(LIGHTS)]

    def said(spoken: list[Sound]) -> Sound:
        pause = hush(SOUND_HZ // 2, random)
        return np.concatenate([pause, spoken[random.integers(len(spoken))], pause])

    def tried(strip: Strip) -> list[bool]:
        outcomes = []
        for robot, errand, goal in _errands(places, trials, np.random.default_rng([seed, 14])):
            strip.begin(f"It hears its word for: {goal}")
            outcomes.append(_try(brain, robot, errand, said([*others[words[goal]]]), random, strip))
        return outcomes

    with newborn("campus-eye") if folder else newborn(words="words-raw") as brain:
        teach_words(brain, taught, random)
        for robot, errand, goal in _errands([(400 + 5 * seed, "noon")], lessons, random):
            _teach(brain, robot, errand, said([*taught[words[goal]]]), random)
        whole = tried(strip := Strip())
        strip.save(film)
        cut(brain, "word")
        return {"whole": whole, "cut": tried(Strip())}


def _errands(
    places: list[tuple[int, str]], count: int, random: np.random.Generator
) -> Iterator[tuple[Robot, Errand, str]]:
    for number, (campus, light) in enumerate(places[:count]):
        with closing(World(generate(campus), LIGHTS[light])) as world:
            robot = Robot(world, tick_s=TICK_S)
            for turn in range(number, count, len(places)):
                goal = LANDMARKS[(turn // len(places) + number) % len(LANDMARKS)]
                rest = random.permutation([it for it in LANDMARKS if it != goal]).tolist()
                yield robot, Errand(robot, [goal, *rest[:2]], goal, random), goal


def _teach(
    brain: OpenBrain, robot: Robot, errand: Errand, name: Sound, random: np.random.Generator
) -> None:
    """Touch each thing and a few empty places. Say the name while pointing. Then drive there."""
    brain.reset()
    view, seen = robot.sense().camera, sightings(robot)
    empty = [idle_touch(seen, int(place), random) for place in random.integers(8, 32, 4)]
    for touch in filter(None, [*empty, *(it.touch for it in seen)]):
        brain.teach(touch, camera=view)
    brain.teach(errand.touch, camera=view, sound=name)
    resting = 0
    while resting < AT_REST_TICKS and (touch := errand.touch) and not robot.touching:
        drive = errand.drive
        brain.teach({**touch, **drive._asdict()}, camera=robot.sense().camera, sound=_pause(random))
        resting += not drive.throttle
        if drive.throttle and random.random() < SWERVE:
            drive = drive._replace(steering=random.uniform(-1, 1))
        robot.act(drive if drive.throttle or resting > 2 else drive._replace(throttle=0.4))


def _try(
    brain: OpenBrain,
    robot: Robot,
    errand: Errand,
    name: Sound,
    random: np.random.Generator,
    strip: Strip,
) -> bool:
    brain.reset()
    resting = 0
    for tick in range(MOST_TICKS):
        view = robot.sense().camera
        answers = brain.predict(camera=view, sound=_pause(random) if tick else name)
        strip.add(view, answers)
        robot.act(drive := Drive.of(answers))
        resting = resting + 1 if abs(drive.throttle) < 0.05 else 0
        if robot.touching or resting == AT_REST_TICKS:
            break
    robot.act(STOP)
    return resting == AT_REST_TICKS and errand.there


def _pause(random: np.random.Generator) -> Sound:
    return hush(round(TICK_S * SOUND_HZ), random)
