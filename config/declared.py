"""The skill that a body gets from its declarations alone."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ..effectors.actions import Action, Value
from ..sensors.channels import Channels
from .errors import ConfigError
from .files import read_preset


def declared_table(
    name: str, senses: Channels, actions: Mapping[str, Action | Sequence[Value]]
) -> dict[str, Any]:
    """A config's table. Each sense counts alike, and pictures are seen as `tub` sees them."""
    try:
        declared = Action.declared(actions)
    except (ValueError, AttributeError) as error:
        raise ConfigError(f"skill {name!r}: {error}") from error
    if not (senses and declared):
        raise ConfigError(f"skill {name!r} needs at least one sense and one action")
    tub = read_preset("tub")["tub"]
    encoders: dict[str, Any] = {}
    reads: dict[str, float] = {}
    gists: dict[str, float] = {}
    for channel, kind in senses.items():
        port = f"{name}_{channel}"
        if kind == "picture":
            for sense, use, key in (
                ("contours",) * 3,
                ("view", "retina", "retina"),
                ("gist", "retina", "gist"),
            ):
                encoders[f"{channel}_{sense}"] = {"use": use, "channel": channel, **tub[key]}
            reads |= {f"{port}_contours": 1.0, f"{port}_view": 0.1}
            gists[f"{port}_gist"] = 1.0
        elif isinstance(kind, int) and not isinstance(kind, bool):
            encoders[channel] = {"use": "numbers", "channel": channel, "count": kind}
            reads[port] = 1.0
        else:
            raise ConfigError(f'sense {channel!r} is "picture" or a vector\'s size, not {kind!r}')

    area = tub["y"]["tub"] | {"reads": reads, "writes": list(declared)}
    table = {
        "channels": dict(senses),
        "actions": {action: asdict(it) for action, it in declared.items()},
        "encoders": encoders,
        "z": {action: _zone(it) for action, it in declared.items()},
        "y": {name: area},
        "doubt": {name: tub["doubt"]["tub"]},
        "smoothing": tub["smoothing"],
    }
    if gists:
        table["y"][f"{name}_scenes"] = tub["y"]["tub_scenes"] | {"reads": gists}
        table["doubt"][f"{name}_scenes"] = tub["doubt"]["tub_scenes"]
    if len(gists) < len(senses):  # numbers match far more closely than pictures do
        area |= {"winners": 8, "recruit_below": 0.9995}
        table["same_above"] = 0.999
    return table


def _zone(action: Action) -> dict[str, Any]:
    if not action.span:
        return {"size": len(action.choices)}
    low, high = action.span
    # Neither pain nor sweet may speed it up.
    return {
        "size": 9,
        "span": action.span,
        "tolerance": (high - low) / 20,
        "reinforced": not action.capped,
    }
