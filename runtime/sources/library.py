"""The sources of one command, told apart by what they hold and played one after another."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from ...dn_core import InputError
from ...effectors.guidance import Guidance
from ...sensors.files import archives
from ...sensors.files.folders import SAMPLES, examples, is_shown
from ...sensors.files.tub import is_tub
from ...sensors.senses import SourceError
from ..agent import Agent, Tick
from ..brain import Brain
from ..brain.names import known_as
from . import walks
from .folders import FolderSource
from .part import WHOLE, Part
from .recordings import RecordingSource
from .source import Moment, Playback, Source
from .tubs import TubSource

KINDS = (
    "a tub, a recording, a walk's video and its track, or a folder or archive with a folder of "
    "pictures or sounds for each name"
)


class Library:
    """Every source is checked when it is opened, before any brain is touched.

    It is an observer too, which tells each source what became of its ticks.
    """

    def __init__(self, paths: Sequence[Path], part: Part = WHOLE) -> None:
        self._paths, self._part = paths, part
        self._unpacked: TemporaryDirectory[str] | None = None
        if missing := next((it for it in paths if not it.exists()), None):
            raise SourceError(f"{missing}: no such file or folder. Give {KINDS}")
        self._tracks = walks.paired(paths)
        opened = (self._open(it) for it in paths if it not in self._tracks.values())
        self.sources = [_tried(it, part) for some in opened for it in some]
        self.kinds = list(dict.fromkeys(kind for source in self.sources for kind in source.kinds))
        self.period_s = self.sources[0].period_s

    def __str__(self) -> str:
        names = ", ".join(
            os.fsencode(it.resolve().name).decode(errors="replace") for it in self._paths
        )
        return names if self._part == WHOLE else f"{names} ({self._part})"

    def close(self) -> None:
        if self._unpacked:
            self._unpacked.cleanup()

    def play(
        self, *, teaching: bool, prepared: Callable[[Guidance], Guidance] = lambda it: it
    ) -> Playback:
        wanted = (it for it in self._moments() if teaching or not it.made_up)
        moments = (it._replace(guidance=prepared(it.guidance)) for it in wanted)
        self.playback = Playback(moments, teaching=teaching)
        return self.playback

    def __call__(self, tick: Tick) -> None:
        moment = self.playback.moment
        self.sources[moment.source].heed(moment, tick)

    def check_names(self, agent: Agent) -> None:
        """Refuse now what would otherwise stop the lesson half way."""
        names: dict[str, set[str]] = {}
        for source in self.sources:
            for zone, more in source.names.items():
                if agent.codec.takes_new_names(zone):
                    names.setdefault(zone, set()).update(more)
                    try:
                        agent.codec.check_names(zone, names[zone])
                    except InputError as error:
                        raise SourceError(f"{source.path}: {error}") from error

    def untaught(self, brain: Brain) -> list[str]:
        """The names in it that a brain does not have."""
        known = {**brain.names, **brain.config.choices}
        names = (
            (zone, name) for it in self.sources for zone in it.names for name in it.names[zone]
        )
        return sorted({name for zone, name in names if not known_as(name, known.get(zone, ()))})

    def losses(self) -> dict[str, object]:
        skipped = sum((source.skipped for source in self.sources), Counter[str]())
        return {
            "skipped": skipped.total(),
            "skipped_by_cause": dict(skipped),
            "nothing_usable": [name for source in self.sources for name in source.unusable],
        }

    def notes(self) -> list[str]:
        """What was left out, and what was found inside."""
        lines = []
        if len(self.sources) > len(self._paths):
            lines.append(
                f"It read {len(self.sources)} sources: "
                f"{', '.join(str(it.path) for it in self.sources)}."
            )
        for source in self.sources:
            lines += source.notes
            if source.skipped:
                lines.append(
                    f"Skipped {source.skipped.total():,} in {source.path}: {_causes(source)}."
                )
            if source.unusable:
                lines.append(f"Nothing usable in {source.path} for: {', '.join(source.unusable)}.")
        return lines

    def _moments(self) -> Iterator[Moment]:
        for number, source in enumerate(self.sources):
            for moment in source.moments():
                yield moment._replace(
                    done=(number + moment.done) / len(self.sources), source=number
                )

    def _open(self, path: Path) -> list[Source]:
        if path in self._tracks:
            return [walks.WalkSource(path, path, self._tracks[path], self._part)]
        if path.name == "manifest.json":
            return [TubSource(path.parent, path.parent, self._part)]
        if (title := archives.title_of(path)) is None:
            return (
                self._in_folder(path, path, "")
                if path.is_dir()
                else [RecordingSource(path, self._part)]
            )
        self._unpacked = self._unpacked or TemporaryDirectory(prefix="toddle-")
        archives.unpack(path, folder := Path(mkdtemp(dir=self._unpacked.name)))
        unpacked = folder
        while len(inside := list(filter(is_shown, folder.iterdir()))) == 1 and _is_wrapper(
            inside[0]
        ):
            folder, title = inside[0], inside[0].name
        try:
            return self._in_folder(path, folder, title)
        except SourceError as error:
            raise SourceError(str(error).replace(str(unpacked), str(path))) from error

    def _in_folder(self, path: Path, folder: Path, title: str) -> list[Source]:
        """`path` is what the user calls the `folder`."""
        inside = sorted(filter(is_shown, folder.iterdir()))
        tubs = [it for it in (folder, *inside) if it.is_dir() and is_tub(it)]
        sources: list[Source] = [
            TubSource(path / it.relative_to(folder), it, self._part) for it in tubs
        ]
        if len(sources) > 1:  # Donkeycar leaves an empty tub behind each time that it starts
            sources = [it for it in sources if it.skipped or it.describe()["records"]] or sources
        if sources:
            return sources
        if filmed := walks.in_folder(folder):
            return [
                walks.WalkSource(path / video.relative_to(folder), video, track, self._part)
                for video, track in filmed.items()
            ]
        for zipped in (it for it in inside if SAMPLES.fullmatch(archives.title_of(it) or "")):
            sources += self._open(zipped)
        if found := examples(folder, title):
            sources.append(FolderSource(path, folder, found, self._part))
        if not sources:
            raise SourceError(
                f"{path}: neither a Donkeycar tub nor a folder of names. "
                "A tub has a manifest.json, and a walk's video has a GPX track of the same name. "
                "Pictures, videos and sounds go in one folder for each name, inside this one"
            )
        return sources


def _is_wrapper(path: Path) -> bool:
    """Whether an archive's only folder is the source, and not one name's examples."""
    folders = path.is_dir() and any(it.is_dir() and is_shown(it) for it in path.iterdir())
    return folders or (path.is_dir() and is_tub(path))


def _tried(source: Source, part: Part) -> Source:
    skipped = source.skipped.copy()
    if next(source.moments(), None) is None:
        causes = _causes(source)
        raise SourceError(
            f"{source.path}: nothing usable in it{f' ({causes})' if causes else ''}. "
            f"Check the files{'' if part == WHOLE else ', or widen --part'}"
        )
    source.skipped.clear()
    source.skipped.update(skipped)
    return source


def _causes(source: Source) -> str:
    return ", ".join(f"{count:,} × {cause}" for cause, count in source.skipped.items())
