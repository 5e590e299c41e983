"""A teacher's hand on the motor side: all that it may do in one tick."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .actions import Value, Values
from .drive import Drive

__all__ = ["NOTHING", "Guidance", "Value"]

NOTHING = "nothing"  # the name for no thing


@dataclass(frozen=True)
class Guidance:
    """Values are by zone: a name, a choice's number, or an action in the zone's units."""

    impose: Values = field(default_factory=dict)  # context; nothing is learned
    teach: Values = field(default_factory=dict)  # the right answer to this tick
    drive: Drive | None = None  # the teacher has the wheel, and a car's motors get this
    lesson: str | None = None  # what is learned from here on is a new lesson, from this source
    undo: bool = False  # take back the latest lesson first
    skills: Sequence[str] | None = None  # which of the skills in use attend; by default, all
    glances: Sequence[Values] = ()  # what is at other places than the one attended to
    mirrored: bool = False  # the driving lesson holds in a mirror too, with left for right
    top_speed: float = 1.0  # the cap on throttle, whoever drives; 0 holds the robot still
    reward: float = 0.0  # for what it has just done, from −1 (pain) to 1 (sweet)
    practice: bool = False  # it learns from its own driving, and from its bumps
    dream: bool = False  # its senses are cut, and it stands still and runs on its predictions
    truth: Mapping[str, float] = field(default_factory=dict)  # for probes; the brain never sees it
    actions: Values = field(default_factory=dict)  # as `drive`, for a body with other actions
    edit: Mapping[str, int | str] = field(default_factory=dict)  # to lessons: see `Brain.edit`
    reckless: bool = False  # it drives on through strange scenes
    config: Mapping[str, Any] = field(default_factory=dict)  # given when `skills` names a new one
    # By skill, how many of its slow encoder's results come in. With None, the tick waits for all.
    encoded: Mapping[str, int] | None = None

    @property
    def wheel(self) -> dict[str, Value]:
        """The actions that the teacher has in hand."""
        return {**(Drive(*self.drive)._asdict() if self.drive else {}), **self.actions}

    def untaught(self) -> "Guidance":
        """Without all that the network would learn from."""
        return replace(self, teach={}, glances=(), reward=0.0, practice=False)

    def taught(self, zones: Collection[str]) -> dict[str, Value]:
        return {zone: value for zone, value in self.teach.items() if zone in zones}
