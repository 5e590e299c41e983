"""Every signal that would end the process, turned into a stop, a save, and then the end."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

ENDING = "INT TERM HUP QUIT BREAK USR1 USR2 ALRM VTALRM PROF XCPU IO PWR STKFLT ABRT"
PAUSING = "TSTP TTIN TTOU"  # Ctrl-Z, and a job in the background that uses the terminal
INSIST_S = 1.0  # Ctrl-C again after this long ends it at once. By then the motors have stopped
SETTLE_S = 0.1


class Signals:
    def __init__(self) -> None:
        self.number = 0  # of the first that came
        self.stop: Callable[[bool], None] = lambda for_good: None  # the motors
        self._since = 0.0

    @contextmanager
    def caught(self) -> Iterator[None]:
        """Any that are ignored, as SIGHUP is under `nohup`, stay so."""
        real_time = range(getattr(signal, "SIGRTMIN", 0), getattr(signal, "SIGRTMAX", -1) + 1)
        handlers: dict[int, Callable[[int, object], None]] = dict.fromkeys(
            [*_numbers(ENDING), *real_time], self._end
        )
        handlers |= dict.fromkeys(_numbers(PAUSING), self._pause)
        usual, always = (
            (signal.SIG_DFL, signal.default_int_handler),
            (signal.SIGINT, signal.SIGTERM),
        )
        before = {
            number: signal.signal(number, handler)
            for number, handler in handlers.items()
            if number in always or signal.getsignal(number) in usual
        }
        try:
            yield
        finally:
            for number, previous in before.items():
                signal.signal(number, previous)

    def _end(self, number: int, _: object) -> None:
        self.stop(True)
        if not self.number:
            self.number, self._since = number, time.monotonic()
        if number in _numbers("HUP"):
            _mute_lost_terminal()
        elif time.monotonic() > self._since + INSIST_S:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    def _pause(self, _number: int, _frame: object) -> None:
        self.stop(False)
        time.sleep(SETTLE_S)  # for the watchdog to reach the motors
        os.kill(os.getpid(), signal.SIGSTOP)


def _numbers(names: str) -> list[int]:
    return [getattr(signal, f"SIG{it}") for it in names.split() if hasattr(signal, f"SIG{it}")]


def _mute_lost_terminal() -> None:
    """Writing to a closed terminal raises an error, which could get in the way of saving."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            try:
                os.write(stream.fileno(), b"")
            except OSError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
