"""Arguments that several commands share."""

import os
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
Port = Annotated[
    int | None,
    Option(metavar="N", min=0, max=65_535, help="The page's port; 0 takes any free one."),
]
Lan = Annotated[bool, Option("--lan", help="Serve the page to your network too, over HTTPS.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Only print the page's address.")]
Plugin = Annotated[
    list[str] | None,
    Option(metavar="MODULE:NAME", help="Your own encoder, decoder or rule, which the brain names."),
]


def _use_models_in(folder: Path | None) -> None:
    if folder:
        os.environ["TODDLE_MODELS"] = str(folder)


Models = Annotated[
    Path | None,
    Option(metavar="DIR", callback=_use_models_in, help="A folder from `toddle fetch --to`."),
]
