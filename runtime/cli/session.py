"""What every command has round it: progress, signals, watchers, errors and a result."""

import json
import logging
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import typer
from rich import progress
from rich.console import Console

from ...config import ConfigError
from ...dn_core import BrainError, GenomeError, InputError
from ...sensors.senses import SourceError
from ...sim.bullet import SimulatorError
from .. import loop
from ..agent import Agent
from ..clock import FastClock, RealClock
from ..recording import Recorder
from ..telemetry import AddressError, Publisher

BAD_INPUT = (
    AddressError,
    BrainError,
    ConfigError,
    GenomeError,
    InputError,
    SimulatorError,
    SourceError,
)

Item = TypeVar("Item")

terminal = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Interrupted(Exception):
    """Ctrl-C or SIGTERM came, and the tick that it came in is over."""


@dataclass
class Session:
    as_json: bool
    brain_path: Path
    record: Path | None
    publish: str | None
    signalled: int = 0
    on_warning: Callable[[str], None] | None = None  # besides the terminal
    _publisher: Publisher | None = None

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
        watchers = list(observers)
        with ExitStack() as stack:
            if self.publish:
                self._publisher = stack.enter_context(closing(Publisher(self.publish)))
                watchers.insert(0, self._publisher)
            if self.record:
                recorder = Recorder(
                    self.record, agent, self.brain_path, period_s, live=not done and bool(clock)
                )
                watchers.append(stack.enter_context(closing(recorder)))
            if done:
                bar = stack.enter_context(_bar())
                task = bar.add_task(title, total=1)
                watchers.append(lambda _: bar.update(task, completed=done()))
            watchers.append(lambda _: self._heed_signals())
            loop.run(agent, body, teacher, clock or FastClock(), watchers)
            if done:
                bar.update(task, completed=1)

    def track(self, title: str, items: Iterable[Item], count: int) -> Iterator[Item]:
        """The items, under a bar."""
        with _bar() as bar:
            yield from bar.track(items, count, description=title)

    def announce(self, topic: str, fields: Mapping[str, object]) -> None:
        """Publish a message besides the tick's own, if the run is being published."""
        if self._publisher:
            self._publisher.send(topic, fields, {})

    def report(self, result: Mapping[str, object], *lines: str) -> None:
        print(json.dumps(result) if self.as_json else "\n".join(lines), flush=True)

    def _heed_signals(self) -> None:
        if self.signalled:
            raise Interrupted

    def _note_signal(self, number: int, _: object) -> None:
        """The first signal lets the tick finish. A second ends it all, and the journal has it."""
        self.signalled = number
        signal.signal(number, signal.SIG_DFL)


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
    current = Session(as_json, brain, record, publish)
    log, handler = logging.getLogger("toddle"), _Warnings(current)
    log.addHandler(handler)
    signals = () if interruptible else (signal.SIGINT, signal.SIGTERM)
    before = {number: signal.signal(number, current._note_signal) for number in signals}
    try:
        yield current
    except Interrupted:
        terminal.print("Stopped. Whatever it had learned is saved.")
        raise typer.Exit(128 + current.signalled) from None
    except BAD_INPUT as error:
        terminal.print(f"toddle: {error}.")
        raise typer.Exit(2) from None
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        terminal.print(
            f"toddle: {where}{error.strerror or error}. Check the path, permissions and disk."
        )
        raise typer.Exit(2) from None
    finally:
        log.removeHandler(handler)
        for number, previous in before.items():
            signal.signal(number, previous)


class _Warnings(logging.Handler):
    def __init__(self, current: Session) -> None:
        super().__init__()
        self._session = current

    def emit(self, record: logging.LogRecord) -> None:
        terminal.print(record.getMessage(), style="yellow")
        if self._session.on_warning:
            self._session.on_warning(record.getMessage())


def _bar() -> progress.Progress:
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=terminal,
        redirect_stdout=False,
    )
