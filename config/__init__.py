"""Presets and users' TOML files, loaded into frozen settings."""

from .errors import ConfigError
from .files import presets
from .loading import build, code_of, load, parse, tables_of
from .skills import Config, Skill

__all__ = [
    "Config",
    "ConfigError",
    "Skill",
    "build",
    "code_of",
    "load",
    "parse",
    "presets",
    "tables_of",
]
