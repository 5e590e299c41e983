"""What every source is, and how one stands in for a body and a teacher."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ...effectors.guidance import Guidance, Value
from ...sensors.senses import Senses
from ..agent import Tick


class Moment(NamedTuple):
    """One tick of a source."""

    senses: Senses
    guidance: Guidance
    item: str  # the record or clip that it belongs to
    truth: Mapping[str, Value]  # what a test scores against, at the item's last tick
    done: float  # the share of the source that is behind it
    source: int = 0  # its place among a command's sources
    made_up: bool = False  # an altered copy of the item, which teaches but is never a test


class Source:
    kinds: tuple[str, ...]  # the skills that it is for
    period_s: float

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names: dict[str, set[str]] = {}  # by zone: the names that it teaches
        self.skipped: Counter[str] = Counter()  # by cause; complete once the moments have been read
        self.config: dict[str, Any] = {}  # of skills that have no preset
        self.notes: list[str] = []  # what else the user should know

    @property
    def unusable(self) -> list[str]:
        """The names that it turned out to have nothing for."""
        return []

    def moments(self) -> Iterator[Moment]:
        raise NotImplementedError

    def describe(self) -> dict[str, object]:
        raise NotImplementedError

    def heed(self, moment: Moment, tick: Tick) -> None:
        """See what the brain made of a moment."""


class Playback:
    """Moments as both body and teacher. Unless `teaching`, the answers stay out of the loop."""

    moment: Moment

    def __init__(self, moments: Iterable[Moment], *, teaching: bool) -> None:
        self._moments, self._teaching = iter(moments), teaching

    def sense(self) -> Senses | None:
        if (moment := next(self._moments, None)) is None:
            return None
        self.moment = moment
        return moment.senses

    def act(self, actions: object) -> None:
        """The past cannot be steered."""

    def guide(self, senses: Senses) -> Guidance:
        guidance = self.moment.guidance
        return guidance if self._teaching else replace(guidance.untaught(), drive=None, actions={})
