"""Reads a config by name or from a file. Unknown keys are errors."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from .skills import Config

FOLDER = Path(__file__).parent
MAX_BYTES = 1_000_000


class ConfigError(ValueError):
    """A config cannot be read, or does not suit the brain or source."""


class _Checked(BaseModel, extra="forbid"):
    """Lends its rules to the plain dataclasses inside it."""

    config: Config


def presets() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load(name: str | Path) -> Config:
    """A preset by name, or a TOML file. A table with `base = "PRESET"` lists only its changes."""
    tables = _read(name)
    for kind, table in tables.items():
        if isinstance(table, dict) and "base" in table:
            base = table.pop("base")
            if base not in presets() or kind not in _read(base):
                raise ConfigError(f"{name}: {kind}.base must name a preset with a [{kind}] table")
            tables[kind] = _overlay(_read(base)[kind], table)
        elif (
            kind in presets() and isinstance(table, dict) and "y" not in table and "z" not in table
        ):
            raise ConfigError(f'{name}: [{kind}] is only a part. Add base = "{kind}" to it')
    return parse(tables, str(name))


def parse(tables: dict[str, Any], origin: str) -> Config:
    """Check plain tables, such as those that `dataclasses.asdict` makes of a config."""
    try:
        return _Checked.model_validate({"config": tables}).config
    except ValidationError as error:
        raise ConfigError(
            f"{origin}: {explained(error)}. The keys are in docs/config.md"
        ) from error


def explained(error: ValidationError) -> str:
    """Each fault's key and cause."""
    faults = []
    for fault in error.errors():
        key = ".".join(map(str, fault["loc"])).removeprefix("config").removeprefix(".")
        unknown = fault["type"] in ("unexpected_keyword_argument", "extra_forbidden")
        cause = "no such key" if unknown else fault["msg"].removeprefix("Value error, ")
        faults.append(f"{key}: {cause}" if key else cause)
    return "; ".join(faults)


def read_toml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise ConfigError(f"{path}: over {MAX_BYTES:,} bytes, too large to be a config")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ConfigError(f"{path}: not valid TOML in UTF-8 ({error}). Mend it") from error


def _read(name: str | Path) -> dict[str, Any]:
    path = FOLDER / f"{name}.toml" if name in presets() else Path(name)
    if not path.is_file():
        raise ConfigError(
            f"{name}: no such config. Give a TOML file, or one of {', '.join(presets())}"
        )
    return read_toml(path)


def _overlay(base: object, changes: object, key: str = "") -> object:
    """Tables merge. An area's `reads` is replaced whole, or nothing could be taken out of it."""
    if isinstance(base, dict) and isinstance(changes, dict) and key != "reads":
        return base | {key: _overlay(base.get(key), value, key) for key, value in changes.items()}
    return changes
