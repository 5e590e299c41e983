"""One brain learns five things in turn, and is tested on all so far after each."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from .... import config as configs
from ....config import Config
from ....effectors.guidance import Guidance
from ....sensors.files import clips
from ....sensors.senses import Senses
from ....sim.campus.campus import GROUNDS, Campus
from ....sim.campus.layout import generate
from ....sim.tasks import voice
from ...agent import Agent
from ...brain import Brain
from ...scenario import Scenario
from . import language
from .findings import Estimate, Findings, Row, mean, panels
from .lab import Lab, Result

TAKES_FILE = True
STAGES = ("driving", "five words", "language", "another look", "five more words")
WORDS = {"five words": voice.WORDS[:5], "five more words": voice.WORDS[5:]}
ROUTES, TAUGHT_TAKES, TESTED_TAKES = 10, 10, 20
ROOM = (3.0, 2.0, 1.5, 1.0, 0.5)  # capacities, as multiples of what the first five words take


def learn(
    before: Path | None,
    after: Path,
    stage: str,
    seed: int,
    routes: int,
    file: Path | None,
    config: str | None,
) -> Result:
    brain, chosen = (
        Brain.load(before) if before else Brain(),
        configs.load(config) if config else Config(),
    )
    if stage == "language":
        brain.network.extend(language.GENOME)
        language.Tutor(file, seed).teach(brain.network)
    else:
        kind = "words" if stage in WORDS else "campus"
        brain.equip([kind], chosen if kind in chosen.skills else None)
        if stage in WORDS:
            _hear(brain, stage, seed, teaching=True)
        else:
            with Scenario(_campus(stage, 4 * seed + 1), routes).lesson(brain) as trip:
                trip.run()
    brain.save(after)
    return {"neurons": sum(brain.network.neurons.values())}


def test(path: Path, stage: str, seed: int, routes: int, file: Path | None) -> Result:
    """Routes finished unaided on an unseen campus, words named, or states right at α = 0.6."""
    brain = Brain.load(path)
    if stage == "language":
        return {"score": language.Tutor(file, seed).test(brain.network, 0.6, free=False)}
    if stage in WORDS:
        return {"score": _hear(brain, stage, seed, teaching=False)}
    with Scenario(_campus(stage, 4 * seed + 2), routes).drive(brain) as trip:
        return {"score": float(np.mean([attempt.clean for attempt in trip.run().attempts]))}


def crowded(seed: int, room: float) -> Result:
    """Both sets of words, in an area with less and less room."""
    (roomy := Brain()).equip(["words"])
    _hear(roomy, "five words", seed, teaching=True)
    skill, capacity = roomy.config.skills["words"], round(room * roomy.network.neurons["words"])
    tight = replace(skill, y={"words": replace(skill.y["words"], capacity=capacity)})
    (brain := Brain()).equip(["words"], Config().with_skill("words", tight))
    for stage in WORDS:
        _hear(brain, stage, seed, teaching=True)
    return {stage: _hear(brain, stage, seed, teaching=False) for stage in WORDS}


def _campus(stage: str, seed: int) -> Campus:
    return (
        generate(seed)
        if stage == "driving"
        else replace(generate(seed + 2), ground=GROUNDS["drought"])
    )


def _hear(brain: Brain, stage: str, seed: int, *, teaching: bool) -> float:
    agent, right = Agent(brain, ["words"], stage), []
    random = np.random.default_rng([seed, teaching, STAGES.index(stage)])
    for word in WORDS[stage] * (TAUGHT_TAKES if teaching else TESTED_TAKES):
        sound, guidance = (
            clips.between_pauses(voice.say(word, random)),
            Guidance(teach={"word": word} if teaching else {}),
        )
        right.append(
            agent.tick(Senses(sound=sound, fresh=True), guidance).predicted.get("word") == word
        )
    return float(np.mean(right))


def run(lab: Lab) -> Findings:
    seeds, routes = lab.seed_range(1), 1 if lab.quick else ROUTES
    brains = {
        (n, seed): lab.path("life.brain", n, seed, routes, lab.file, lab.config)
        for n in range(len(STAGES))
        for seed in seeds
    }
    for n, stage in enumerate(STAGES):
        cases = [
            (brains.get((n - 1, it)), brains[n, it], stage, it, routes, lab.file, lab.config)
            for it in seeds
        ]
        grown = lab.live(learn, cases)
    exams = [(n, stage) for n in range(len(STAGES)) for stage in STAGES[: n + 1]] + [
        (2, "another look")
    ]
    marks = lab.live(
        test, [(brains[n, it], stage, it, routes, lab.file) for n, stage in exams for it in seeds]
    )
    scores = dict(
        zip(exams, np.reshape([it["score"] for it in marks], (len(exams), -1)), strict=True)
    )

    rows = [Row("neurons at the end", mean([it["neurons"] for it in grown]))]
    figure, (course, room) = panels(2)
    falls = []
    for first, stage in enumerate(STAGES):
        since = np.array([scores[n, stage] for n in range(first, len(STAGES))])
        falls.append(float((np.maximum.accumulate(since) - since).max()))
        rows.append(
            Row(
                f"{stage}: at the end",
                mean(since[-1]),
                None,
                mean(since[0]),
                "just after its lesson",
            )
        )
        course.plot(
            range(first, len(STAGES)),
            since.mean(axis=1),
            "o-",
            label=stage,
            markersize=12 - 2 * first,
        )
    rows.append(Row("another look: before its lesson", mean(scores[2, "another look"].tolist())))
    rows.append(Row("the worst fall of any score, in points", Estimate(100 * max(falls))))
    tight = [lab.live(crowded, [(seed, it) for seed in seeds]) for it in ROOM]
    for stage in WORDS:
        its = [mean([life[stage] for life in lives]) for lives in tight]
        rows += [
            Row(f"at {size:g}× the room for five words: {stage}", it)
            for size, it in zip(ROOM, its, strict=True)
        ]
        room.plot(ROOM, [it.value for it in its], "o-", label=stage)
    course.set_xticks(range(len(STAGES)), STAGES, rotation=20)
    course.set(title="After each lesson", ylabel="score", ylim=(0, 1.05))
    room.set(
        title="At capacity", xlabel="capacity ÷ the neurons of the first five words", ylim=(0, 1.05)
    )
    for axes in (course, room):
        axes.legend(frameon=False, loc="lower right")
    return Findings(rows, figure)
