"""TOML files: the presets that come with Toddle, and users' own."""

import tomllib
from pathlib import Path
from typing import Any

from .errors import ConfigError

FOLDER = Path(__file__).parent
MAX_BYTES = 1_000_000


def presets() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def read_preset(name: str) -> dict[str, Any]:
    return read_toml(FOLDER / f"{name}.toml")


def read_toml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise ConfigError(f"{path}: over {MAX_BYTES:,} bytes, too large to be a config")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ConfigError(f"{path}: not valid TOML in UTF-8 ({error}). Mend it") from error
