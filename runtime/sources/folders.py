"""A folder of examples as a source: pictures and videos of things, or spoken words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...effectors.guidance import Guidance
from ...sensors.files import clips, video
from ...sensors.files.folders import UNREADABLE_PICTURES, Example, empty_names
from ...sensors.senses import SOUND_HZ, Senses, SourceError
from ..agent import Tick
from .part import Part
from .source import Moment, Source

BLOCK = SOUND_HZ // 25
FRAME_S = 0.1  # a video gives a picture this often


class FolderSource(Source):
    """It is of words or of things, whichever it has more files of.

    A part is taken of each name's files. Names take turns, as a teacher would have them.
    """

    period_s = BLOCK / SOUND_HZ

    def __init__(self, path: Path, folder: Path, found: list[Example], part: Part) -> None:
        super().__init__(path)
        self._folder, spoken = folder, 2 * sum(it.kind == "sound" for it in found) >= len(found)
        self.kinds, self._zone = (("words",), "word") if spoken else (("things",), "thing")
        by_name: dict[str, list[Example]] = {}
        for example in found:
            if (example.kind == "sound") == spoken:
                by_name.setdefault(example.name, []).append(example)
            else:
                self.skipped["picture among sounds" if spoken else "sound among pictures"] += 1
        turns = [turn for its in by_name.values() for turn in enumerate(its[part.of(len(its))])]
        self._examples = [example for _, example in sorted(turns)]
        self.names = {self._zone: {example.name for example in self._examples}}
        self._unused = {*(it.name for it in found), *empty_names(folder, found)}
        self._used: Counter[str] = Counter()

    @property
    def unusable(self) -> list[str]:
        return sorted(name for name in self._unused if self._used[name] <= 0)

    def moments(self) -> Iterator[Moment]:
        self._used.clear()
        for done, example in enumerate(self._examples, 1):
            guidance = Guidance(teach={self._zone: example.name}, skills=self.kinds)
            item = example.path.relative_to(self._folder).as_posix()
            moment = Moment(Senses(), guidance, item, guidance.teach, done / len(self._examples))
            try:
                yield from {"sound": self._clip, "picture": self._picture, "video": self._video}[
                    example.kind
                ](example, moment)
                self._used[example.name] += 1
            except SourceError as error:
                self.skipped[str(error).removeprefix(f"{example.path}: ").partition(". ")[0]] += 1

    def heed(self, moment: Moment, tick: Tick) -> None:
        if any(thought.state == "unheard" for thought in tick.thoughts.values()):
            self.skipped["no spoken word in the clip"] += 1
            self._used[str(moment.truth["word"])] -= 1

    def describe(self) -> dict[str, object]:
        for _ in self.moments():  # so that what cannot be read is counted
            pass
        files = "clips" if self._zone == "word" else "files"
        return {
            "kind": self.kinds[0],
            files: self._used.total(),
            self.kinds[0]: sorted(+self._used),
        }

    def _clip(self, example: Example, moment: Moment) -> Iterator[Moment]:
        """Played into the loop as a microphone would. The last tick ends the teaching."""
        if not np.any(sound := clips.read(example.path)):
            raise SourceError("silent clip")
        sound = clips.between_pauses(sound)
        for start in range(0, len(sound), BLOCK):
            senses = Senses(sound=sound[start : start + BLOCK], fresh=not start)
            yield moment._replace(senses=senses, truth={})
        yield moment._replace(guidance=replace(moment.guidance, teach={}))

    def _picture(self, example: Example, moment: Moment) -> Iterator[Moment]:
        if (suffix := example.path.suffix.lower()) in UNREADABLE_PICTURES:
            raise SourceError(f"{suffix} picture, which must be exported as JPEG")
        if (rgb := video.picture(example.path, video.FRAME_SIDE)) is None:
            raise SourceError("damaged picture")
        yield moment._replace(senses=Senses(rgb, fresh=True, cropped=True))

    def _video(self, example: Example, moment: Moment) -> Iterator[Moment]:
        for at_s, rgb in video.video(example.path, FRAME_S):
            senses = Senses(rgb, fresh=not at_s, cropped=True)
            yield moment._replace(senses=senses, item=f"{moment.item}#t={at_s:.2f}")
