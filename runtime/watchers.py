"""The two observers that any run can have: a publisher and a recorder."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from .agent import Agent, Tick
from .recording import Recorder
from .telemetry import Publisher


class Watchers(ExitStack):
    """An observer. A `live` recording keeps real time, and never makes the loop wait."""

    def __init__(
        self,
        agent: Agent,
        brain_path: Path,
        record: Path | None,
        publish: str | None,
        period_s: float,
        *,
        live: bool,
    ) -> None:
        super().__init__()
        with ExitStack() as stack:
            self.publisher = stack.enter_context(closing(Publisher(publish))) if publish else None
            self._observers: list[Callable[[Tick], None]] = (
                [self.publisher] if self.publisher else []
            )
            if record:
                recorder = Recorder(record, agent, brain_path, period_s, live=live)
                self._observers.append(stack.enter_context(closing(recorder)))
            self.push(stack.pop_all())

    def __call__(self, tick: Tick) -> None:
        for watcher in self._observers:
            watcher(tick)
