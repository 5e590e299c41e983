"""`toddle teach`, `toddle test` and `toddle fetch`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from .options import BrainPath, ConfigName, Json, Models, Plugin, Publish, Record

Sources = Annotated[
    list[Path],
    Argument(
        metavar="SOURCE...",
        help="Donkeycar tubs, recordings, or folders with a folder of pictures, videos or sounds "
        "for each name. They may be zipped.",
    ),
]
Stretch = Annotated[
    str, Option(metavar="FROM:TO%", help="A stretch of each source, such as 0:70%.")
]


def teach(
    brain: BrainPath,
    sources: Sources,
    part: Stretch = "0:100%",
    config: ConfigName = None,
    plugin: Plugin = None,
    models: Models = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Learn in one pass, as one lesson. It creates the brain, or goes on from what it holds."""
    from .session import session

    with session(as_json, brain, record, publish) as run:
        with run.open(config, plugin) as opened, run.progress("Teaching") as progress:
            result = opened.teach_from(*sources, part=part, progress=progress)
        counts = "{steps:,} steps, and has {neurons:,} neurons ({new_neurons:,} new)".format_map(
            result
        )
        run.report(result, f"{brain} learned from {counts}.", *result["notes"])


def examine(
    brain: BrainPath,
    sources: Sources,
    part: Stretch = "0:100%",
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Write each one to a CSV file.")
    ] = None,
    plugin: Plugin = None,
    models: Models = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Predict without learning. The network is never shown the answers."""
    from .session import session

    with session(as_json, brain, record, publish) as run:
        with run.open(None, plugin, readonly=True) as opened, run.progress("Testing") as progress:
            result = opened.test(*sources, part=part, predictions=predictions, progress=progress)
        run.report(result, *_score_lines(result), *result["notes"])


def fetch(
    to: Annotated[
        Path | None,
        Option(metavar="DIR", help="Copy them here too, for a machine that is offline."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Download the pretrained eye and ear now, about 250 MB, and not when they are first needed."""
    import shutil

    from ...sensors.pretrained import models
    from .session import session

    with session(as_json, interruptible=True) as run:
        paths = {name: models.download(name) for name in models.MODELS}
        for name, path in paths.items():
            models.check(path, name, models.MODELS[name].sha256)
            if to:
                (copy := models.place_in(to, name)).parent.mkdir(parents=True, exist_ok=True)
                paths[name] = shutil.copyfile(path, copy)
        files = {name: str(path) for name, path in paths.items()}
        run.report({"models": files}, *(f"{name} is at {path}" for name, path in files.items()))


def _score_lines(result: dict[str, Any]) -> Iterator[str]:
    """Each source by itself, since pooling two can beat a constant that wins on both."""
    several = len(result["by_source"]) > 1
    for source, scores in result["by_source"].items():
        yield from [f"{source}:"] if several else []
        yield from (("  " if several else "") + _score_line(*it) for it in scores.items())
    if not result["scores"]:
        yield "The source holds no answers to score against."
    if result["untaught"]:
        yield f"It was never taught: {', '.join(result['untaught'])}."
    if result["strange"]:
        yield f"It stopped for a strange scene in {result['strange']:,} frames."


def _score_line(zone: str, score: dict[str, float]) -> str:
    if "accuracy" in score:
        return f"{zone}: {score['accuracy']:.1%} right, of {score['count']:,}"
    ours, constant = round(score["rmse"], 3), round(score["constant_rmse"], 3)
    verdict = ". It is no better than that constant" if ours >= constant else ""
    return (
        f"{zone}: RMSE {ours:.3f} over {score['count']:,} frames "
        f"(the best constant gets {constant:.3f}){verdict}"
    )
