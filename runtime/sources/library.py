"""The sources of one command, told apart by what they hold and played one after another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...dn_core import InputError
from ...sensors.files.clips import clips
from ...sensors.senses import SourceError
from ..agent import Agent
from .part import WHOLE, Part
from .recordings import RecordingSource
from .source import Moment, Playback, Source
from .tubs import TubSource
from .words import WordSource


class Library:
    """Every source is checked when it is opened, before any brain is touched."""

    def __init__(self, paths: Sequence[Path], part: Part) -> None:
        self.sources = [open_source(path, part) for path in paths]
        self.kinds = list(dict.fromkeys(kind for source in self.sources for kind in source.kinds))
        self.period_s = self.sources[0].period_s
        self._part = part

    def __str__(self) -> str:
        names = ", ".join(source.path.resolve().name for source in self.sources)
        return names if self._part == WHOLE else f"{names} ({self._part})"

    def play(self, *, teaching: bool) -> Playback:
        return Playback(self._moments(), teaching=teaching)

    def check_names(self, agent: Agent) -> None:
        """Refuse now what would otherwise stop the lesson half way."""
        names: dict[str, set[str]] = {}
        for source in self.sources:
            for zone, more in source.names.items():
                names.setdefault(zone, set()).update(more)
                try:
                    agent.check_names(zone, names[zone])
                except InputError as error:
                    raise SourceError(f"{source.path}: {error}") from error

    def losses(self) -> dict[str, object]:
        skipped = sum((source.skipped for source in self.sources), Counter[str]())
        return {"skipped": skipped.total(), "skipped_by_cause": dict(skipped)}

    def loss_lines(self) -> list[str]:
        return [
            f"Skipped {source.skipped.total():,} in {source.path}: {_causes(source)}."
            for source in self.sources
            if source.skipped
        ]

    def _moments(self) -> Iterator[Moment]:
        for number, source in enumerate(self.sources):
            for moment in source.moments():
                yield moment._replace(done=(number + moment.done) / len(self.sources))


def open_source(path: Path, part: Part = WHOLE) -> Source:
    """Whatever kind of source is there."""
    if not path.exists():
        raise SourceError(
            f"{path}: no such file or folder. Give a tub, a folder of words or a recording"
        )
    source: Source
    if path.name == "manifest.json":
        source = TubSource(path.parent, part)
    elif path.is_file():
        source = RecordingSource(path, part)
    elif (path / "manifest.json").exists():
        source = TubSource(path, part)
    elif clips(path):
        source = WordSource(path, part)
    else:
        raise SourceError(
            f"{path}: neither a Donkeycar v2 tub nor a folder of words. {_hint(path)}"
        )
    skipped = source.skipped.copy()
    if next(source.moments(), None) is None:
        causes = _causes(source)
        raise SourceError(
            f"{path}: nothing usable in it{f' ({causes})' if causes else ''}. "
            f"Check the files{'' if part == WHOLE else ', or widen --part'}"
        )
    source.skipped = skipped
    return source


def _causes(source: Source) -> str:
    return ", ".join(f"{count:,} × {cause}" for cause, count in source.skipped.items())


def _hint(folder: Path) -> str:
    if tubs := sorted(folder.glob("*/manifest.json")):
        return f"It holds tubs: name them, such as {tubs[0].parent}"
    if any(folder.glob("record_*.json")):
        return "It is a v1 tub: convert it with Donkeycar's convert_to_tub_v2.py"
    return "A tub has a manifest.json, and words are sound files in one folder for each word"
