"""`toddle probe`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Json


def probe(
    source: Annotated[
        str, Argument(metavar="FILE", help="A recording, an .npz, or a run's tcp:// address.")
    ],
    target: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="position, heading, obstacle, offset, speed, pain, battery, a zone, or an array.",
        ),
    ] = None,
    ahead: Annotated[
        int, Option(metavar="TICKS", min=0, max=10**6, help="Probe for the target's later value.")
    ] = 0,
    area: Annotated[str | None, Option(metavar="NAME", help="One Y area, and not all.")] = None,
    stretch: Annotated[
        int | None,
        Option(metavar="TICKS", min=100, max=10**9, help="Cut one long run into episodes."),
    ] = None,
    brain: Annotated[
        Path | None,
        Option(metavar="FILE", help="Test whether the recording's brain uses what is found."),
    ] = None,
    ticks: Annotated[
        int, Option(metavar="N", min=1, max=10**6, help="How many to take from a stream.")
    ] = 10_000,
    out: Annotated[Path, Option(metavar="DIR", help="Where the report goes.")] = Path("out"),
    as_json: Json = False,
) -> None:
    """Train probes on a network's activity, and score them beside their controls."""
    from dataclasses import replace

    import numpy as np

    from ...sensors.senses import SourceError
    from ..recording import Recording
    from ..recording.reader import is_recording
    from ..research.probing import arrays, replayed, report, runs, samples, summary
    from ..research.probing.study import study
    from .session import session

    with session(as_json, interruptible=True) as run:
        live, starts = "://" in source, dict[str, int]()
        recording = Recording(Path(source)) if not live and is_recording(Path(source)) else None
        if brain and not recording:
            raise SourceError("--brain needs a recording, to show to it again. Give one")
        if live or recording:
            target = target or "position"
            glimpses = (
                runs.recorded(recording)
                if recording
                else run.track("Listening", runs.streamed(source, ticks), ticks)
            )
            data, starts = runs.gather(glimpses, source, target, area)
        else:
            data = arrays.read(Path(source), target := target or "target")
        patient = replayed.frozen_brain(recording, brain) if recording and brain else None
        if stretch:
            data = replace(data, episode=np.arange(len(data.episode)) // stretch)
        data.check(source)
        if ahead:
            later, known = samples.ahead(data, ahead)
            (data := replace(data, target=later, scored=known)).check(
                f"{source}, with --ahead {ahead}"
            )

        found, outcome = study(data, progress=run.track), None
        if recording and patient:
            for its in run.track("Intervening", [patient], 1):
                outcome = replayed.steering_change(its, recording, starts, data, found.reliance)
        when = f", {ahead} ticks ahead," if ahead else ""
        title = f"{target}{when} in {source if live else Path(source).name}"
        report.write(page := out / "probe.html", title, data, found, starts, outcome)
        run.report(
            summary.as_json(found, outcome) | {"target": target, "report": str(page)},
            *summary.lines(found, outcome),
            f"The report is {page}.",
        )
