"""Reads a config by name or from a file. Unknown keys are errors."""

import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ..dn_core import Rules
from ..effectors.drive import CAR
from .declared import declared_table
from .errors import ConfigError, explained
from .files import presets, read_preset, read_toml
from .parts import ENCODERS, Component, Plugins, sizes, usual_channel
from .plugins import imported, look_in
from .skills import Config

Table = dict[str, Any]

# What a table under one of these names has, unless it says otherwise.
_DRIVING = {"retina": {}, "gist": {"width": 12, "height": 9, "luminance": 0.15}}
IMPLIED: dict[str, Table] = {
    "campus": _DRIVING,
    "tub": _DRIVING,
    "things": {"fovea": {}},
    "words": {"cochlea": {}, "line": {}},
}


class _Checked(BaseModel, extra="forbid"):
    """Lends its rules to the plain dataclasses inside it."""

    config: Config


def load(name: str | Path, plugins: Plugins | None = None) -> Config:
    """A preset by name, or a TOML file. The user's code that a file names is imported."""
    if name in presets():
        return build(read_preset(str(name)), str(name))
    if not Path(name).is_file():
        raise ConfigError(
            f"{name}: no such config. Give a TOML file, or one of {', '.join(presets())}"
        )
    look_in(Path(name).parent)
    return build(read_toml(Path(name)), str(name), plugins)


def build(
    tables: Table, origin: str, plugins: Plugins | None = None, beside: Config | None = None
) -> Config:
    """From tables as a user writes them. Their areas may read the skills that they are `beside`."""
    try:
        full = {name: _in_full(name, deepcopy(it), plugins or {}) for name, it in tables.items()}
        return parse(tables_of(beside or Config()) | full, origin)
    except ConfigError as error:
        raise ConfigError(f"{origin}: {str(error).removeprefix(f'{origin}: ')}") from error
    except (AttributeError, TypeError) as error:
        raise ConfigError(
            f"{origin}: a key has the wrong kind of value ({error}). See docs/config.md"
        ) from error


def parse(tables: Table, origin: str) -> Config:
    """From tables as a brain or a recording keeps them. It imports nothing."""
    skills = {}
    for name, table in tables.items():
        if isinstance(table, dict):
            car = {"actions": {it: asdict(action) for it, action in CAR.items()}}
            drives = name in ("campus", "tub") or table.get("z", {}).keys() >= CAR.keys()
            skills[name] = IMPLIED.get(name, {}) | (car if drives else {}) | table
        elif table is not None:
            raise ConfigError(
                f"{origin}: {name}: no such key. A config holds a table for each skill"
            )
    try:
        return _Checked.model_validate({"config": {"skills": skills}}).config
    except ValidationError as error:
        raise ConfigError(
            f"{origin}: {explained(error)}. The keys are in docs/config.md"
        ) from error


def tables_of(config: Config) -> Table:
    """What `parse` takes."""
    return {name: asdict(skill) for name, skill in config.skills.items()}


def code_of(config: Config, given: Plugins | None = None, only: str | None = None) -> Plugins:
    """Import what a config names. Call it only for one that the user gave."""
    paths = {
        path for name, it in config.skills.items() if only in (None, name) for path in it.plugins
    }
    return {path: imported(path) for path in paths.difference(given or ())} | {**(given or {})}


def _in_full(name: str, table: object, plugins: Plugins) -> object:
    """A table with its base, its declarations and its short forms written out."""
    if not isinstance(table, dict):
        return table
    if "base" in table:
        table = _based(name, table)
    elif "senses" in table:
        table = _overlay(declared_table(name, table.pop("senses"), table.pop("actions", {})), table)
    elif name in presets() and "y" not in table and "z" not in table:
        raise ConfigError(f'[{name}] is only a part. Add base = "{name}" to it')

    for zone, genes in table.get("z", {}).items():
        if choices := genes.pop("choices", None):
            table.setdefault("choices", {})[zone] = choices
            genes.setdefault("size", len(choices))
    for area, genes in table.get("y", {}).items():
        if own := {rule: genes.pop(rule) for rule in Rules._fields if rule in genes}:
            table.setdefault("rules", {})[area] = own
    table["decoders"] = [asdict(_part(it)) for it in table.get("decoders", ())]
    for sense, keys in table.get("encoders", {}).items():
        part = _part({key: it for key, it in keys.items() if key != "channel"})
        own_code = ":" in part.use and part.use not in plugins
        encoder = part.make({part.use: imported(part.use)} if own_code else plugins)
        channel = keys.get("channel", "camera" if usual_channel(encoder) == "picture" else sense)
        table.setdefault("channels", {}).setdefault(channel, usual_channel(encoder))
        table["encoders"][sense] = asdict(part) | {"channel": channel, "ports": sizes(encoder)}
    return table


def _based(name: str, table: Table) -> Any:
    if (base := table.pop("base", None)) is None:
        return table
    if base not in presets() or name not in read_preset(base):
        raise ConfigError(f"{name}.base must name a preset with a [{name}] table")
    if base == "campus" and ("windows" in table or "campus_parts" in table.get("y", {})):
        raise ConfigError('these keys are of attention by colour. Give base = "campus-vivid"')
    return _overlay(_based(name, read_preset(base)[name]), table)


def _part(keys: Mapping[str, Any]) -> Component:
    use = keys.get("use", "")
    if use not in ENCODERS and ":" not in use:
        raise ConfigError(f'`use` is one of {", ".join(ENCODERS)}, or "module:Name", not {use!r}')
    return Component(
        use, json.loads(json.dumps({key: it for key, it in keys.items() if key != "use"}))
    )


def _overlay(base: Any, changes: Any, key: str = "") -> Any:
    """Tables merge. An area's `reads` is replaced whole, or nothing could be taken out of it."""
    if isinstance(base, dict) and isinstance(changes, dict) and key != "reads":
        if "use" in changes and changes["use"] != base.get("use"):
            return changes
        return base | {key: _overlay(base.get(key), value, key) for key, value in changes.items()}
    return changes
