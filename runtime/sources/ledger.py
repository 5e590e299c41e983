"""Follows a recording's lessons, to know which still stood at its end, and under what names."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace

from ...effectors.actions import Values
from ...effectors.guidance import Guidance
from ..brain.names import known_as
from ..recording import Header, RecordedTick


@dataclass
class LessonStretch:
    """The ticks from one lesson's start to the next's."""

    start: int
    number: int = 0  # none, until something is learned
    names: dict[tuple[str, str], str] = field(default_factory=dict)  # from zone and name, as taught
    forgotten: int = 0


class Ledger:
    def __init__(self, header: Header) -> None:
        self._stretches, self._acts = [LessonStretch(0)], 0
        self._numbered = header.version > 1

    def follow(self, tick: RecordedTick) -> None:
        told = tick.guidance
        if told.undo or told.edit:
            self._edit(**(told.edit or {"do": "forget"}))  # type: ignore[arg-type]
        if told.undo or told.edit or told.lesson:
            self._stretches.append(LessonStretch(tick.number))
        latest = self._stretches[-1]
        for values in (told.teach, *told.glances):
            latest.names |= {(zone, it): it for zone, it in values.items() if isinstance(it, str)}
        if tick.began_lesson:  # a word's may begin after the next stretch has
            waiting = next(
                (it for it in self._stretches[-2:] if it.names and not it.number), latest
            )
            waiting.number = int(tick.began_lesson) if self._numbered else len(self._stretches)

    def names(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for stretch in self._stretches:
            for (zone, _), name in () if stretch.forgotten else stretch.names.items():
                found.setdefault(zone, set()).add(name)
        return found

    def as_it_ended(self, tick: RecordedTick) -> Guidance:
        """A tick's guidance, without what was later forgotten, and with later names."""
        stretch = self._stretches[
            bisect_right(self._stretches, tick.number, key=lambda it: it.start) - 1
        ]
        if stretch.forgotten:
            return tick.guidance.untaught()

        def renamed(values: Values) -> Values:
            return {zone: stretch.names.get((zone, str(it)), it) for zone, it in values.items()}

        told = tick.guidance
        return replace(told, teach=renamed(told.teach), glances=[*map(renamed, told.glances)])

    def _edit(
        self, do: str, lesson: int | None = None, name: str = "", old: str = "", new: str = ""
    ) -> None:
        numbered = [it for it in self._stretches if it.number and lesson in (None, it.number)]
        standing = [it for it in numbered if not it.forgotten]
        if do == "forget":
            self._acts += 1
            for it in (
                [it for it in standing if known_as(name, it.names.values())]
                if name
                else standing[-1:]
            ):
                it.forgotten = self._acts
        elif do == "restore":
            last = max((it.forgotten for it in numbered), default=0)
            for it in (it for it in numbered if it.forgotten == last > 0):
                it.forgotten = 0
        elif do == "purge":
            for it in (it for it in numbered if it.forgotten):
                it.forgotten = -1
        for it in standing if do == "rename" else ():
            it.names = {key: new if known_as(old, [now]) else now for key, now in it.names.items()}
