"""What `lifelong` teaches: things, words and grounds, as the vectors of the raw presets' senses."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from .... import config
from ....dn_core import Area, Genome, Zone
from ....dn_core.genome import Vector
from ....sensors.encoders.cochlea import HairCells
from ....sensors.encoders.takes import takes
from ....sensors.files import clips
from ....sensors.files.folders import examples
from ....sensors.files.video import FRAME_SIDE, picture
from ....sensors.senses import Image, Sound, SourceError
from ....sim.campus.campus import GROUNDS
from ....sim.campus.figures import OBJECTS, SIDE, Figures
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.pursuit import LOOK_AHEAD_M, pursued
from ....sim.campus.robot import Pose, Robot
from ....sim.campus.world import World
from ....sim.tasks import voice
from ...agent.perception import Perception

NAME, STEERING = Zone(10), Zone(9, span=(-1, 1), tolerance=0.2)
TAUGHT, TESTED = 20, 15  # of each thing and word. A ground has ten times as many
THINGS = ("objects/*", "signs/limit30", "signs/roundabout")  # in the public data
OFF_LINE_M, ASKEW_RAD = 0.9, 0.45  # how far from the path's middle line a robot is put down

Example = tuple[dict[str, Vector], float]  # what is sensed, and the answer


class Stage(NamedTuple):
    taught: list[Example]
    tested: list[Example]


class Curriculum(NamedTuple):
    """Every stage is learned by the one area."""

    area: Area
    answer: Zone
    stages: list[Stage]

    def genome(self) -> Genome:
        sensed, _ = self.stages[0].taught[0]
        reads = {port: share for port, share in self.area.reads.items() if port in sensed}
        return Genome(
            {port: len(sensed[port]) for port in reads},
            {"answer": self.answer},
            {"life": replace(self.area, reads=reads, writes=("answer",))},
        )


def things(random: np.random.Generator, data: Path | None, shrink: int) -> Curriculum:
    skill, figures = config.load("things-raw").skills["things"], Figures(random)
    eyes, colours = Perception("things", skill, {}), random.uniform(40, 215, (OBJECTS, 3))

    def drawn(number: int) -> Image:
        scene = np.where(
            figures.masks[number][..., None], colours[number], random.uniform(40, 215, 3)
        )
        rgb = (scene + 30 * figures.picture(number).reshape(SIDE, SIDE, 1)).clip(0, 255)
        turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), random.uniform(-30, 30), 1)
        turned = cv2.warpAffine(rgb, turn, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
        return np.asarray(cv2.resize(turned, (4 * SIDE, 4 * SIDE)), np.uint8)

    def shown(number: int, part: str, count: int) -> Iterable[dict[str, Vector]]:
        pictures: Iterable[Image | None] = (drawn(number) for _ in range(count))
        if data:
            paths = _files(
                data, [f"things/{it.replace('/', f'/{part}/')}" for it in THINGS], number
            )
            pictures = (
                picture(it, FRAME_SIDE) for it in random.permutation(np.array(paths))[:count]
            )
        return (eyes.encode({"camera": it}) for it in pictures if it is not None)

    return Curriculum(skill.y["things"], NAME, _named(shown, random, shrink))


def words(random: np.random.Generator, data: Path | None, shrink: int) -> Curriculum:
    """Each clip's loudest take is one vector, so that the peers can be given the same."""
    skill = config.load("words-raw").skills["words"]

    def encoded(clip: Sound) -> dict[str, Vector]:
        assert skill.cochlea and skill.line
        sound = clips.between_pauses(clip)
        start, stop, _ = max(takes(sound), key=lambda it: it.peak_db)
        power = 10 ** (np.array([*HairCells(skill.cochlea).hear(sound)])[start:stop] / 10)
        taps = cv2.resize(power, (power.shape[1], skill.line.taps), interpolation=cv2.INTER_AREA)
        return {"words_sound": skill.line.pattern(np.asarray(taps, np.float32))}

    def said(number: int, part: str, count: int) -> Iterable[dict[str, Vector]]:
        if not data:
            return (encoded(voice.say(voice.WORDS[number], random)) for _ in range(count))
        paths = _files(data, [f"spoken-digits/{part}/*"], number)
        return (encoded(clips.read(it)) for it in random.permutation(np.array(paths))[:count])

    return Curriculum(skill.y["words"], NAME, _named(said, random, shrink))


def grounds(random: np.random.Generator, _data: Path | None, shrink: int) -> Curriculum:
    """Steering back to the middle of a path, taught on one campus and tested on another."""
    skill = config.load("campus").skills["campus"]
    assert skill.verges and skill.retina
    eyes = {"campus_verges": skill.verges, "campus_view": skill.retina}
    campuses = [generate(int(seed)) for seed in random.choice(10**6, 2, replace=False)]

    def shown(number: int, ground: str, count: int) -> Iterable[Example]:
        campus = replace(campuses[number], ground=GROUNDS[ground])
        with closing(World(campus, LIGHTS["noon"])) as world:
            robot = Robot(world)
            for node in random.choice(campus.ends, count):
                spot, along = campus.nearest_line(campus.paths.nodes[node]["position_m"])
                path_rad = math.atan2(*along[::-1]) + math.pi * random.integers(2)
                forward = np.array([math.cos(path_rad), math.sin(path_rad)])
                aside = random.uniform(-OFF_LINE_M, OFF_LINE_M) * forward[::-1] * (-1, 1)
                robot.place(
                    pose := Pose(spot + aside, path_rad + random.uniform(-1, 1) * ASKEW_RAD)
                )
                aim, _ = campus.nearest_line(spot + LOOK_AHEAD_M * forward)
                camera = robot.sense().camera
                assert camera is not None
                sensed = {port: eye.encode(camera) for port, eye in eyes.items()}  # type: ignore[attr-defined]
                yield sensed, pursued(pose, aim).steering

    counts = 10 * TAUGHT // shrink, 5 * TESTED // shrink
    stages = [
        Stage(*([*shown(number, str(ground), count)] for number, count in enumerate(counts)))
        for ground in random.permutation(list(GROUNDS))[: len(GROUNDS) if shrink == 1 else 2]
    ]
    return Curriculum(skill.y["campus"], STEERING, stages)


CURRICULA: Mapping[str, Callable[[np.random.Generator, Path | None, int], Curriculum]] = {
    "ten things": things,
    "ten words": words,
    "four grounds": grounds,
}


def _named(
    sensed: Callable[[int, str, int], Iterable[dict[str, Vector]]],
    random: np.random.Generator,
    shrink: int,
) -> list[Stage]:
    """A stage for each name, in a random order."""
    parts = ("teach", TAUGHT // shrink), ("test", TESTED // shrink)
    return [
        Stage(*([(x, number) for x in sensed(number, *part)] for part in parts))
        for number in random.permutation(NAME.size).tolist()
    ]


def _files(data: Path, patterns: list[str], number: int) -> list[Path]:
    """The files of one of the ten folders."""
    folders = [it for pattern in patterns for it in sorted(data.glob(pattern)) if it.is_dir()]
    if len(folders) != NAME.size:
        raise SourceError(
            f"{data}: it needs ten folders as {' and '.join(patterns)}. See docs/measurements.md"
        )
    folder = folders[number]
    return [it.path for it in examples(folder.parent) if it.name == folder.name]
