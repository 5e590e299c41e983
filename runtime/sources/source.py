"""What every source is, and how one stands in for a body and a teacher."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

from ...effectors.drive import Drive
from ...effectors.guidance import Guidance, Value
from ...sensors.senses import Senses


class Moment(NamedTuple):
    """One tick of a source."""

    senses: Senses
    guidance: Guidance
    item: str  # the record or clip that it belongs to
    truth: Mapping[str, Value]  # what a test scores against
    done: float  # the share of the source that is behind it


class Source(Protocol):
    path: Path
    kinds: tuple[str, ...]  # the skills that it is for
    period_s: float
    names: dict[str, set[str]]  # by zone: the names that it teaches
    skipped: Counter[str]  # by cause; complete once the moments have been read

    def moments(self) -> Iterator[Moment]: ...

    def describe(self) -> dict[str, object]: ...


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

    def act(self, drive: Drive) -> None:
        """The past cannot be steered."""

    def guide(self, senses: Senses) -> Guidance:
        guidance = self.moment.guidance
        return guidance if self._teaching else replace(guidance.untaught(), drive=None)
