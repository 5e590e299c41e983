"""Who has stopped the robot, and so who may start it again."""

from typing import NamedTuple

from ...effectors.gate import FAULTS, Gate, Halt
from .commands import Refusal


class Sender(NamedTuple):
    who: str
    by_console: bool = False  # through the console's address and token, and not the socket

    @property
    def is_page(self) -> bool:
        """A person at the console's page."""
        return self.by_console and self.who.startswith("console")


class Brake:
    """A teacher's stop holds until they end it, or somebody at the console does."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._stoppers: set[Sender] = set()

    def stop(self, sender: Sender) -> None:
        self._stoppers.add(sender)
        self._gate.halt(Halt.BUTTON)

    def go(self, sender: Sender) -> None:
        others = {it for it in self._stoppers - {sender} if it.by_console or not sender.by_console}
        if others and not sender.is_page:
            who = "a person" if (first := min(others)).is_page else first.who
            raise Refusal(f"{who} stopped it. Only they, or Go on the console, can start it")
        if self._gate.holds_for(Halt.WORD) and not sender.by_console:
            raise Refusal(
                "a person told it to stop. Only their word, or Go on the console, can start it"
            )
        if self._gate.blocked is Halt.FROZEN:
            raise Refusal("the camera still gives the same picture. Restart it, or drive by hand")
        self._stoppers.clear()
        if self._gate.blocked:
            self._gate.halt(self._gate.blocked)
        self._gate.lift(*Halt)

    def take_wheel(self, *, fresh: bool) -> None:
        """A key that was already down when a fault came must be pressed again."""
        if self._gate.holds_for(Halt.BUTTON) or self._gate.holds_for(Halt.WORD):
            raise Refusal("the robot was told to stop. Press Go first")
        if fresh:
            self._gate.lift_by_hand()
        else:
            self._gate.lift(Halt.WAITING)
        if (why := self._gate.why) in FAULTS:
            raise Refusal(f"{str(why).partition('. ')[0]}. Let go, and then drive again")
