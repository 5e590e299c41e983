"""The `toddle` command. Each command imports what it needs, so that `--help` is instant."""

import os
import sys
from typing import Annotated

import typer

from ... import __version__
from . import brains, campus, learning, lessons, live, probing, research, walking

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
sim = typer.Typer(no_args_is_help=True, help="Teach or drive the robot on a simulated campus.")
sim.command("teach")(campus.teach)
sim.command("drive")(campus.drive)
app.add_typer(sim, name="sim")
app.command("demo")(campus.demo)
app.command("live")(live.live)
app.command("teach")(learning.teach)
app.command("test")(learning.examine)
app.command("inspect")(brains.inspect)
for edit in (lessons.undo, lessons.forget, lessons.restore, lessons.purge, lessons.rename):
    app.command()(edit)
app.command("replay")(brains.replay)
app.command("route", cls=walking.Pasted)(walking.route)
app.command("navigate", cls=walking.Pasted)(walking.navigate)
app.command("probe")(probing.probe)
app.command("experiment")(research.experiment)
app.command("bench")(research.bench)
app.command("fetch")(learning.fetch)
app.command("doctor")(live.doctor)


def _version(asked: bool) -> None:
    if asked:
        print(f"toddle {__version__}")
        raise typer.Exit


@app.callback()
def _toddle(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version.")
    ] = False,
) -> None:
    """A robot runtime that learns while you teach it."""


def main() -> None:
    # PyBullet and other C libraries print to standard output, which is for our results alone.
    sys.stdout = os.fdopen(os.dup(1), "w", encoding=sys.stdout.encoding, errors="backslashreplace")
    os.dup2(2, 1)
    # The network's products are too small to share out, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app(prog_name="toddle")
