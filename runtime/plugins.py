"""Users' own code, named in a rig or an experiment's config."""

import pkgutil
from typing import Any

from ..config import ConfigError


def imported(path: str, where: str = "") -> Any:
    """What "package.module:name" names."""
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise ConfigError(
            f'{where}{path} cannot be imported ({error}). Give "module:name"'
        ) from error
