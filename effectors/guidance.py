"""A teacher's hand on the motor side: all that it may do in one tick."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from .drive import Drive

Value = float | str
NOTHING = "nothing"  # the name for no thing


@dataclass(frozen=True)
class Guidance:
    """Values are by zone: a name, a choice's number, or an action in the zone's units."""

    impose: Mapping[str, Value] = field(default_factory=dict)  # context; nothing is learned
    teach: Mapping[str, Value] = field(default_factory=dict)  # the right answer to this tick
    drive: Drive | None = None  # the teacher has the wheel, and the motors get this
    lesson: str | None = None  # what is learned from here on is a new lesson, from this source
    undo: bool = False  # take back the latest lesson first
    skills: Sequence[str] | None = None  # which of the skills in use attend; by default, all
    glances: Sequence[Mapping[str, Value]] = ()  # what is at other places than the one attended to
    mirrored: bool = False  # the driving lesson holds in a mirror too, with left for right
    top_speed: float = 1.0  # the cap on throttle, whoever drives; 0 holds the robot still
    reward: float = 0.0  # for what it has just done, from −1 (pain) to 1 (sweet)
    practice: bool = False  # it learns from its own driving, and from its bumps
    dream: bool = False  # its senses are cut, and it stands still and runs on its predictions
    truth: Mapping[str, float] = field(default_factory=dict)  # for probes; the brain never sees it

    def untaught(self) -> "Guidance":
        """Without all that the network would learn from."""
        return replace(self, teach={}, glances=(), reward=0.0, practice=False)

    def taught(self, zones: Collection[str]) -> dict[str, Value]:
        return {zone: value for zone, value in self.teach.items() if zone in zones}
