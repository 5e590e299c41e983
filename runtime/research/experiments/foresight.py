"""Y predicts X: given a view and a steering, what will it see half a second later?"""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

import numpy as np

from ....dn_core import Area, Genome, Network, Zone
from ....dn_core.genome import Vector
from ....effectors.drive import STOP, Drive
from ....sensors.encoders.retina import Retina
from ....sensors.senses import Image
from ....sim.campus.course import Course
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.pursuit import CORNERING
from ....sim.campus.robot import TICK_S, Pose, Robot
from ....sim.campus.teachers import Instructor
from ....sim.campus.world import World
from .findings import CONTROL, OURS, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

RETINA = Retina(12, 9, crop_top=0.33, dark=8, luminance=0.15, surround=2, saturation=1)
STEERING, TURNS = Zone(5, span=(-1, 1)), (-0.6, 0.6)
TICKS = 5  # for which each steering is held
TAUGHT_ROUTES, TESTED_ROUTES, FORKS = 14, 2, 40
SWERVES = 0.4  # the share of a lesson's steerings that are random, while it is near its line
AHEAD = (1, 2, 4)  # steps
STILL, UNTOLD = "nothing changes", "not told the steering"


class Stint(NamedTuple):
    view: Vector
    steering: float  # from now until the next
    fresh: bool  # it has just been put down

    def mirrored(self) -> "Stint":
        cells = self.view.reshape(RETINA.height, RETINA.width, -1)
        return Stint(cells[:, ::-1].ravel(), -self.steering, self.fresh)


def genome(*, told: bool) -> Genome:
    """Many winners that inhibit each other blend their memories to fit a view that none has."""
    reads = {"view": 1.0, "steering": 1.0} if told else {"view": 1.0}
    area = Area(reads, ("view", "change"), winners=256, inhibition=0.03, recruit_below=0.995)
    ports = {"view": RETINA.size, "change": RETINA.size}
    return Genome(ports, {"steering": STEERING}, {"foresight": area})


def teach(network: Network, stints: list[Stint]) -> None:
    before = stints[0].view
    for view, steering, fresh in (*stints, *map(Stint.mirrored, stints)):
        if fresh:
            network.reset()
        network.impose({"steering": STEERING.encode(steering)})
        network.step({"view": view, "change": view - before}, learn=True)
        before = view


def imagined(network: Network, view: Vector, steering: float) -> Vector:
    """The mean of its two guesses: the next view, and this one with the change that it expects."""
    network.reset()
    network.impose({"steering": STEERING.encode(steering)})
    expected = network.step({"view": view}).x
    return np.asarray((expected["view"] + view + expected["change"]) / 2, np.float32)


def life(seed: int, routes: int, forks: int, config: str | None) -> Result:
    """It is taught on one campus, and tested on another."""
    school, unseen = 2 * seed + 1, 2 * seed + 2
    lesson, tested = [*_drive(school, routes, SWERVES)], min(routes, TESTED_ROUTES)
    networks = {"ours": newborn(genome(told=True), config), UNTOLD: Network(genome(told=False))}
    for network in networks.values():
        teach(network, lesson)
    plain, swerving = ([*_drive(unseen, tested, it)] for it in (0, SWERVES))
    errors = {
        "plain": _errors(networks, plain, AHEAD),
        "swerving": _errors(networks, swerving, AHEAD[:1]),
    }

    matched, sheet = [], []
    for view, outcomes in islice(_forks(unseen), forks):
        dreams = [imagined(networks["ours"], view, it) for it in TURNS]
        distances = np.linalg.norm(np.array(dreams)[:, None] - outcomes, axis=2)
        matched += [*(distances.argmin(axis=1) == range(len(TURNS)))]
        sheet = [[left, view, right] for left, right in (outcomes, dreams)]
    return {
        "errors": errors,
        "matched": float(np.mean(matched)),
        "minutes": len(lesson) * TICKS * TICK_S / 60,
        "sheet": np.vstack([np.hstack([*map(_framed, row)]) for row in sheet]).tolist(),
    }


def _errors(
    networks: dict[str, Network], stints: list[Stint], ahead: tuple[int, ...]
) -> dict[str, list[float]]:
    """The RMS error, that many steps on. Past the first, it is shown only what it imagined."""
    squares: dict[str, list[Vector]] = {who: [] for who in (*networks, STILL)}
    for start in range(0, len(stints) - max(ahead), max(ahead)):
        run = stints[start : start + max(ahead) + 1]
        if any(it.fresh for it in run[1:]):
            continue
        came = np.array([it.view for it in run])
        for who, its in squares.items():
            views = [run[0].view]
            for _, steering, _ in run[:-1]:
                still = who == STILL
                views.append(views[0] if still else imagined(networks[who], views[-1], steering))
            its.append(np.square(views - came)[list(ahead)].mean(axis=1))
    return {who: np.sqrt(np.mean(its, axis=0)).tolist() for who, its in squares.items()}


def _drive(seed: int, routes: int, swerves: float) -> Iterator[Stint]:
    campus, random = generate(seed), np.random.default_rng(seed)
    with closing(World(campus, LIGHTS["noon"])) as world:
        course = Course(campus, Robot(world), [*islice(campus.routes(), routes)])
        instructor = Instructor(course, seed, newborn=True)
        while (senses := course.sense()) is not None:
            attempt, drive = course.attempt, instructor.drive()
            if random.random() < swerves and attempt.offset_m < 0.5:
                drive = drive._replace(steering=random.uniform(-1, 1))
            if attempt.route.length_m - attempt.progress_m < 3:
                drive = STOP
            yield Stint(_seen(senses.camera), drive.steering, senses.fresh)
            for _ in range(TICKS):
                course.act(drive)


def _forks(seed: int) -> Iterator[tuple[Vector, list[Vector]]]:
    """A view from a path, and the views that each of the `TURNS` really leads to from there."""
    campus, random = generate(seed), np.random.default_rng(seed)
    with closing(World(campus, LIGHTS["noon"])) as world:
        robot = Robot(world)
        for start, end in random.permutation(campus.segments):
            pose, outcomes = Pose(start, math.atan2(*(end - start)[::-1])), []
            for steering in TURNS:
                robot.place(pose)
                view = _seen(robot.sense().camera)
                for _ in range(TICKS):
                    robot.act(Drive(steering, CORNERING))
                outcomes.append(_seen(robot.sense().camera))
            yield view, outcomes


def _seen(camera: Image | None) -> Vector:
    assert camera is not None
    return RETINA.encode(camera)


def _framed(view: Vector) -> Image:
    return np.pad(RETINA.picture(view), ((1, 0), (1, 0), (0, 0)), constant_values=255)


def run(lab: Lab) -> Findings:
    sizes = (1, 8) if lab.quick else (TAUGHT_ROUTES, FORKS)
    lives = lab.live(life, [(seed, *sizes, lab.config) for seed in lab.fresh_seeds(3)])
    rows = [Row("minutes of teaching", mean([it["minutes"] for it in lives]))]
    figure, (curve, pictures) = panels(2)
    for way, title in (("plain", "along the route"), ("swerving", "swerving")):
        errors = {
            who: np.array([it["errors"][way][who] for it in lives])
            for who in ("ours", UNTOLD, STILL)
        }
        ratios = {who: errors[who] / errors[STILL] for who in ("ours", UNTOLD)}
        for steps, ours, untold in zip(AHEAD, ratios["ours"].T, ratios[UNTOLD].T, strict=False):
            measure = f'{title}: error {steps * TICKS * TICK_S:g} s ahead ÷ that of "{STILL}"'
            rows.append(Row(measure, mean(ours), None, mean(untold), UNTOLD))
        if way == "plain":
            for (who, its), colour, line in zip(
                errors.items(), (OURS, CONTROL, CONTROL), ("o-", "o-", "o--"), strict=True
            ):
                seconds = np.multiply(AHEAD, TICKS * TICK_S)
                curve.plot(seconds, its.mean(axis=0), line, color=colour, label=who)
    matched = mean([it["matched"] for it in lives])
    rows.append(
        Row(
            "an imagined turn is nearer the real one that way", matched, None, mean([0.5]), "chance"
        )
    )
    curve.set(xlabel="seconds ahead, on an unseen campus", ylabel="RMS error", ylim=(0, None))
    curve.legend(frameon=False)
    pictures.imshow(lives[0]["sheet"], extent=(-0.5, 2.5, 1.5, -0.5))
    pictures.set_xticks(range(3), ["after steering left", "now", "after steering right"])
    pictures.set_yticks((0, 1), ["seen", "imagined"])
    return Findings(rows, figure)
