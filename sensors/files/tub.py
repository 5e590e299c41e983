"""Donkeycar tubs, v1 and v2, as they are found in the wild."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from ..senses import Image, SourceError
from .video import picture

OUT_OF_RANGE = "steering or throttle far beyond ±1"
STEERING, THROTTLE = ("user/angle", "user/steering", "steering"), ("user/throttle", "throttle")
AUTOPILOT_MODES = ("local", "local_angle")  # the recorded stick was not steering the car


class Record(NamedTuple):
    number: int  # the catalog's `_index`
    image: str  # its file's name
    steering: float
    throttle: float


class Tub:
    """The records that the manifest owns, in order. `skipped` counts the rest, by cause."""

    def __init__(self, folder: Path) -> None:
        if not is_tub(folder):
            raise SourceError(
                f"{folder}: not a tub. One has a manifest.json, or record_N.json files"
            )
        self.folder = folder
        self.skipped: Counter[str] = Counter()
        if (folder / "manifest.json").exists():
            catalogs, self._deleted = self._manifest()
            self._images = folder / "images"
            lines = ((None, line) for name in catalogs for line in self._catalog(name))
            self.records = list(self._usable(lines))
        else:
            self._images, self._deleted = folder, self._excluded()
            files = sorted((int(it.stem[7:]), it) for it in _v1_records(folder))
            self.records = list(self._usable((number, it.read_bytes()) for number, it in files))
        if self.skipped[OUT_OF_RANGE] > len(self.records) / 10:
            raise SourceError(
                f"{folder}: many records have {OUT_OF_RANGE}, so it seems to be in degrees or "
                "percent. Scale user/angle and user/throttle to run from −1 to 1"
            )

    def picture(self, record: Record) -> Image | None:
        """A record's picture, or None if it turns out to be damaged."""
        return picture(self._images / record.image)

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

    def _excluded(self) -> set[int]:
        """The records that were deleted from a v1 tub."""
        path = self.folder / "exclude.json"
        try:
            return set(json.loads(path.read_bytes())) if path.exists() else set()
        except (ValueError, TypeError) as error:
            raise SourceError(f"{path}: not a list of record numbers. Mend or delete it") from error

    def _catalog(self, name: str) -> Iterator[bytes]:
        path = self.folder / name
        if not path.is_file():
            self.skipped["missing catalog"] += 1
            return
        with path.open("rb") as lines:
            # A power cut can leave a run of zero bytes, with the next record straight after.
            yield from (line.lstrip(b"\0") for line in filter(bytes.strip, lines))

    def _usable(self, lines: Iterable[tuple[int | None, bytes]]) -> Iterator[Record]:
        for record in (self._record(*line) for line in lines):
            if isinstance(record, Record):
                yield record
            else:
                self.skipped[record] += 1

    def _record(self, number: int | None, line: bytes) -> Record | str:
        """The record on a catalog's line, or why it cannot be used."""
        try:
            fields = json.loads(line)
            number = int(fields["_index"]) if number is None else number
            mode = fields.get("user/mode")
        except (ValueError, LookupError, TypeError, OverflowError, AttributeError):
            return "torn line"
        if number in self._deleted:
            return "deleted"
        if mode in AUTOPILOT_MODES:
            return "steered by an autopilot"
        try:
            action = float(_first(fields, STEERING)), float(_first(fields, THROTTLE))
        except (ValueError, TypeError, OverflowError):
            return "no steering or throttle"
        if not all(map(math.isfinite, action)):
            return "no steering or throttle"
        if max(map(abs, action)) > 1.5:  # some sticks overshoot a little
            return OUT_OF_RANGE
        image = _file_name(str(fields.get("cam/image_array")))
        path = self._images / image
        if not path.is_file():
            return "missing image"
        return Record(number, image, *action) if path.stat().st_size else "empty image"


def is_tub(folder: Path) -> bool:
    """A Teachable Machine project has a manifest too, with its pictures beside it."""
    if (folder / "manifest.json").is_file():
        return not any(folder.glob("*-!-*"))
    return any(_v1_records(folder))


def _v1_records(folder: Path) -> Iterator[Path]:
    return (it for it in folder.glob("record_*.json") if it.stem[7:].isdecimal())


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if key in fields), None)


def _file_name(path: str) -> str:
    """The last part of a path from any system, so that a tub cannot point outside itself."""
    return PureWindowsPath(path).name
