"""`toddle teach` and `toddle test`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import BrainPath, ConfigName, Json, Publish, Record

Sources = Annotated[
    list[Path],
    Argument(metavar="SOURCE...", help="Donkeycar tubs, folders of words, or recordings."),
]
Stretch = Annotated[
    str, Option(metavar="FROM:TO%", help="A stretch of each source, such as 0:70%.")
]


def teach(
    brain: BrainPath,
    sources: Sources,
    part: Stretch = "0:100%",
    config: ConfigName = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Learn in one pass, as one lesson. It creates the brain, or goes on from what it holds."""
    from ... import config as configs
    from ...sensors.senses import SourceError
    from ..agent import Agent
    from ..brain import KeptBrain
    from ..sources import Library, Part
    from .session import session

    with session(as_json, brain, record, publish) as run:
        chosen = configs.load(config) if config else None
        with KeptBrain.open(brain) as pupil:
            library = Library(sources, Part.parse(part))
            pupil.equip(library.kinds, chosen)
            before, age = sum(pupil.network.neurons.values()), pupil.network.age
            agent = Agent(pupil, library.kinds, str(library))
            library.check_names(agent)
            playback = library.play(teaching=True)
            run.run(
                "Teaching",
                agent,
                playback,
                playback,
                library.period_s,
                lambda: playback.moment.done,
            )
        if not (steps := pupil.network.age - age):
            raise SourceError(
                f"{library}: nothing in it is taught or spoken, so there is nothing to learn"
            )
        neurons = sum(pupil.network.neurons.values())
        run.report(
            {"neurons": neurons, "steps": steps, "digest": pupil.digest(), **library.losses()},
            f"{brain} learned from {steps:,} steps, "
            f"and has {neurons:,} neurons ({neurons - before:,} new).",
            *library.loss_lines(),
        )


def examine(
    brain: BrainPath,
    sources: Sources,
    part: Stretch = "0:100%",
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Write each one to a CSV file.")
    ] = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Predict without learning. The network is never shown the answers."""
    from ...dn_core import BrainError
    from ..agent import Agent
    from ..brain import Brain
    from ..scoring import Scorer, open_predictions
    from ..sources import Library, Part
    from .session import session

    with session(as_json, brain, record, publish) as run:
        stretch, pupil = Part.parse(part), Brain.load(brain)
        library = Library(sources, stretch)
        for source in library.sources:
            if not any(map(pupil.knows, source.kinds)):
                raise BrainError(
                    f"{brain} has never learned from a source like {source.path}. Teach it first"
                )
        agent = Agent(pupil, list(filter(pupil.knows, library.kinds)), str(library))
        playback = library.play(teaching=False)
        with open_predictions(predictions) if predictions else nullcontext() as file:
            scorer = Scorer(playback, file)
            run.run(
                "Testing",
                agent,
                playback,
                playback,
                library.period_s,
                lambda: playback.moment.done,
                [scorer],
            )
            scores = scorer.finish()
        untaught = sorted(
            name
            for source in library.sources
            for zone, names in source.names.items()
            for name in names - {*pupil.names.get(zone, ())}
        )
        run.report(
            {"scores": scores, "strange": scorer.strange, "untaught": untaught, **library.losses()},
            *(_score_line(zone, score) for zone, score in scores.items()),
            *[f"It was never taught: {', '.join(untaught)}."] * bool(untaught),
            *["The source holds no answers to score against."] * (not scores),
            *[f"It stopped for a strange scene in {scorer.strange:,} frames."]
            * bool(scorer.strange),
            *library.loss_lines(),
        )


def _score_line(zone: str, score: dict[str, float]) -> str:
    if "accuracy" in score:
        return f"{zone}: {score['accuracy']:.1%} right, of {score['count']:,}"
    return (
        f"{zone}: RMSE {score['rmse']:.3f} over {score['count']:,} frames "
        f"(the best constant gets {score['constant_rmse']:.3f})"
    )
