"""A skill is data: encoders, zones, areas and decoders, under any name."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ..dn_core import Area, Genome, Zone
from ..effectors.actions import Action
from ..effectors.dodge import Dodge
from ..effectors.drive import CAR
from ..sensors.channels import Channel
from ..sensors.encoders import body
from ..sensors.encoders.cochlea import Cochlea
from ..sensors.encoders.contours import Contours
from ..sensors.encoders.ear import Ear
from ..sensors.encoders.eye import Eye
from ..sensors.encoders.fixations import Fixations
from ..sensors.encoders.fovea import Fovea
from ..sensors.encoders.ground import Ground, Verges
from ..sensors.encoders.outline import Outline
from ..sensors.encoders.patches import Patches
from ..sensors.encoders.places import COLUMNS, PLACES, WHERE
from ..sensors.encoders.retina import Retina
from ..sensors.encoders.shapes import Shapes
from ..sensors.encoders.speech import DelayLine
from ..sensors.encoders.windows import Windows
from ..sensors.maps.route import Direction
from .parts import Component, Feed, Plugins, sizes

Order = Literal["left", "right", "straight", "stop", "go"]

# Zones whose neurons get names as they are taught, and the first neuron that does.
NAMED = {"thing": 0, "type": 0, "word": 2}
REACTIONS = ("alarm", "pass_side", *Dodge._fields)
ATTENTION = ("place", "type", *REACTIONS)
CAMERA_ENCODERS = (
    *("retina", "gist", "contours", "ground", "verges"),
    *("shapes", "patches", "windows", "fixations"),
    *("fovea", "outline", "eye"),
)
WINDOW_OF = {"focus": "shapes", "patch": "patches"}  # each is the attended one of a row
FOCUSED = ("where", "beside", *WINDOW_OF)  # the senses that are about the attended thing
SINCE = 5  # cells that code the time since a word or a thing


@dataclass(frozen=True)
class Skill:
    """docs/config.md explains each key. Sense `view` of skill `tub` is port `tub_view`."""

    z: dict[str, Zone]
    y: dict[str, Area]
    channels: dict[str, Channel] = field(default_factory=dict)  # beside the camera and the sound
    actions: dict[str, Action] = field(default_factory=dict)  # the zones that drive a body
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)  # zones' neurons, by name
    rules: dict[str, dict[str, str]] = field(default_factory=dict)  # by area, as import paths

    # Encoders of the camera,
    retina: Retina | None = None
    gist: Retina | None = None
    contours: Contours | None = None
    ground: Ground | None = None
    verges: Verges | None = None
    shapes: Shapes | None = None  # these three give attention a window at each place
    patches: Patches | None = None
    windows: Windows | None = None
    fixations: Fixations | None = None
    # of what is in the fovea's box,
    fovea: Fovea | None = None
    outline: Outline | None = None
    eye: Eye | None = None
    # of the sound,
    cochlea: Cochlea | None = None
    line: DelayLine | None = None
    ear: Ear | None = None  # with none, it names whole utterances between silences
    # and of any channel.
    encoders: dict[str, Component] = field(default_factory=dict)

    smoothing: float = 0.0  # the share of the last tick's steering that is kept
    steadiness: float = 0.0  # and of the earlier votes for a name
    priming: float = 1.0  # how many times a vote counts, if it is for the turn that is announced
    # By area: a best match below this share of its usual one makes the scene strange.
    doubt: dict[str, float] = field(default_factory=dict)
    sure_above: float = 0.0  # below this match, it names nothing
    found_above: float = 0.15  # with less pull than this, attention finds nothing
    order_above: dict[Order, float] = field(default_factory=dict)  # in its place, for commands
    stop_area: str = ""  # the one area that names the word to stop, and no other word
    same_above: float = 0.97  # a memory that matches this well is of the very same scene
    commands: dict[str, Order] = field(default_factory=dict)
    decoders: tuple[Component, ...] = ()
    serves: str = ""  # another skill, for which this one holds what words or things mean

    def __post_init__(self) -> None:
        if not (0 <= self.smoothing < 1 and 0 <= self.steadiness < 1):
            raise ValueError("smoothing and steadiness run from 0 to below 1")
        if not 1 <= self.priming <= 100:
            raise ValueError("priming runs from 1 to 100")
        if self.priming > 1:
            self._need("steering", continuous=True)
            if "direction" not in self.z or self.z["direction"].size != len(Direction):
                raise ValueError(f"priming needs a zone 'direction' of {len(Direction)} choices")
        for area, share in self.doubt.items():
            genes = self.y.get(area)
            if not genes or genes.reads.keys() & (self.z | self.y).keys() or not 0 <= share <= 1:
                raise ValueError(
                    f"doubt.{area} must name an area that reads only ports, and be 0 to 1"
                )
        for name, action in self.actions.items():
            self._need(name, continuous=bool(action.span))
        for zone, names in self.names.items():
            if zone not in self.z or self.z[zone].span or self.z[zone].size != len(names):
                raise ValueError(f"zone {zone!r} needs a neuron for each of its choices")
        if self.fovea:
            self._need("thing", continuous=False)
        elif self.eye or self.outline:
            raise ValueError("an eye or an outline looks into the fovea's box, so add a fovea")
        if self.cochlea or self.line or self.ear:
            if not (self.cochlea and self.line) or any(self._own_encoders()) or self.encoders:
                raise ValueError("hearing needs a cochlea and a line, and a skill of its own")
            self._need("word", continuous=False)
            self._need("stage", continuous=True)
        if self.stop_area and self.stop_area not in self.y:
            raise ValueError(f"stop_area must be one of {list(self.y)}")
        if self.windows:
            for zone in ("place", "type", *Dodge._fields):
                self._need(zone, continuous=zone in Dodge._fields)
            sizes = {"place": PLACES, "scale": 2, "alarm": 1, "direction": len(Direction)}
            if any(zone not in self.z or self.z[zone].size != n for zone, n in sizes.items()):
                raise ValueError(f"attention needs zones of these sizes: {sizes}")
        elif self.attends:
            self._need("type", continuous=False)
            if "scale" not in self.z or self.z["place"].size != PLACES:
                raise ValueError(f"attention needs a zone 'scale', and a 'place' of {PLACES}")
            if "brake" in self.z and not (self.shapes and self.actions.keys() == CAR.keys()):
                raise ValueError("to dodge it needs shapes, steering and throttle")

    @cached_property
    def attends(self) -> bool:
        return bool(self.windows) or any(area.scans == "place" for area in self.y.values())

    @cached_property
    def cues(self) -> list[str]:
        """Those of its zones whose names can come to mean something."""
        return [zone for zone in ("word", "thing") if zone in self.written]

    def order(self, word: str) -> Order | None:
        """What `commands` makes of a word."""
        return {it.casefold(): order for it, order in self.commands.items()}.get(word.casefold())

    @cached_property
    def names(self) -> dict[str, tuple[str, ...]]:
        """By zone, its choices, where they are fixed."""
        return self.choices | {name: it.choices for name, it in self.actions.items() if it.choices}

    @cached_property
    def written(self) -> list[str]:
        """The zones that its areas predict, which are those that can be taught."""
        return [
            zone for zone in self.z if any(zone in (*it.writes, it.scans) for it in self.y.values())
        ]

    @cached_property
    def inputs(self) -> dict[str, Channel]:
        """The channels that it reads."""
        if self.cochlea:
            return {"sound": "sound"}
        camera = ["camera"] if any(self._own_encoders()) else []
        used = [*camera, *(part.channel for part in self.encoders.values())]
        return {name: self.channels.get(name, "picture") for name in used}

    @cached_property
    def senses(self) -> dict[str, int]:
        """The size of each vector that it makes."""
        if self.serves:
            return {"since": SINCE}
        if self.cochlea and self.line:
            return {
                "sound": self.line.taps * self.cochlea.bands,
                **(self.ear.ports if self.ear else {}),
            }
        found = {
            key or sense: n for sense, it in self._own_encoders() for key, n in sizes(it).items()
        }
        for name, part in self.encoders.items():
            found |= {_joined(name, key): size for key, size in part.ports.items()}
        if self.shapes:
            found |= {one: found[it] // PLACES for one, it in WINDOW_OF.items() if it in found}
            found["where"] = WHERE
            found |= {"beside": self.ground.height * self.ground.flank} if self.ground else {}
        if self.fixations:
            found["fixation"] = self.fixations.size // COLUMNS
        # A `glimpse` is the gist again, but never mirrored, for an area that learns what is next.
        return found | ({"glimpse": self.gist.size, "body": body.SIZE} if self.gist else {})

    @property
    def plugins(self) -> set[str]:
        """The import paths of the user's code that it needs."""
        parts = [part.use for part in (*self.encoders.values(), *self.decoders) if ":" in part.use]
        return {*parts, *(path for rules in self.rules.values() for path in rules.values())}

    def feeds(self, name: str, plugins: Plugins) -> list[Feed]:
        """Its encoders, ready to use, but for those of sound."""
        feeds = [
            Feed(
                it,
                "camera",
                {key: f"{name}_{key or sense}" for key in sizes(it)},
                sense in ("eye", "outline"),
            )
            for sense, it in self._own_encoders()
        ]
        for sense, part in self.encoders.items():
            if sizes(encoder := part.make(plugins)) != part.ports:
                raise ValueError(f"{part.use} now gives {sizes(encoder)}, and gave {part.ports}")
            ports = {key: _joined(name, sense, key) for key in part.ports}
            feeds.append(Feed(encoder, part.channel, ports))
        return feeds

    def _own_encoders(self) -> Iterator[tuple[str, Any]]:
        for key in CAMERA_ENCODERS:
            if encoder := getattr(self, key):
                yield "view" if key == "retina" else key, encoder

    def _need(self, zone: str, *, continuous: bool) -> None:
        if zone not in self.written or continuous != bool(self.z[zone].span):
            shape = "with a span" if continuous else "with no span"
            raise ValueError(f"it needs a zone {zone!r}, {shape}, that an area writes")


@dataclass(frozen=True)
class Config:
    """A brain's skills, by name."""

    skills: dict[str, Skill] = field(default_factory=dict)

    def __post_init__(self) -> None:
        (genome := self.genome()).check_wiring()
        direction = genome.z.get("direction")
        if "campus" in self.skills and (
            direction is None or direction.size != len(Direction) or direction.span
        ):
            raise ValueError(f"campus needs a zone 'direction' of {len(Direction)} choices")
        for name, skill in self.skills.items():
            if not name.isidentifier():
                raise ValueError(f"a skill's name is letters, digits and _, not {name!r}")
            ports = list(self._genes(name).x)
            for area, genes in skill.y.items():
                if not genes.reads.keys() & ports:
                    raise ValueError(f"area {area!r} must read one of {ports}")

    @cached_property
    def choices(self) -> dict[str, tuple[str, ...]]:
        """By zone, where they are fixed."""
        return {zone: it for skill in self.skills.values() for zone, it in skill.names.items()}

    @cached_property
    def zones(self) -> dict[str, Zone]:
        return dict(self.genome().z)

    def with_skill(self, name: str, skill: Skill) -> "Config":
        return Config(self.skills | {name: skill})

    def genome(self) -> Genome:
        genome = Genome()
        for name in self.skills:
            genome |= self._genes(name)
        return genome

    def _genes(self, name: str) -> Genome:
        """Each skill has ports of its own, so its areas sleep while another's work."""
        skill = self.skills[name]
        return Genome({f"{name}_{sense}": n for sense, n in skill.senses.items()}, skill.z, skill.y)


def _joined(*names: str) -> str:
    return "_".join(filter(None, names))
