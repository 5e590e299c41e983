"""Donkeycar v2 tubs, as they are found in the wild."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ..senses import Image, SourceError
from .video import picture

OUT_OF_RANGE = "steering or throttle far beyond ±1"
AUTOPILOT_MODES = ("local", "local_angle")  # the recorded stick was not steering the car


class Record(NamedTuple):
    number: int  # the catalog's `_index`
    image: str  # its file's name
    steering: float
    throttle: float


class Tub:
    """The records that the manifest owns, in order. `skipped` counts the rest, by cause."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.skipped: Counter[str] = Counter()
        catalogs, self._deleted = self._manifest()
        self.records = [record for name in catalogs for record in self._catalog(name)]
        if self.skipped[OUT_OF_RANGE] > len(self.records) / 10:
            raise SourceError(
                f"{folder}: many records have {OUT_OF_RANGE}, so it seems to be in degrees or "
                "percent. Scale user/angle and user/throttle to run from −1 to 1"
            )

    def picture(self, record: Record) -> Image | None:
        """A record's picture, or None if it turns out to be damaged."""
        return picture(self.folder / "images" / record.image)

    def usable(self) -> list[tuple[Image, Record]]:
        """Every undamaged picture with its record, all in memory at once."""
        return [(it, record) for record in self.records if (it := self.picture(record)) is not None]

    def _manifest(self) -> tuple[list[str], set[int]]:
        """A manifest is five JSON lines, and the last lists the catalogs and deleted records."""
        path = self.folder / "manifest.json"
        try:
            lines = path.read_bytes().splitlines()
            contents = json.loads([line for line in lines if line.strip()][-1])
            return list(map(_file_name, contents["paths"])), set(
                contents.get("deleted_indexes", ())
            )
        except (ValueError, LookupError, TypeError) as error:
            raise SourceError(
                f"{path}: damaged, since its last line does not list the tub's catalogs. "
                'Restore it, or end it with a line such as {"paths": ["catalog_0.catalog"]}'
            ) from error

    def _catalog(self, name: str) -> Iterator[Record]:
        path = self.folder / name
        if not path.is_file():
            self.skipped["missing catalog"] += 1
            return
        with path.open("rb") as lines:
            # A power cut can leave a run of zero bytes, with the next record straight after.
            for line in filter(bytes.strip, lines):
                record = self._record(line.lstrip(b"\0"))
                if isinstance(record, Record):
                    yield record
                else:
                    self.skipped[record] += 1

    def _record(self, line: bytes) -> Record | str:
        """The record on a catalog's line, or why it cannot be used."""
        try:
            fields = json.loads(line)
            number = int(fields["_index"])
        except (ValueError, LookupError, TypeError, OverflowError):
            return "torn line"
        if number in self._deleted:
            return "deleted"
        if fields.get("user/mode") in AUTOPILOT_MODES:
            return "steered by an autopilot"
        try:
            action = float(fields["user/angle"]), float(fields["user/throttle"])
        except (ValueError, LookupError, TypeError):
            return "no steering or throttle"
        if not all(map(math.isfinite, action)):
            return "no steering or throttle"
        if max(map(abs, action)) > 1.5:  # some sticks overshoot a little
            return OUT_OF_RANGE
        image = _file_name(str(fields.get("cam/image_array")))
        path = self.folder / "images" / image
        if not path.is_file():
            return "missing image"
        return Record(number, image, *action) if path.stat().st_size else "empty image"


def _file_name(path: str) -> str:
    """The last part of a path from any system, so that a tub cannot point outside itself."""
    return PureWindowsPath(path).name
