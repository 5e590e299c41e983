"""The loop, and what watches it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .brain import Brain
    from .pilot import Pilot

__all__ = ["Brain", "Pilot"]


def __getattr__(name: str) -> object:
    """Import on first use, so that `toddle --help` does not wait for Numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import pilot

    return getattr(pilot, name)
