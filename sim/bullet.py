"""The one door to PyBullet, which may not be installed."""

import os
import sys
from functools import partial
from typing import Any


class SimulatorError(RuntimeError):
    """The simulator cannot run here."""


class Bullet:
    """A physics client of its own, with every function and constant of `pybullet` on it."""

    def __init__(self, *, gui: bool = False) -> None:
        try:
            import pybullet
        except ImportError as error:
            raise SimulatorError(
                "the campus needs PyBullet, which is not installed. Get it with "
                "`pip install pybullet` (it needs a C++ compiler) or "
                "`conda install -c conda-forge pybullet`. Everything else runs without it"
            ) from error
        if gui and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise SimulatorError("--gui needs a screen, and DISPLAY is not set. Leave --gui out")
        self._pybullet = pybullet
        self._client = pybullet.connect(pybullet.GUI if gui else pybullet.DIRECT)

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._pybullet, name)
        return partial(self._call, member) if callable(member) else member

    def _call(self, function: Any, *arguments: object, **keywords: object) -> Any:
        try:
            return function(*arguments, physicsClientId=self._client, **keywords)
        except self._pybullet.error as error:
            if self._pybullet.isConnected(self._client):
                raise
            raise SimulatorError("PyBullet's window was closed, so the run has ended") from error
