"""The encoders and decoders that a config names: Toddle's own, or a user's by import path."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError, create_model

from ..sensors.channels import Channel
from ..sensors.encoders.ahead import Ahead
from ..sensors.encoders.contours import Contours
from ..sensors.encoders.eye import Eye
from ..sensors.encoders.fovea import Fovea
from ..sensors.encoders.ground import Ground
from ..sensors.encoders.outline import Outline
from ..sensors.encoders.retina import Retina
from ..sensors.encoders.vector import Numbers
from .errors import ConfigError, explained

Plugins = Mapping[str, Callable[..., Any]]  # by import path: the user's code that a run may call

ENCODERS: dict[str, type] = {
    "ahead": Ahead,
    "contours": Contours,
    "eye": Eye,
    "fovea": Fovea,
    "ground": Ground,
    "numbers": Numbers,
    "outline": Outline,
    "retina": Retina,
}


@dataclass(frozen=True)
class Component:
    """It is only data, so a brain that holds one can be loaded without running anything."""

    use: str
    settings: dict[str, Any] = field(default_factory=dict)
    # An encoder also has these. Loading a config fills in its ports.
    channel: str = ""
    ports: dict[str, int] = field(default_factory=dict)

    def make(self, plugins: Plugins) -> Any:
        if self.use in ENCODERS:
            checker = create_model("Checker", __config__={"extra": "forbid"}, it=ENCODERS[self.use])
            try:
                return vars(checker(it=self.settings))["it"]
            except ValidationError as error:
                raise ConfigError(explained(error).replace("it", self.use, 1)) from error
        try:
            return trusted(self.use, plugins)(**self.settings)
        except TypeError as error:
            raise ConfigError(f"{self.use} cannot be made ({error}). Check its table") from error


@dataclass(frozen=True)
class Feed:
    """An encoder in its place in a skill."""

    encoder: Any
    channel: str
    ports: dict[str, str]  # from the encoder's name for each vector to its X port; "" if only one
    boxed: bool = False  # it sees only what is in the fovea's box


def trusted(path: str, plugins: Plugins) -> Callable[..., Any]:
    """A brain names code, but only a run's own config, rig or options can have it imported."""
    if path not in plugins:
        raise ConfigError(
            f"this brain was taught with {path!r}, and loading a brain runs no code. If you trust "
            f"that, give --plugin {path}, list it under `plugins` in a rig, "
            "or give it to toddle.open"
        )
    return plugins[path]


def sizes(encoder: Any) -> dict[str, int]:
    return dict(encoder.ports) if hasattr(encoder, "ports") else {"": encoder.size}


def usual_channel(encoder: Any) -> Channel:
    return encoder.count if isinstance(encoder, Numbers) else "picture"
