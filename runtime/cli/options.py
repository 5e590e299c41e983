"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

BrainPath = Annotated[Path, Argument(metavar="BRAIN", help="The brain's file.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
ConfigName = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="The genome and senses for a skill that the brain lacks."),
]
Record = Annotated[
    Path | None, Option(metavar="FILE.mcap", help="Record the run, pictures and sound included.")
]
Publish = Annotated[
    str | None, Option(metavar="tcp://127.0.0.1:PORT", help="Publish each tick over ZeroMQ.")
]
