"""Shows progress while Numba compiles the network's kernels, which it does once on a machine."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from numba.core import event

NOTICE = "Compiling the network for this machine. That happens once, and takes about 15 s."


class CompileProgress(event.Listener):
    """A kernel that comes from Numba's cache raises no event, so later runs say nothing."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._depth, self._done = say, 0, 0

    def on_start(self, _: Any) -> None:
        if not (self._depth or self._done):
            self._say(NOTICE)
        self._depth += 1

    def on_end(self, compiled: Any) -> None:
        self._depth -= 1
        if not self._depth:  # and not one that it calls
            self._done += 1
            self._say(f"  compiled {compiled.data['dispatcher'].__name__}")


def compile_progress(say: Callable[[str], None]) -> AbstractContextManager[None]:
    shown: AbstractContextManager[None] = event.install_listener(
        "numba:compile", CompileProgress(say)
    )
    return shown
