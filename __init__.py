"""A robot runtime that learns while you teach it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .runtime.api import OpenBrain

__version__ = "0.2.0"


def open(
    path: str | Path,
    config: str | Path | None = None,
    *,
    record: str | Path | None = None,
    publish: str | None = None,
    plugins: Mapping[str, Callable[..., Any]] | None = None,
    readonly: bool = False,
) -> "OpenBrain":
    """Open a brain, or create it. It is saved as it learns.

    `config` is a preset's name or a TOML file, for skills that the brain has not learned yet.
    `record` is an MCAP file to write, and `publish` a ZeroMQ address. `plugins` has your own
    encoders, decoders and rules by the import paths that the brain knows them by. A brain that
    is `readonly` can be asked while another program teaches it.
    """
    from .runtime.api import OpenBrain  # here, so that `toddle --help` does not wait for Numba

    return OpenBrain(
        path, config, record=record, publish=publish, plugins=plugins, readonly=readonly
    )
