"""Does one lesson harm another, and is a forgotten one gone?"""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np

from ....effectors.actions import Value, Values
from ....effectors.drive import Drive
from ....effectors.guidance import NOTHING
from ....sensors.files.tub import Tub
from ....sensors.senses import Image
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.robot import Pose, Robot
from ....sim.campus.world import World
from ...api import OpenBrain
from ..experiments.findings import Estimate, Row
from .bench import Bench
from .things import shown

DRIVES = (Drive(-0.7, 0.7), Drive(0.0, 0.7), Drive(0.7, 0.7), Drive(0.0, 0.0))
HARM = 0.02

Lesson = Sequence[tuple[Image, Values]]


def run(bench: Bench) -> Iterator[Row]:
    trials = 2 if bench.quick else 100
    cases = {
        "a slip": _slips(bench, trials),
        "four scenes, standing": _scenes(bench, trials, 0.05),
        "four scenes, moving": _scenes(bench, trials, 1.0),
    }
    for title, falls in cases.items():
        harmed = sum(it > HARM for it in falls)
        yield Row(f"{title}: trials of {trials} in which a lesson fell", Estimate(harmed))
    yield from _forgetting(bench)


def _slips(bench: Bench, trials: int) -> Iterator[float]:
    """Three empty frames at the start or the end of a thing's lesson."""
    folder = bench.public("things") / "hands-wall"
    taught, others = shown(folder / "teach"), shown(folder / "test")
    empty = [it for it, name in taught if name == NOTHING]
    tests = [it for it, name in others if name == NOTHING][::4]
    with bench.newborn() as brain:
        _teach(brain, [(it, {"thing": NOTHING}) for it in empty])
        before = _answers(brain, tests, "thing").count(NOTHING)
        for seed in bench.progress("Slips", range(trials), trials):
            random = np.random.default_rng(seed)
            name = random.choice(sorted({name for _, name in taught} - {NOTHING}))
            held = [it for it, its in taught if its == name][random.integers(45) :][:30]
            slip = [empty[n] for n in random.integers(len(empty), size=3)]
            _teach(
                brain,
                [(it, {"thing": str(name)}) for it in (slip + held if seed % 2 else held + slip)],
            )
            yield (before - _answers(brain, tests, "thing").count(NOTHING)) / len(tests)
            brain.undo()
            brain.purge()


def _scenes(bench: Bench, trials: int, stretch_m: float) -> Iterator[float]:
    """Left, straight, right and stop, for two seconds each, at four places on a campus's paths."""
    with closing(World(campus := generate(3), LIGHTS["noon"])) as world:
        robot, route = Robot(world), next(campus.routes())

        def views(at_m: float, count: int) -> list[Image]:
            found = []
            for ahead_m in at_m + random.uniform(0, stretch_m, count):
                heading_rad = route.heading_rad(ahead_m, ahead_m + 1) + random.normal(0, 0.02)
                robot.place(Pose(route.point(ahead_m), heading_rad))
                found.append(robot.sense().camera)
            return [it for it in found if it is not None]

        def score(tests: list[Image], drive: Drive) -> float:
            said = zip(*(_answers(brain, tests, zone) for zone in Drive._fields), strict=True)
            nearest = [min(DRIVES, key=lambda d: math.dist(d, map(float, it))) for it in said]
            return nearest.count(drive) / len(tests)

        for seed in bench.progress("Scenes", range(trials), trials):
            random = np.random.default_rng(seed)
            places = random.permutation(np.arange(0, route.length_m - 3, 5))[: len(DRIVES)]
            with bench.newborn("campus") as brain:
                scores = []
                for at_m, drive in zip(places, DRIVES, strict=True):
                    _teach(brain, [(it, drive._asdict()) for it in views(at_m, 20)])
                    scores.append((tests := views(at_m, 3), drive, score(tests, drive)))
                yield max(before - score(tests, drive) for tests, drive, before in scores)


def _forgetting(bench: Bench) -> Iterator[Row]:
    """Ten lessons from the first 70% of the smallest tub, and its other frames as the test."""
    if not bench.tubs:
        return
    tub = min(map(Tub, bench.tubs), key=lambda it: len(it.records))
    frames = tub.usable()
    taught = [(rgb, {"steering": it.steering, "throttle": it.throttle}) for rgb, it in frames]
    size, tests = len(frames) * 7 // 100, [rgb for rgb, _ in frames[len(frames) * 7 // 10 :: 3]]
    lessons, gaps = [taught[n * size :][:size] for n in range(10)], []
    with bench.newborn() as brain:
        for lesson in lessons:
            _teach(brain, lesson)
        for gone in range(1 if bench.quick else len(lessons)):
            with bench.newborn() as never:
                for lesson in lessons[:gone] + lessons[gone + 1 :]:
                    _teach(never, lesson)
                brain.forget(gone + 1)
                one, other = (np.array(_answers(it, tests, "steering")) for it in (brain, never))
                gaps.append(float(np.sqrt(np.mean((one - other) ** 2))))
                brain.restore()
    yield Row(
        "one of ten forgotten: RMS steering from a brain that never had it", Estimate(max(gaps))
    )


def _teach(brain: OpenBrain, lesson: Lesson) -> None:
    brain.reset()
    brain.lesson("bench")
    for picture, values in lesson:
        brain.teach(values, camera=picture)


def _answers(brain: OpenBrain, pictures: Sequence[Image], zone: str) -> list[Value]:
    answers = []
    for picture in pictures:
        brain.reset()
        answers.append(brain.predict(camera=picture)[zone])
    return answers
