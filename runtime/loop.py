"""The loop. Live, simulated and replayed runs differ only in what they pass to it."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from ..effectors.actions import Values, at_rest
from ..effectors.drive import Drive
from ..effectors.guidance import Guidance
from ..sensors.senses import Senses
from .agent import Agent, Tick
from .agent.agent import BLAS


class Body(Protocol):
    """One that declares `actions` gets a dict of them. Any other is a car, and gets a `Drive`."""

    def sense(self) -> Senses | None:
        """What it senses now, or None when the run is over."""

    def act(self, actions: Any, /) -> None: ...


class Teacher(Protocol):
    def guide(self, senses: Senses) -> Guidance: ...


class Clock(Protocol):
    def wait(self) -> None:
        """Return when the next tick is due."""


Observer = Callable[[Tick], None]


def run(
    agent: Agent, body: Body, teacher: Teacher, clock: Clock, observers: Sequence[Observer] = ()
) -> None:
    """Tick until the body has no more to sense. However it ends, the motors are stopped."""
    limit = BLAS.limit(limits=1)  # between ticks too, when a slow encoder may be at work
    try:
        while (senses := body.sense()) is not None:
            tick = agent.tick(senses, teacher.guide(senses))
            command(body, tick.actions)
            for observe in observers:
                observe(tick)
            clock.wait()
    finally:
        command(body, at_rest(agent.actions))
        agent.finish()
        limit.restore_original_limits()


def command(body: Body, actions: Values) -> None:
    body.act(dict(actions) if hasattr(body, "actions") else Drive.of(actions))
