"""A world that we did not build: Gymnasium's CarRacing-v3, with `add_skill`'s defaults."""

import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ....effectors.actions import Values
from ....sensors.senses import Image
from ....sim.tasks.racing import ACTIONS, Race
from ...api import OpenBrain
from .findings import CONTROL, OURS, PAPER, Findings, Row, mean, panels
from .lab import Lab, Result

TICKS, TRACKS = (750, 1_500, 3_000, 6_000), 100
CURVE_TRACKS = 10  # for all but the longest lesson
FIRST_TEST_TRACK = 100_000
SWERVE_EVERY, SWERVE_TICKS, SWERVE = 30, 5, 0.3

Driver = Callable[[Race], Values]


def lesson(seed: int) -> Iterator[tuple[Image, dict[str, float], bool]]:
    """Each picture, with what the teacher would do, and whether a lap begins there.

    Its hands swerve now and then, and its lesson does not, which shows how to recover.
    """
    random = np.random.default_rng(seed)
    for track in count(100 * seed):
        race, swerve = Race(track), 0.0
        while not race.over:
            yield race.camera, (taught := race.teacher()), not race.ticks
            if not race.ticks % SWERVE_EVERY:
                swerve = random.uniform(-SWERVE, SWERVE)
            slip = swerve if race.ticks % SWERVE_EVERY < SWERVE_TICKS else 0
            race.drive(taught | {"steering": float(np.clip(taught["steering"] + slip, -1, 1))})


def scores(driver: Driver, tracks: int, first: int = FIRST_TEST_TRACK) -> list[float]:
    found = []
    for race in map(Race, range(first, first + tracks)):
        while not race.over:
            race.drive(driver(race))
        found.append(race.score)
    return found


def network(seed: int, ticks: int, tracks: int, first: int = FIRST_TEST_TRACK) -> Result:
    frames = list(islice(lesson(seed), ticks))
    with TemporaryDirectory() as folder, OpenBrain(Path(folder, "racing.brain")) as brain:
        brain.add_skill("racing", senses={"camera": "picture"}, actions=ACTIONS)
        start = time.process_time()
        for camera, taught, _ in frames:
            brain.teach(taught, camera=camera)
        cpu_s = time.process_time() - start

        def drive(race: Race) -> Values:
            if not race.ticks:
                brain.reset()
            return brain.predict(camera=race.camera)

        return {"scores": scores(drive, tracks, first), "cpu_s": cpu_s}


def convolutional(seed: int, ticks: int, tracks: int, epochs: int) -> Result:
    from ..bench import convnet

    cameras, taught, _ = zip(*islice(lesson(seed), ticks), strict=True)
    actions = np.array([[it[name] for name in ACTIONS] for it in taught], np.float32)
    no_cues, start = np.zeros((ticks, 0), np.float32), time.process_time()
    # Scaled to a spread of 1, since its early stop would otherwise ignore such small steering.
    centre, spread = actions.mean(axis=0), actions.std(axis=0)
    net = convnet.trained(np.array(cameras), no_cues, (actions - centre) / spread, epochs, seed)
    cpu_s = time.process_time() - start

    def drive(race: Race) -> Values:
        values = centre + spread * net.predict(race.camera[None].copy(), no_cues[:1])[0]
        return dict(zip(ACTIONS, np.clip(values, -1, 1).tolist(), strict=True))

    return {"scores": scores(drive, tracks), "cpu_s": cpu_s}


def teacher(tracks: int) -> Result:
    return {"scores": scores(Race.teacher, tracks)}


def run(lab: Lab) -> Findings:
    seeds, lengths, tracks = (
        lab.seed_range(3),
        (200,) if lab.quick else TICKS,
        1 if lab.quick else TRACKS,
    )
    cases = [
        (seed, n, tracks if n == lengths[-1] else CURVE_TRACKS) for n in lengths for seed in seeds
    ]
    lives = {
        "Toddle": lab.live(network, cases),
        "convolutional": lab.live(convolutional, [(*it, 1 if lab.quick else 50) for it in cases]),
    }
    ours, peer = (
        np.reshape([np.mean(it["scores"]) for it in its], (len(lengths), -1))
        for its in lives.values()
    )
    scripted = lab.live(teacher, [(tracks,)])[0]["scores"]
    rows = [
        Row(
            f"score after {ticks:,} ticks",
            mean(a.tolist()),
            None,
            mean(b.tolist()),
            "convolutional",
        )
        for ticks, a, b in zip(lengths, ours, peer, strict=True)
    ]
    last = [its[-len(seeds) :] for its in lives.values()]
    rows += [
        Row(
            f"seed {seed}, over {tracks} tracks",
            mean(a["scores"]),
            None,
            mean(b["scores"]),
            "convolutional",
        )
        for seed, a, b in zip(seeds, *last, strict=True)
    ]
    ours_s, peer_s = (mean([it["cpu_s"] for it in its]) for its in last)
    rows += [
        Row("CPU seconds to learn", ours_s, None, peer_s, "convolutional"),
        Row("the teacher's score", mean(scripted)),
    ]

    figure, (axes,) = panels(1)
    for name, values, colour in (("Toddle", ours, OURS), ("convolutional", peer, CONTROL)):
        axes.plot(lengths, values.mean(axis=1), "o-", color=colour, label=name)
        axes.plot(lengths, values, ".", color=colour)
    axes.axhline(np.mean(scripted), color=PAPER, linestyle="--", label="the teacher")
    axes.set(xlabel="ticks taught", ylabel="score on unseen tracks")
    axes.legend(frameon=False)
    notes = [
        "The teacher knows the track, and where the car is on it. The governor knows the car's "
        "speed. Both learners get only the top 84 rows of the picture."
    ]
    return Findings(rows, figure, notes)
