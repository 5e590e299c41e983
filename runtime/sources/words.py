"""A folder of words as a source: each clip is played into the loop as a microphone would."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ...effectors.guidance import Guidance
from ...sensors.files import clips
from ...sensors.senses import SOUND_HZ, Senses, SourceError
from .part import Part
from .source import Moment

BLOCK = SOUND_HZ // 25


class WordSource:
    """A part is taken of each word's clips. Words take turns, as a teacher would have them."""

    kinds: tuple[str, ...] = ("words",)
    period_s = BLOCK / SOUND_HZ

    def __init__(self, path: Path, part: Part) -> None:
        self.path = path
        self.skipped: Counter[str] = Counter()
        found = clips.clips(path)
        if all(clip.path.parent.parent != path for clip in found):
            raise SourceError(
                f"{path}: its sound files are more than one folder down, so it is not clear which "
                f"are the words. Give the folder above those, such as {found[0].path.parents[1]}"
            )
        words = [list(group) for _, group in groupby(found, lambda clip: clip.word)]
        turns = [turn for word in words for turn in enumerate(word[part.of(len(word))])]
        self._clips = [clip for _, clip in sorted(turns)]
        self.names = {"word": {clip.word for clip in self._clips}}

    def moments(self) -> Iterator[Moment]:
        for done, (path, word) in enumerate(self._clips, 1):
            try:
                sound = clips.read(path)
            except SourceError:
                self.skipped["unreadable or overlong clip"] += 1
                continue
            if not sound.any():
                self.skipped["silent clip"] += 1
                continue
            sound = clips.between_pauses(sound)
            guidance = Guidance(teach={"word": word}, skills=self.kinds)
            item = path.relative_to(self.path).as_posix()
            for start in range(0, len(sound), BLOCK):
                senses = Senses(sound=sound[start : start + BLOCK], fresh=not start)
                yield Moment(senses, guidance, item, guidance.teach, done / len(self._clips))

    def describe(self) -> dict[str, object]:
        return {"kind": "words", "clips": len(self._clips), "words": sorted(self.names["word"])}
