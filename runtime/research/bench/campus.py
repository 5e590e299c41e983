"""The network and the convolutional peer, taught by one lesson, drive the same unseen campus."""

from collections.abc import Iterator, Sequence
from copy import deepcopy

import numpy as np

from ....effectors.drive import STOP, Drive
from ....sensors.maps.route import Direction
from ....sensors.senses import Image
from ....sim.campus.course import Course
from ....sim.campus.layout import generate
from ....sim.campus.robot import TICK_S
from ...agent import Tick
from ...brain import Brain
from ...scenario import Scenario
from ..experiments.findings import CONTROL, OURS, Estimate, Row, panels, rate
from . import convnet
from .bench import Bench

AFTER_ROUTES, DRIVEN, SEEDS = (1, 4, 10), 6, 3
CUES = np.eye(len(Direction), dtype=np.float32)
STANDSTILL = 0.15  # a regression never gives a throttle of exactly 0, so less than this is a stop

Frame = tuple[Image, Direction, Drive]


def run(bench: Bench) -> Iterator[Row]:
    stages = list(_lesson(AFTER_ROUTES[: 1 if bench.quick else None]))
    scenario, scores = Scenario(generate(2), 1 if bench.quick else DRIVEN), []
    for minutes, brain, frames in bench.progress("Campus", stages, len(stages)):
        with scenario.drive(brain) as trip:
            ours = _per_km([trip.run()])
        seeds, epochs = (1, 1) if bench.quick else (SEEDS, convnet.EPOCHS)
        nets = (_trained(frames, epochs, seed) for seed in range(seeds))
        scores.append((ours, peer := _per_km([_driven(scenario, brain, net) for net in nets])))
        yield Row(
            f"interventions per km after {minutes:.1f} minutes", ours, None, peer, "convolutional"
        )

    figure, (axes,) = panels(1)
    for its, colour, name in zip(
        zip(*scores, strict=True), (OURS, CONTROL), ("Toddle", "convolutional"), strict=True
    ):
        taught = [minutes for minutes, _, _ in stages]
        axes.plot(taught, [it.value for it in its], "o-", color=colour, label=name)
        axes.fill_between(
            taught, *zip(*(it.interval for it in its), strict=True), color=colour, alpha=0.15
        )
    axes.set(
        xlabel="minutes of teaching", ylabel="interventions per km", xlim=(0, None), ylim=(0, None)
    )
    axes.legend(frameon=False)
    bench.folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(bench.folder / "bench-campus.png", dpi=110)


def _lesson(after_routes: Sequence[int]) -> Iterator[tuple[float, Brain, list[Frame]]]:
    """The demo's lesson: its minutes, the brain and the frames, after each count of routes."""
    (brain := Brain()).equip(["campus"])
    frames: list[Frame] = []
    stages: dict[int, tuple[float, Brain, list[Frame]]] = {}

    def keep(tick: Tick) -> None:
        told, done = tick.guidance, len(trip.course.attempts) - 1
        if done in after_routes and done not in stages:
            stages[done] = tick.number * TICK_S / 60, deepcopy(brain), frames.copy()
        if "steering" in told.teach and tick.senses.camera is not None:
            direction = Direction(int(told.impose["direction"]))
            frames.append((tick.senses.camera, direction, Drive.of(told.teach)))

    with Scenario(generate(1), after_routes[-1]).lesson(brain) as trip:
        trip.observers.append(keep)
        minutes = sum(attempt.seconds for attempt in trip.run().attempts) / 60
    yield from (*stages.values(), (minutes, brain, frames))


def _trained(frames: list[Frame], epochs: int, seed: int) -> convnet.ConvNet:
    """The network learns each frame's mirror image too, so the peer has every other one flipped."""
    flipped = [
        (it[:, ::-1], way.mirrored, Drive(-steering, throttle))
        for it, way, (steering, throttle) in frames[1::2]
    ]
    pictures, ways, drives = zip(*frames[::2], *flipped, strict=True)
    return convnet.trained(
        np.array(pictures), CUES[list(ways)], np.array(drives, np.float32), epochs, seed
    )


def _driven(scenario: Scenario, brain: Brain, net: convnet.ConvNet) -> Course:
    with scenario.drive(brain) as trip:
        while (senses := trip.course.sense()) is not None:
            direction = int(trip.teacher.guide(senses).impose["direction"])
            drive = Drive(*net.predict(np.array([senses.camera]), CUES[[direction]])[0])
            trip.course.act(drive if drive.throttle > STANDSTILL else STOP)
        return trip.course


def _per_km(courses: Sequence[Course]) -> Estimate:
    attempts = [attempt for course in courses for attempt in course.attempts]
    km = sum(attempt.metres for attempt in attempts) / 1_000
    return rate(sum(len(attempt.interventions) for attempt in attempts), max(km, 1e-3))
