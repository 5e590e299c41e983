"""What goes wrong with a config, in words that name the key."""

from pydantic import ValidationError


class ConfigError(ValueError):
    """A config cannot be read, or does not suit the brain or source."""


def explained(error: ValidationError) -> str:
    """Each fault's key and cause."""
    faults = []
    for fault in error.errors():
        key = ".".join(map(str, fault["loc"])).removeprefix("config").removeprefix(".skills")
        unknown = fault["type"] in ("unexpected_keyword_argument", "extra_forbidden")
        cause = "no such key" if unknown else fault["msg"].removeprefix("Value error, ")
        faults.append(f"{key.removeprefix('.')}: {cause}" if key else cause)
    return "; ".join(faults)
