"""The one gate between every decision and every motor.

Its rule: after a fault it sends the safe action, says why, and waits for a person.
"""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .actions import Actions, Values, at_rest, is_moving, limited

log = logging.getLogger(__name__)

PATIENCE_S = 0.3  # with a tick at 30 Hz, a stop then comes within 0.35 s
WATCH_S = 0.01


class Halt(StrEnum):
    """Why the motors are held."""

    ENDING = "The run is ending."
    BUTTON = "It was stopped by a teacher, or by their leaving the page. Press Go."
    WORD = "It heard the word to stop. Say the word to go, or press Go."
    FROZEN = "The camera keeps giving the same picture. Restart it, then press Go."
    CAMERA = "The camera, or another sensor, gave nothing. Check it, then press Go."
    STALL = "The loop stalled: a sensor or plug-in was slow, or the computer slept. Press Go."
    VALUE = "A teacher or plug-in gave a value that cannot be used. Mend it, then press Go."
    LINK = "The link to the teacher who was driving dropped. Drive again, or press Go."
    WAITING = "It waits for you to drive, or to press Go."


FAULTS = (Halt.FROZEN, Halt.CAMERA, Halt.STALL, Halt.VALUE, Halt.LINK)
STRANGE = (
    "It has stopped, because this scene is unlike any that it was taught in. "
    "Drive it by hand to teach it here, or put it back where it was taught."
)

Moment = tuple[float, float]


def moment() -> Moment:
    """By two clocks, because the monotonic one stands still while a computer sleeps."""
    return time.monotonic(), time.time()


class FreezeCheck:
    """A camera has frozen if its picture stays the same, bit for bit, while the robot moves.

    A robot that stands in a simulator sees no change either, which is no fault.
    """

    def __init__(self) -> None:
        self._pictures: dict[str, tuple[NDArray[Any], float]] = {}  # and since when, in motion
        self._frozen: set[str] = set()

    def __call__(self, pictures: Mapping[str, NDArray[Any]], now_s: float, *, moving: bool) -> bool:
        """Whether any has. That lasts until its picture changes."""
        for name, picture in pictures.items():
            last, since_s = self._pictures.get(name, (None, now_s))
            if last is None or not np.array_equal(last, picture):
                self._pictures[name] = picture, now_s
                self._frozen.discard(name)
            elif not moving:
                self._pictures[name] = last, now_s
            elif now_s - since_s > PATIENCE_S:
                self._frozen.add(name)
        return bool(self._frozen)

    def try_again(self) -> None:
        self._frozen.clear()


class Gate:
    """It is shut at the start: a robot never moves just because its program was run.

    Any thread may `halt` it. Once `watch` is called, a thread of its own stops the motors
    whenever the loop does not.
    """

    def __init__(
        self,
        motors: Callable[[Values], None],
        actions: Actions,
        top_speed: float,
        now: Callable[[], Moment] = moment,
    ) -> None:
        self.actions, self.top_speed = actions, top_speed
        self.sent: Values = at_rest(actions)  # what the motors last got
        self._motors, self._now = motors, now
        self._halts = frozenset([Halt.WAITING])
        self._freeze = FreezeCheck()
        self._blocked: Halt | None = None  # a fault that is still there
        self._acted: Moment | None = None
        self._lock, self._closing = threading.RLock(), threading.Event()
        self._sending = threading.Lock()

    @property
    def why(self) -> Halt | None:
        """The gravest reason for which it is shut, if it is."""
        return next((halt for halt in Halt if halt in self._halts), None)

    @property
    def blocked(self) -> Halt | None:
        """A fault that must clear before Go can do anything."""
        return self._blocked

    def holds_for(self, why: Halt) -> bool:
        return why in self._halts

    def halt(self, why: Halt) -> None:
        with self._lock:
            was_open, self._halts = not self._halts, self._halts | {why}
        if was_open and why in FAULTS:
            # Not from this thread, since a terminal that is paused would hold up the stop.
            threading.Thread(
                target=partial(log.warning, "Stopped. %s", why, extra={"passing": True}),
                daemon=True,
            ).start()

    def lift(self, *halts: Halt) -> None:
        with self._lock:
            self._halts -= {*halts} - {Halt.ENDING, self._blocked}

    def lift_by_hand(self) -> None:
        """A teacher has taken the wheel, perhaps to back away from a view that cannot change."""
        self._freeze.try_again()
        self._blocked = None if self._blocked is Halt.FROZEN else self._blocked
        self.lift(Halt.WAITING, *FAULTS)

    def check(self, pictures: Mapping[str, NDArray[Any]], *, complete: bool) -> None:
        """Look for faults in a tick's senses, which are `complete` if none is absent."""
        frozen = self._freeze(pictures, self._now()[0], moving=is_moving(self.sent, self.actions))
        self._blocked = Halt.CAMERA if not complete else Halt.FROZEN if frozen else None
        if fault := Halt.STALL if self._late() else self._blocked:
            self._fault(fault)

    def act(self, wanted: Values) -> None:
        with self._sending:
            if self._late():
                self._fault(Halt.STALL)
            self._acted = self._now()
            self._send(wanted)
            if self._halts and wanted and self.sent != at_rest(self.actions):
                self._send({})  # it was halted while that was on its way

    def watch(self) -> None:
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def close(self) -> None:
        self.halt(Halt.ENDING)
        self._closing.set()

    def _fault(self, why: Halt) -> None:
        """Before the first Go there is nothing to stop, and a camera may still be waking."""
        if not self.holds_for(Halt.WAITING):
            self.halt(why)

    def _send(self, wanted: Values) -> None:
        self.sent = values = limited(wanted, self.actions, 0 if self._halts else self.top_speed)
        self._motors(values)
        self.sent = values  # the watchdog may have sent a stop that this has now followed

    def _late(self) -> bool:
        then = self._acted
        return bool(then and max(np.subtract(self._now(), then)) > PATIENCE_S)

    def _watch(self) -> None:
        while not self._closing.wait(WATCH_S):
            if self._late():
                self._fault(Halt.STALL)
            if self._halts and self.sent != at_rest(self.actions):
                # A motor call that hangs keeps the lock, but the stop must still be tried.
                locked = self._sending.acquire(timeout=2 * WATCH_S)
                try:
                    self._send({})
                except Exception:
                    log.exception("The motors could not be stopped.")
                finally:
                    if locked:
                        self._sending.release()
