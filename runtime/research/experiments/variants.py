"""A researcher's changes to an experiment's genome and rules, from `--config FILE`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from ....config import ConfigError
from ....config.errors import explained
from ....config.files import read_toml
from ....config.plugins import imported, look_in
from ....dn_core import Genome, Network, Rules


class Variant(BaseModel, extra="forbid"):
    y: dict[str, dict[str, Any]] = {}
    z: dict[str, dict[str, Any]] = {}


def newborn(genome: Genome, config: str | None, *, strict: bool = True) -> Network:
    """With the file's `[y.AREA]` and `[z.ZONE]` keys in place of the genome's.

    An area's `match`, `recruit`, `learning_rate` or `adapt` names a function, as "module:name".
    Unless `strict`, the file may also name areas of the experiment's other networks.
    """
    if config is None:
        return Network(genome)
    look_in(Path(config).parent)
    parts: dict[str, dict[str, Any]] = {"y": dict(genome.y), "z": dict(genome.z)}
    rules: dict[str, Rules] = {}
    try:
        for layer, tables in Variant.model_validate(read_toml(Path(config))):
            for name, changes in tables.items():
                if name not in parts[layer] and not strict:
                    continue
                if name not in parts[layer]:
                    raise ConfigError(
                        f"{config}: there is no {layer}.{name} here, only {', '.join(parts[layer])}"
                    )
                genes = asdict(usual := parts[layer][name])
                own = {
                    key: imported(changes.pop(key), f"{config}: y.{name}.{key}: ")
                    for key in Rules._fields
                    if layer == "y" and key in changes
                }
                if unknown := changes.keys() - genes.keys():
                    raise ConfigError(
                        f"{config}: {layer}.{name}.{unknown.pop()}: no such key. See docs/config.md"
                    )
                parts[layer][name] = TypeAdapter(type(usual)).validate_python(genes | changes)
                rules |= {name: Rules(**own)} if own else {}
    except ValidationError as error:
        raise ConfigError(f"{config}: {explained(error)}. See docs/experiments.md") from error
    return Network(replace(genome, y=parts["y"], z=parts["z"]), rules=rules)
