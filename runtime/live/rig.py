"""A rig: the devices and plug-ins of one run. They are never part of the brain."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from ...config import ConfigError
from ...config.errors import explained
from ...config.files import read_toml
from ...config.plugins import imported, look_in
from .checked import blamed


class Plugin(BaseModel, extra="allow"):
    """A user's own part. `use` is "package.module:Name", which is called with the other keys."""

    use: str = Field(pattern=r"^\w[\w.]*:\w+$")

    def make(self) -> Any:
        return blamed(self.use, imported(self.use))(**self.model_extra or {})


class Rig(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    camera: str | None = None
    webcam: str | None = None  # watches the teacher, beside a robot's own camera
    mic: str | None = None
    robot: str | None = None
    commands: str | None = None
    max_speed: float | None = Field(None, gt=0, le=1)
    skill: str | None = None  # the one that drives the body
    plugins: list[str] = []  # the encoders, decoders and rules that a brain may name
    unattended: bool = False
    body: Plugin | None = None
    teacher: Plugin | None = None
    observers: list[Plugin] = []

    @classmethod
    def load(cls, path: Path | None, **options: object) -> "Rig":
        """What the file says, unless an option says otherwise. Modules beside it can be used."""
        tables = read_toml(path) if path else {}
        if path:
            look_in(path.parent)
            for device in ("camera", "webcam", "mic"):
                if isinstance(name := tables.get(device), str) and (path.parent / name).is_file():
                    tables[device] = str(path.parent / name)
        try:
            rig = cls.model_validate(tables | {k: v for k, v in options.items() if v is not None})
        except ValidationError as error:
            raise ConfigError(
                f"{path or 'options'}: {explained(error)}. See docs/robots.md"
            ) from error
        if (rig.robot or rig.body) and rig.camera not in (None, "sim", "none") and not rig.webcam:
            rig.camera, rig.webcam = None, rig.camera
        if rig.webcam and not (rig.robot or rig.body or rig.camera == "sim"):
            raise ConfigError("--webcam goes with a robot or --camera sim. At a desk, use --camera")
        if sum(map(bool, (rig.camera, rig.robot, rig.body))) > 1:
            raise ConfigError(
                "--camera, --robot and a rig's [body] each give the picture. Keep one"
            )
        if rig.camera == rig.mic == "none":
            raise ConfigError("--camera none with --mic none leaves nothing to sense. Give one")
        return rig
