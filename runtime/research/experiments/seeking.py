"""A spoken name sends the campus robot to a landmark of that kind."""

from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

import numpy as np

from ....config.meaning import HELD_S
from ....effectors.drive import STOP, Drive
from ....effectors.guidance import NOTHING
from ....sensors.senses import SOUND_HZ, Image, Sound
from ....sim.campus.campus import LANDMARKS
from ....sim.campus.errands import Errand
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.pointer import Sighting, is_empty, sightings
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
    """It is taught on one campus in four lights, and tried on four others, each in one light."""
    random = np.random.default_rng([seed, 13])
    taught, others = (takes(folder, part, random) for part in ("teach", "test"))
    words = dict(zip(LANDMARKS, random.permutation(list(taught)).tolist(), strict=False))
    places = [(401 + 5 * seed + n, light) for n, light in enumerate(LIGHTS)]

    def said(spoken: list[Sound]) -> Sound:
        pause = hush(SOUND_HZ // 2, random)
        return np.concatenate([pause, spoken[random.integers(len(spoken))], pause])

    def tried(strip: Strip, named: list[bool]) -> list[bool]:
        outcomes = []
        for robot, errand, goal in _errands(places, trials, np.random.default_rng([seed, 14])):
            view = robot.sense().camera
            for it in sightings(robot):
                answers = brain.predict(camera=view, impose={"place": it.place})
                named.append(answers.get("type") == it.kind)
            strip.begin(f"It hears its word for: {goal}")
            outcomes.append(_try(brain, robot, errand, said([*others[words[goal]]]), random, strip))
        return outcomes

    with newborn("campus-eye") if folder else newborn(words="words-raw") as brain:
        teach_words(brain, taught, random)
        for robot, errand, goal in _errands(
            [(400 + 5 * seed, it) for it in LIGHTS], lessons, random
        ):
            _teach(brain, robot, errand, said([*taught[words[goal]]]), random)
        whole = tried(strip := Strip(), named := list[bool]())
        strip.save(film)
        cut(brain, "word")
        return {"whole": whole, "cut": tried(Strip(), []), "named": named}


def _errands(
    places: list[tuple[int, str]], total: int, random: np.random.Generator
) -> Iterator[tuple[Robot, Errand, str]]:
    for number, (campus, light) in enumerate(places[:total]):
        with closing(World(generate(campus), LIGHTS[light])) as world:
            robot = Robot(world, tick_s=TICK_S)
            for turn in range(number, total, len(places)):
                goal = LANDMARKS[(turn // len(places) + number) % len(LANDMARKS)]
                rest = random.permutation([it for it in LANDMARKS if it != goal]).tolist()
                yield robot, Errand(robot, [goal, *rest[:2]], goal, random), goal


def _teach(
    brain: OpenBrain, robot: Robot, errand: Errand, name: Sound, random: np.random.Generator
) -> None:
    """Name the things in view. Say the goal's word while pointing at it. Drive there, and stop.

    The teacher pauses now and then to name things again, and at the end lets it creep on.
    """
    brain.reset()
    _name_things(brain, view := robot.sense().camera, sightings(robot))
    brain.teach(errand.touch, camera=view, sound=name)
    resting = 0
    for tick in count(1):
        if resting > AT_REST_TICKS or robot.touching or not (touch := errand.touch):
            break
        drive, view = errand.drive, robot.sense().camera
        brain.teach({**touch, **drive._asdict()}, camera=view, sound=_pause(random))
        if tick * TICK_S > HELD_S["word"] and not tick % 3:
            _name_things(brain, view, sightings(robot))
        resting += not drive.throttle
        slip = random.uniform(-1, 1) if random.random() < SWERVE else drive.steering
        robot.act(Drive(slip, drive.throttle or 0.5))


def _name_things(brain: OpenBrain, view: Image | None, seen: list[Sighting]) -> None:
    """Touch each. Then touch as "nothing" any empty place that it boxes, asked or unasked."""
    for thing in seen:
        brain.teach(thing.touch, camera=view)
    for asked in 2 * [{}, *({"type": kind} for kind in LANDMARKS)]:
        place = brain.predict(camera=view, impose=asked).get("place")
        if place is not None and is_empty(int(place), seen):
            brain.teach({"place": place, "type": NOTHING}, camera=view)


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
