"""Imports users' own code, where their config, rig or options name it."""

import pkgutil
import sys
from pathlib import Path
from typing import Any

from .errors import ConfigError


def imported(path: str, where: str = "") -> Any:
    """What "package.module:name" names."""
    try:
        return pkgutil.resolve_name(path)
    except Exception as error:  # a module's own code may raise anything
        raise ConfigError(
            f"{where}{path} cannot be imported ({type(error).__name__}: {error}). "
            'Give "module:name"'
        ) from error


def look_in(folder: Path) -> None:
    """Let modules in this folder be found, after those that are installed."""
    if (name := str(folder.resolve())) not in sys.path:
        sys.path.append(name)
