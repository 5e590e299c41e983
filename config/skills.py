"""A skill: how one kind of source meets the brain, and the zones and areas that learn from it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..dn_core import Area, Genome, Zone
from ..effectors.dodge import Dodge
from ..effectors.drive import Drive
from ..sensors.encoders import body
from ..sensors.encoders.cochlea import Cochlea
from ..sensors.encoders.contours import Contours
from ..sensors.encoders.fovea import Fovea
from ..sensors.encoders.retina import Retina
from ..sensors.encoders.speech import DelayLine
from ..sensors.encoders.windows import PLACES, Windows
from ..sensors.maps.route import Direction


@dataclass(frozen=True)
class Skill(ABC):
    z: dict[str, Zone]
    y: dict[str, Area]

    @property
    @abstractmethod
    def senses(self) -> dict[str, int]:
        """The size of each vector that it makes. Sense `view` of skill `tub` is port `tub_view`."""

    def _need(self, zone: str, *, continuous: bool) -> None:
        written = any(zone in area.writes for area in self.y.values())
        if not written or zone not in self.z or continuous != bool(self.z[zone].span):
            shape = "with a span" if continuous else "with no span"
            raise ValueError(f"it needs a zone {zone!r}, {shape}, that an area writes")


@dataclass(frozen=True)
class Driving(Skill):
    """A camera in, steering and throttle out.

    Its `glimpse` is the gist again, but never mirrored, for an area that learns what comes next.
    """

    retina: Retina = field(default_factory=Retina)
    gist: Retina = field(default_factory=lambda: Retina(width=12, height=9, luminance=0.15))
    contours: Contours | None = None
    windows: Windows | None = None  # with these it has attention
    smoothing: float = 0.0  # the share of the last tick's steering that is kept
    # By area: a best match below this share of its usual one makes the scene strange.
    doubt: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 0 <= self.smoothing < 1:
            raise ValueError("smoothing runs from 0 to below 1")
        for area, share in self.doubt.items():
            genes = self.y.get(area)
            if not genes or genes.reads.keys() & (self.z | self.y).keys() or not 0 <= share <= 1:
                raise ValueError(
                    f"doubt.{area} must name an area that reads only ports, and be 0 to 1"
                )
        for action in Drive._fields:
            self._need(action, continuous=True)
        if self.windows:
            for zone in ("place", "type", *Dodge._fields):
                self._need(zone, continuous=zone in Dodge._fields)
            sizes = {"place": PLACES, "scale": 2, "alarm": 1, "direction": len(Direction)}
            if any(zone not in self.z or self.z[zone].size != n for zone, n in sizes.items()):
                raise ValueError(f"attention needs zones of these sizes: {sizes}")

    @property
    def eyes(self) -> dict[str, Retina | Contours]:
        """The senses that take in the whole picture."""
        eyes = {"view": self.retina, "gist": self.gist, "contours": self.contours}
        return {sense: eye for sense, eye in eyes.items() if eye}

    @property
    def senses(self) -> dict[str, int]:
        local = {"windows": self.windows.size} if self.windows else {}
        ahead = {"glimpse": self.gist.size, "body": body.SIZE}
        return {sense: eye.size for sense, eye in self.eyes.items()} | ahead | local


@dataclass(frozen=True)
class Hearing(Skill):
    """Sound in, words out."""

    cochlea: Cochlea = field(default_factory=Cochlea)
    line: DelayLine = field(default_factory=DelayLine)
    sure_above: float = 0.0  # an utterance that matches less well, on average, is no word
    commands: dict[str, Literal["left", "right", "straight", "stop", "go"]] = field(
        default_factory=dict
    )

    def __post_init__(self) -> None:
        self._need("word", continuous=False)
        self._need("stage", continuous=True)

    @property
    def senses(self) -> dict[str, int]:
        return {"sound": self.line.taps * self.cochlea.bands}


@dataclass(frozen=True)
class Naming(Skill):
    """A camera in, the name of the thing in the box out."""

    fovea: Fovea = field(default_factory=Fovea)
    sure_above: float = 0.0  # a thing that matches less well is "nothing"

    def __post_init__(self) -> None:
        self._need("thing", continuous=False)

    @property
    def senses(self) -> dict[str, int]:
        return self.fovea.sizes


@dataclass(frozen=True)
class Config:
    """A brain's skills, each under the kind of source that it is for."""

    campus: Driving | None = None
    tub: Driving | None = None
    words: Hearing | None = None
    things: Naming | None = None

    def __post_init__(self) -> None:
        if self.campus:
            direction = self.campus.z.get("direction")
            if direction is None or direction.size != len(Direction) or direction.span:
                raise ValueError(f"campus needs a zone 'direction' of {len(Direction)} choices")
        for kind in self.skills:
            genes = self._genes(kind)
            genes.check_wiring()
            for name, area in genes.y.items():
                if not area.reads.keys() & genes.x.keys():
                    raise ValueError(f"area {name!r} must read one of {list(genes.x)}")
        self.genome()

    @property
    def skills(self) -> dict[str, Skill]:
        return {kind: skill for kind, skill in vars(self).items() if skill is not None}

    def with_skill(self, kind: str, skill: Skill) -> "Config":
        change: dict[str, Any] = {kind: skill}
        return replace(self, **change)

    def genome(self) -> Genome:
        genome = Genome()
        for kind in self.skills:
            genome |= self._genes(kind)
        return genome

    def _genes(self, kind: str) -> Genome:
        """Each skill has ports of its own, so its areas sleep while another's work."""
        skill = self.skills[kind]
        return Genome({f"{kind}_{sense}": n for sense, n in skill.senses.items()}, skill.z, skill.y)
