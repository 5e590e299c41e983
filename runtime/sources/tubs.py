"""A tub as a source: one record is one tick."""

from collections.abc import Iterator
from pathlib import Path

from ...effectors.drive import Drive
from ...effectors.guidance import Guidance
from ...sensors.files.tub import Tub
from ...sensors.senses import Senses
from .part import Part
from .source import Moment, Source


class TubSource(Source):
    kinds = ("tub",)
    period_s = 1 / 20  # Donkeycar's default; a tub's own timestamps cannot be trusted

    def __init__(self, path: Path, folder: Path, part: Part) -> None:
        super().__init__(path)
        self._tub = Tub(folder)
        self.skipped = self._tub.skipped
        self._records = self._tub.records[part.of(len(self._tub.records))]

    def moments(self) -> Iterator[Moment]:
        fresh = True
        for done, record in enumerate(self._records, 1):
            if (picture := self._tub.picture(record)) is None:
                self.skipped["damaged image"] += 1
                continue
            drive = Drive(record.steering, record.throttle)
            senses = Senses(picture, fresh=fresh)
            guidance = Guidance(teach=drive._asdict(), drive=drive, skills=self.kinds)
            yield Moment(
                senses, guidance, str(record.number), guidance.teach, done / len(self._records)
            )
            fresh = False

    def describe(self) -> dict[str, object]:
        return {"kind": "tub", "records": len(self._records)}
