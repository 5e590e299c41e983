"""Presets and users' TOML files, loaded into frozen settings."""

from .loading import ConfigError, load, parse, presets
from .skills import Config, Driving, Hearing, Naming, Skill

__all__ = [
    "Config",
    "ConfigError",
    "Driving",
    "Hearing",
    "Naming",
    "Skill",
    "load",
    "parse",
    "presets",
]
