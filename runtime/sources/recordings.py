"""A recording as a source, so that an old run can teach or test any brain."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..recording import Recording
from .part import Part
from .source import Moment


class RecordingSource:
    """All of it is one lesson. Lessons that were taken back while it was recorded are left out."""

    def __init__(self, path: Path, part: Part) -> None:
        self.path, self._recording = path, Recording(path)
        self.kinds, self.period_s = self._recording.header.kinds, self._recording.header.period_s
        self.names: dict[str, set[str]] = {}
        self._undone: list[range] = []
        self._count = self.taught_ticks = 0
        begun: list[int] = []
        for tick in self._recording.ticks(senses=False):
            if tick.guidance.undo and begun:
                self._undone.append(range(begun.pop(), tick.number))
            if tick.began_lesson:
                begun.append(tick.number)
            for lesson in (tick.guidance.teach, *tick.guidance.glances):
                for zone, value in lesson.items():
                    if isinstance(value, str):
                        self.names.setdefault(zone, set()).add(value)
            self._count += 1
            self.taught_ticks += bool(tick.guidance.teach)
        self._part = part.of(self._count)
        self.skipped = +Counter(
            {"damaged tick": self._recording.damaged, "cut-off end": int(self._recording.cut)}
        )

    def moments(self) -> Iterator[Moment]:
        start, stop = self._part.start, self._part.stop
        for done, tick in enumerate(islice(self._recording.ticks(), start, stop), 1):
            undone = any(tick.number in stretch for stretch in self._undone)
            guidance = tick.guidance.untaught() if undone else tick.guidance
            skills = guidance.skills or self.kinds
            guidance = replace(guidance, lesson=None, undo=False, skills=skills)
            # A word is taught all through an utterance, but can be scored only where it ends.
            ended = tick.states.get("words") in ("word", "unknown")
            truth = {
                zone: value for zone, value in guidance.teach.items() if ended or zone != "word"
            }
            senses = replace(
                tick.senses, fresh=tick.senses.fresh or done == 1 or tick.guidance.undo
            )
            yield Moment(senses, guidance, str(tick.number), truth, done / (stop - start))

    def describe(self) -> dict[str, object]:
        header = self._recording.header
        return {
            "kind": "recording",
            "source": header.source,
            "skills": list(self.kinds),
            "ticks": self._count,
            "taught_ticks": self.taught_ticks,
            "began_from": {"brain": header.brain, "digest": header.digest},
            "cut": self._recording.cut,
        }
