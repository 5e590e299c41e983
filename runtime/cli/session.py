"""What every command has round it: progress, signals, watchers, errors and a result."""

import json
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import typer
from rich import progress
from rich.console import Console

from ...config import ConfigError
from ...config.plugins import imported, look_in
from ...dn_core import BrainError, GenomeError, InputError
from ...sensors.senses import SourceError
from ...sim.bullet import SimulatorError
from .. import loop
from ..agent import Agent
from ..api import OpenBrain
from ..brain import KeptBrain
from ..clock import FastClock, RealClock
from ..live.checked import PluginError
from ..telemetry import AddressError
from ..watchers import Watchers
from .compiling import compile_progress
from .signals import Signals

BAD_INPUT = (
    AddressError,
    BrainError,
    ConfigError,
    GenomeError,
    InputError,
    PluginError,
    SimulatorError,
    SourceError,
)
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

Item = TypeVar("Item")

terminal = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Interrupted(Exception):
    """A signal came, and the tick that it came in is over."""


@dataclass
class Session:
    as_json: bool
    brain_path: Path
    record: Path | None
    publish: str | None
    signals: Signals = field(default_factory=Signals)
    _watchers: Watchers | None = None

    def open(
        self, config: str | None = None, plugins: Sequence[str] | None = None, **how: bool
    ) -> OpenBrain:
        """The command's brain, as `toddle.open` gives it."""
        watched: dict[str, Any] = {"record": self.record, "publish": self.publish, **how}
        return OpenBrain(
            self.brain_path,
            config,
            plugins=trusted(plugins),
            create=False,
            rescue=_ask_where,
            **watched,
        )

    def kept(self) -> AbstractContextManager[KeptBrain]:
        """The command's brain, for a run that has an agent of its own."""
        return KeptBrain.open(self.brain_path, rescue=_ask_where)

    def run(
        self,
        title: str,
        agent: Agent,
        body: loop.Body,
        teacher: loop.Teacher,
        period_s: float,
        done: Callable[[], float] | None,
        observers: Sequence[loop.Observer] = (),
        clock: RealClock | None = None,
    ) -> None:
        """Run the loop, with a bar for the share that is `done`. A live run has no end."""
        live = not done and bool(clock)
        with ExitStack() as stack:
            watchers = Watchers(
                agent, self.brain_path, self.record, self.publish, period_s, live=live
            )
            self._watchers = stack.enter_context(watchers)
            advance = (
                stack.enter_context(self.progress(title))
                if done
                else lambda _: self._heed_signals()
            )
            last: loop.Observer = lambda _: advance(done() if done else 0)  # noqa: E731
            loop.run(agent, body, teacher, clock or FastClock(), [watchers, *observers, last])

    @contextmanager
    def progress(self, title: str) -> Iterator[Callable[[float], None]]:
        """A bar. Each share that it is given is a chance for a signal to act."""
        bar = _bar()
        task = bar.add_task(title, total=1)

        def advance(share: float) -> None:
            if not bar.live.is_started:
                bar.start()
            bar.update(task, completed=share)
            self._heed_signals()

        try:
            yield advance
            bar.update(task, completed=1)
        finally:
            if bar.live.is_started:
                bar.stop()

    def track(self, title: str, items: Iterable[Item], count: int) -> Iterator[Item]:
        """The items, under a bar."""
        with _bar() as bar:
            yield from bar.track(items, count, description=title)

    def announce(self, topic: str, fields: Mapping[str, object]) -> None:
        """Publish a message besides the tick's own, if the run is being published."""
        if self._watchers and self._watchers.publisher:
            self._watchers.publisher.send(topic, fields, {})

    def report(self, result: Mapping[str, object], *lines: str) -> None:
        print(json.dumps(result) if self.as_json else "\n".join(map(plain, lines)), flush=True)

    def _heed_signals(self) -> None:
        if self.signals.number:
            raise Interrupted


@contextmanager
def session(
    as_json: bool,
    brain: Path = Path(),
    record: Path | None = None,
    publish: str | None = None,
    *,
    interruptible: bool = False,
) -> Iterator[Session]:
    """Bad input leaves with one message and status 2.

    A signal waits for the end of the tick, unless the command is `interruptible` anywhere.
    """
    current, log, handler = (
        Session(as_json, brain, record, publish),
        logging.getLogger("toddle"),
        _Warnings(),
    )
    log.addHandler(handler)
    try:
        with nullcontext() if interruptible else current.signals.caught(), compile_progress(say):
            yield current
    except Interrupted:
        say("Stopped. Whatever it had learned is saved.")
        raise typer.Exit(128 + current.signals.number) from None
    except (*BAD_INPUT, MemoryError, OSError) as error:
        say(f"toddle: {_explained(error)}.")
        raise typer.Exit(2) from None
    finally:
        log.removeHandler(handler)


def trusted(paths: Sequence[str] | None) -> dict[str, Any]:
    """What --plugin names, from what is installed or else from the working folder."""
    if paths:
        look_in(Path())
    return {path: imported(path, "--plugin ") for path in paths or ()}


def plain(text: str) -> str:
    """With no code that a terminal would act on, whatever a file or a name holds."""
    return CONTROL.sub(lambda code: ascii(code[0])[1:-1], text)


def say(text: str, style: str | None = None) -> None:
    with suppress(OSError):  # the terminal may have gone
        terminal.print(plain(text), style=style)


def _explained(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "it ran out of memory. Close other programs, or give it less at a time"
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return f"{where}{error.strerror or error}. Check the path, permissions and disk"
    return str(error)


def _ask_where(why: str) -> Path | None:
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    say(f"{why}. Type a new file's path to save it there, or its own to try again.", "yellow")
    try:
        return (
            Path(answer).expanduser() if (answer := terminal.input("Save as: ").strip()) else None
        )
    except (EOFError, OSError):
        return None


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow")


def _bar() -> progress.Progress:
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=terminal,
        redirect_stdout=False,
    )
