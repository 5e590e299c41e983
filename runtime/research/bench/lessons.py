"""Does one lesson harm another, and is a forgotten one gone?"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from ....effectors.actions import Value, Values
from ....effectors.drive import Drive
from ....effectors.guidance import NOTHING
from ....sensors.files.tub import Tub
from ....sensors.files.video import FRAME_SIDE, picture
from ....sensors.senses import Image
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.robot import Pose, Robot
from ....sim.campus.world import World
from ...api import OpenBrain
from ..experiments.findings import Estimate, Row
from .bench import Bench, shaken
from .things import shown

DRIVES = (Drive(-0.7, 0.7), Drive(0.0, 0.7), Drive(0.7, 0.7), Drive(0.0, 0.0))
HARM, STEERS_RIGHT = 0.02, 0.2
CAMPUS = 60

Lesson = Sequence[tuple[Image, Values]]
Scene = Callable[[np.random.Generator], Image]  # each call gives another view of it


def run(bench: Bench) -> Iterator[Row]:
    trials = 2 if bench.quick else 100
    with closing(World(generate(CAMPUS), LIGHTS["noon"])) as world:
        cases = {
            "a slip": _slips(bench, trials),
            "four scenes, standing": _four_scenes(bench, trials, _places(world, 0.05)),
            "four scenes, moving": _four_scenes(bench, trials, _places(world, 1.0)),
            "four scenes of real streets": _four_scenes(bench, trials, _streets(bench)),
        }
        for title, falls in cases.items():
            harmed = sum(it > HARM for it in falls)
            yield Row(f"{title}: trials of {trials} in which a lesson fell", Estimate(harmed))
    yield from _things(bench)
    yield from _tubs(bench)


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


def _places(world: World, stretch_m: float) -> list[Scene]:
    """Every 5 m along one route. Each is seen from anywhere on a stretch of it."""
    robot, route = Robot(world), next(world.campus.routes())

    def view(at_m: float, random: np.random.Generator) -> Image:
        at_m += random.uniform(0, stretch_m)
        heading_rad = route.heading_rad(at_m, at_m + 1) + random.normal(0, 0.02)
        robot.place(Pose(route.point(at_m), heading_rad))
        return np.asarray(robot.sense().camera)

    return [partial(view, at_m) for at_m in np.arange(0, route.length_m - 3, 5)]


def _streets(bench: Bench) -> list[Scene]:
    """Every tenth frame of the drives, each through a camera that shakes."""
    paths = sorted(bench.public("streets").glob("teach-*/images/*"))[::10]
    frames = (picture(it, FRAME_SIDE) for it in paths)
    return [partial(shaken, it) for it in frames if it is not None]


def _four_scenes(bench: Bench, trials: int, scenes: Sequence[Scene]) -> Iterator[float]:
    """Left, straight, right and stop, for two seconds each. Each lesson begins as a takeover."""

    def score(tests: list[Image], drive: Drive) -> float:
        said = zip(*(_answers(brain, tests, zone) for zone in Drive._fields), strict=True)
        nearest = [min(DRIVES, key=lambda d: math.dist(d, map(float, it))) for it in said]
        return nearest.count(drive) / len(tests)

    for seed in bench.progress("Scenes", range(trials), trials):
        random, scores = np.random.default_rng(seed), list[tuple[list[Image], Drive, float]]()
        with bench.newborn("campus") as brain:
            for number, drive in zip(random.permutation(len(scenes)), DRIVES, strict=False):
                views = [scenes[number](random) for _ in range(25)]
                if scores:
                    brain.predict(camera=views[0])
                brain.lesson("bench")
                for view in views[:20]:
                    brain.teach(drive._asdict(), camera=view)
                scores.append((views[20:], drive, score(views[20:], drive)))
            yield max(before - score(tests, drive) for tests, drive, before in scores)


def _things(bench: Bench) -> Iterator[Row]:
    def frames(*folders: Path) -> Lesson:
        found = [it for folder in folders for it in shown(folder)][:: 20 if bench.quick else 1]
        return [(rgb, {"thing": name}) for rgb, name in found]

    folder = bench.public("things")
    first, objects = folder / "hands-wall", folder / "objects"
    others = sorted({*folder.glob("*/teach")} - {first / "teach"})
    yield _outlasting(bench, frames(first / "teach"), frames(*others), frames(first / "test"))
    pairs = _forgetting(bench, frames(objects / "teach"), frames(objects / "test")[::4], "thing")
    agreeing = min(float(np.mean(one == other)) for one, other in pairs)
    yield Row("one of ten forgotten: names as in a brain that never had it", Estimate(agreeing))


def _tubs(bench: Bench) -> Iterator[Row]:
    """The smallest tub's first 70% is taught, and the rest tests."""
    if not bench.tubs:
        return
    first, *others = (
        [(rgb, {"steering": it.steering, "throttle": it.throttle}) for rgb, it in tub.usable()]
        for tub in sorted(map(Tub, bench.tubs), key=lambda it: len(it.records))
    )
    taught, tests = first[: (cut := len(first) * 7 // 10)], first[cut:]
    if others:
        yield _outlasting(bench, taught, [it for tub in others for it in tub], tests)
    pairs = _forgetting(bench, taught, tests[::3], "steering")
    rms = max(float(np.sqrt(np.mean((one - other) ** 2))) for one, other in pairs)
    yield Row("one of ten forgotten: RMS steering from a brain that never had it", Estimate(rms))


def _outlasting(bench: Bench, first: Lesson, later: Lesson, tests: Lesson) -> Row:
    """The first lesson's score, after the `later` frames have been taught as nineteen more."""
    zone, scores = next(iter(first[0][1])), []
    with bench.newborn() as brain:
        for lessons in ([first], _cut(later, 19)):
            for lesson in lessons:
                _teach(brain, lesson)
            said = np.array(_answers(brain, [rgb for rgb, _ in tests], zone))
            truth = np.array([values[zone] for _, values in tests])
            right = said == truth if zone == "thing" else abs(said - truth) < STEERS_RIGHT
            scores.append(Estimate(float(right.mean())))
    return Row(f"the first of twenty lessons: {zone} right", scores[1], None, scores[0], "alone")


def _forgetting(
    bench: Bench, taught: Lesson, tests: Lesson, zone: str
) -> Iterator[tuple[np.ndarray, ...]]:
    """For each of ten lessons, the answers once it is forgotten, and if it had never been."""
    lessons, pictures = _cut(taught, 10), [rgb for rgb, _ in tests]
    with bench.newborn() as brain:
        for lesson in lessons:
            _teach(brain, lesson)
        for gone in range(1 if bench.quick else len(lessons)):
            with bench.newborn() as never:
                for lesson in lessons[:gone] + lessons[gone + 1 :]:
                    _teach(never, lesson)
                brain.forget(gone + 1)
                yield tuple(np.array(_answers(it, pictures, zone)) for it in (brain, never))
                brain.restore()


def _cut(frames: Lesson, count: int) -> list[Lesson]:
    edges = np.linspace(0, len(frames), count + 1).astype(int)
    return [frames[start:stop] for start, stop in pairwise(edges)]


def _teach(brain: OpenBrain, lesson: Lesson) -> None:
    brain.reset()
    brain.lesson("bench")
    for rgb, values in lesson:
        brain.teach(values, camera=rgb)


def _answers(brain: OpenBrain, pictures: Sequence[Image], zone: str) -> list[Value]:
    answers = []
    for rgb in pictures:
        brain.reset()
        answers.append(brain.predict(camera=rgb)[zone])
    return answers
