"""A recording as a source, so that an old run can teach or test any brain."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ...effectors.actions import Value
from ..recording import Recording
from .ledger import Ledger
from .part import Part
from .source import Moment, Source


class RecordingSource(Source):
    """All of it is one lesson. Lessons that were taken back while it was recorded are left out."""

    def __init__(self, path: Path, part: Part) -> None:
        super().__init__(path)
        self._recording = Recording(path)
        header = self._recording.header
        self.period_s, self.config, skills = header.period_s, header.config, list(header.kinds)
        self._count = self.taught_ticks = 0
        lessons = Ledger(header)
        for tick in self._recording.ticks(senses=False):
            lessons.follow(tick)
            if tick.guidance.config:
                self.config, skills = (
                    dict(tick.guidance.config),
                    [*skills, *(tick.guidance.skills or ())],
                )
            self._count += 1
            self.taught_ticks += bool(tick.guidance.teach)
        self.kinds, self._lessons, self.names = (
            tuple(dict.fromkeys(skills)),
            lessons,
            lessons.names(),
        )
        self._part = part.of(self._count)
        self.skipped = +Counter(
            {"damaged tick": self._recording.damaged, "cut-off end": int(self._recording.cut)}
        )

    def moments(self) -> Iterator[Moment]:
        start, stop = self._part.start, self._part.stop
        word: dict[str, Value] = {}
        for done, tick in enumerate(islice(self._recording.ticks(), start, stop), 1):
            told = self._lessons.as_it_ended(tick)
            skills = self.kinds if told.skills is None else told.skills
            guidance = replace(
                told, lesson=None, undo=False, edit={}, config={}, encoded=None, skills=skills
            )
            # A word is taught all through an utterance, but can be scored only where it ends.
            truth = dict(guidance.teach)
            word = {"word": truth.pop("word")} if "word" in truth else word
            if any(
                state in ("word", "unknown", "learned")
                for skill, state in tick.states.items()
                if skill != "things"
            ):
                truth, word = truth | word, {}
            fresh = tick.senses.fresh or done == 1 or bool(told.undo or told.edit)
            yield Moment(
                replace(tick.senses, fresh=fresh),
                guidance,
                str(tick.number),
                truth,
                done / (stop - start),
            )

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
