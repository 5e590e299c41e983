"""`toddle teach`, `toddle test` and `toddle fetch`."""

from collections.abc import Iterable, Iterator
from itertools import starmap
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from .options import BrainPath, ConfigName, Json, Models, Plugin, Publish, Record

Sources = Annotated[
    list[Path],
    Argument(
        metavar="SOURCE...",
        help="Donkeycar tubs, recordings, a walk's video and its GPS track, or folders with a "
        "folder of pictures, videos or sounds for each name. Tubs and folders may be zipped.",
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
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a page that shows what went wrong.")
    ] = None,
    against: Annotated[
        Path | None, Option(metavar="BRAIN", help="Test this brain too, and put it alongside.")
    ] = None,
    plugin: Plugin = None,
    models: Models = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Predict without learning. The network is never shown the answers."""
    from contextlib import ExitStack

    from .session import Session, session

    with session(as_json, brain, record, publish) as run, ExitStack() as stack:
        review = None
        if report:
            from ..research.report.review import Review  # Matplotlib is slow to import

            review = Review(report, part, beside=[predictions, record])
        runs = [run, Session(as_json, against, None, None, run.signals)] if against else [run]
        brains = [stack.enter_context(it.open(None, plugin, readonly=True)) for it in runs]
        results, lines = [], []
        for opened, file in zip(brains, (predictions, None), strict=False):
            listener = review.listener(opened) if review else None
            with run.progress("Testing") as progress:
                scored = opened.test(
                    *sources, part=part, predictions=file, progress=progress, listener=listener
                )
            results.append(scored)
            lines += _headed(opened.path if against else None, _score_lines(scored))

        result = results[0] | ({"against": results[1]} if against else {})
        lines += result["notes"]
        if review:
            review.write(results)
            result["report"] = str(report)
            lines.append(f"The report is {report}.")
        run.report(result, *lines)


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
        yield from _headed(source if several else None, starmap(_score_line, scores.items()))
    if not result["scores"]:
        yield "The source holds no answers to score against."
    if result["untaught"]:
        yield f"It was never taught: {', '.join(result['untaught'])}."
    if result["strange"]:
        yield f"It stopped for a strange scene in {result['strange']:,} frames."


def _headed(heading: object, lines: Iterable[str]) -> list[str]:
    return [f"{heading}:", *(f"  {line}" for line in lines)] if heading else list(lines)


def _score_line(zone: str, score: dict[str, float]) -> str:
    from ..scoring import verdict

    if "accuracy" in score:
        return f"{zone}: {score['accuracy']:.1%} right, of {score['count']:,}"
    line = (
        "{zone}: RMSE {rmse:.3f} over {count:,} frames (the best constant gets {constant_rmse:.3f})"
    )
    return ". ".join(filter(None, [line.format(zone=zone, **score), verdict(zone, score)]))
