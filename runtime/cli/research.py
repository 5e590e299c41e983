"""`toddle experiment` and `toddle bench`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..research.bench import NEED_DATA, NEED_TUBS, PARTS
from ..research.experiments import NAMES
from .options import Json

Name = StrEnum("Name", NAMES)  # type: ignore[misc]
Part = StrEnum("Part", PARTS)  # type: ignore[misc]
Quick = Annotated[bool, Option("--quick", help="A tiny version, to see that it works.")]
Out = Annotated[Path, Option(metavar="DIR", help="Where plots and results go.")]


def experiment(
    name: Annotated[Name, Argument(help="Which experiment.")],
    file: Annotated[
        Path | None, Argument(help="Your own Turing machine, sentence pairs or data folder.")
    ] = None,
    tape: Annotated[
        str, Option(metavar="SYMBOLS", help="What your machine's tape starts with.")
    ] = "",
    cell: Annotated[
        list[str] | None,
        Option(metavar="ROOM-CROP", help="For position, such as trap-5. Give it again for more."),
    ] = None,
    steps: Annotated[
        int | None, Option(metavar="N", min=1, help="For position: how long PPO trains, in all.")
    ] = None,
    samples: Annotated[
        int | None,
        Option(metavar="N", min=1_000, max=10**6, help="For position: how many train the probes."),
    ] = None,
    config: Annotated[
        str | None, Option(metavar="FILE", help="A variant, to run beside the default.")
    ] = None,
    seeds: Annotated[
        int | None, Option(metavar="N", min=1, max=10_000, help="How many lives.")
    ] = None,
    jobs: Annotated[int, Option(metavar="N", min=1, max=1_024, help="How many lives at once.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run them on a Dask cluster.")
    ] = None,
    quick: Quick = False,
    out: Out = Path("out"),
    as_json: Json = False,
) -> None:
    """Rerun an experiment, and print our figures beside the paper's and a control's."""
    from dataclasses import replace
    from importlib import import_module

    from ...config import ConfigError
    from ..research.experiments.findings import table
    from ..research.experiments.lab import Lab
    from .session import session

    with session(as_json, interruptible=True) as run:
        module = import_module(f"..research.experiments.{name}", __package__)
        if file and not getattr(module, "TAKES_FILE", False):
            raise ConfigError(f"{file}: the {name} experiment takes no file. Leave it out")
        lab = Lab(
            out,
            seeds,
            file,
            config,
            quick,
            jobs,
            scheduler,
            tape,
            tuple(dict.fromkeys(cell or ())),
            steps,
            run.track,
            samples,
        )
        rows, figure, notes = module.run(lab)  # a variant first, so that a mistake in it shows soon
        if config:
            usual = module.run(replace(lab, config=None)).rows
            rows = [replace(row, variant=its.ours) for row, its in zip(usual, rows, strict=True)]
        out.mkdir(parents=True, exist_ok=True)
        plot = out / (f"{name}-variant.png" if config else f"{name}.png")
        figure.savefig(plot, dpi=110)
        run.report(
            {"rows": [row.as_json() for row in rows], "notes": notes, "plot": str(plot)},
            *table(rows),
            *notes,
            f"The plot is {plot}.",
        )


def bench(
    tubs: Annotated[
        list[Path] | None,
        Argument(metavar="[TUB]...", help="Real driving logs. With none, frames are simulated."),
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="The public pictures and speech: see the docs.")
    ] = None,
    only: Annotated[list[Part] | None, Option(help="One part. Give it again for more.")] = None,
    quick: Quick = False,
    out: Out = Path("out"),
    as_json: Json = False,
) -> None:
    """Time Toddle beside its peers, on one thread. All parts together take about two hours."""
    from importlib import import_module

    from threadpoolctl import threadpool_limits

    from ...config import ConfigError
    from ...sensors.files.tub import Tub
    from ..research.bench.bench import Bench
    from ..research.experiments.findings import table
    from .session import session

    with session(as_json, interruptible=True) as run:
        for path in tubs or ():
            Tub(path)
        if not tubs and (asked := {*NEED_TUBS} & {*(only or ())}):
            raise ConfigError(f"--only {asked.pop()} works on real logs. Give a tub")
        lacking = [*(() if tubs else NEED_TUBS), *(() if data else NEED_DATA)]
        names = [*map(str, only or ())] or [name for name in PARTS if name not in lacking]
        try:
            parts = [import_module(f"..research.bench.{name}", __package__) for name in names]
        except ImportError as error:
            raise ConfigError(
                f"the peers need {error.name}. Get them with `pip install '.[bench]'` in a checkout"
            ) from error
        with threadpool_limits(1):
            shared = Bench(tubs or (), out, quick, run.track, data)
            rows = [row for part in parts for row in part.run(shared)]
        plot = [f"The plot is {out / 'bench-campus.png'}."] if "campus" in names else []
        run.report({"rows": [row.as_json() for row in rows]}, *table(rows), *plot)
