"""Folders of examples, with one folder for each name: pictures, videos or spoken words."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ..senses import SourceError
from . import clips
from .media import has_video

PICTURES = {
    ".jpg",
    ".jpeg",
    ".jfif",
    ".png",
    ".webp",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".ppm",
    ".pgm",
}
UNREADABLE_PICTURES = {
    ".heic",
    ".heif",
    ".avif",
    ".jxl",
    ".dng",
    ".svg",
}  # counted, and not ignored
FILMS = {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".3gp", ".mpg", ".wmv"}  # or memos
SPLITS = {"train", "training", "teach", "test", "testing", "val", "valid", "validation", "dev"}
# Teachable Machine saves a name's samples as NAME-samples.zip, and a project's as NAME-!-N.jpg.
SAMPLES, IN_PROJECT = re.compile(r"(.+)-samples(?: ?\(\d+\))?"), "-!-"

Kind = Literal["picture", "video", "sound"]


class Example(NamedTuple):
    path: Path
    name: str
    kind: Kind


def examples(folder: Path, title: str = "") -> list[Example]:
    """Every one under FOLDER/NAME/, in order. `title` is the folder's name, or its archive's."""
    samples, found = SAMPLES.fullmatch(title or folder.resolve().name), []
    for path in _files(folder):
        first, *below = path.relative_to(folder).parts
        if below:
            name = it[1] if (it := SAMPLES.fullmatch(first)) else first
        else:
            name = samples[1] if samples else first.rpartition(IN_PROJECT)[0]
        if name and (kind := _kind(path)):
            found.append(Example(path, _name(name, path), kind))
    _check_depth(folder, found)
    return found


def empty_names(folder: Path, found: list[Example]) -> list[str]:
    """The folders in it that hold no example."""
    used = {it.path.relative_to(folder).parts[0] for it in found}
    return [
        it.name
        for it in sorted(folder.iterdir())
        if it.is_dir() and is_shown(it) and it.name not in used
    ]


def is_shown(path: Path) -> bool:
    """Hidden files, such as macOS's `._` ones, are nobody's examples."""
    return not path.name.startswith((".", "__MACOSX", "@eaDir"))


def _files(folder: Path, depth: int = 8) -> Iterator[Path]:
    for path in sorted(filter(is_shown, folder.iterdir())):
        if not path.is_dir():
            yield path
        elif depth:
            yield from _files(path, depth - 1)


def _kind(path: Path) -> Kind | None:
    if (suffix := path.suffix.lower()) in FILMS:
        return "video" if has_video(path) else "sound"
    if suffix in PICTURES | UNREADABLE_PICTURES:
        return "picture"
    return "sound" if suffix in clips.SUFFIXES else None


def _name(text: str, path: Path) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        shown = os.fsencode(path).decode(errors="replace")
        raise SourceError(
            f"{shown}: its folder's name is not in UTF-8. Rename the folder"
        ) from None
    return unicodedata.normalize("NFC", text).strip()


def _check_depth(folder: Path, found: list[Example]) -> None:
    """A data set's train/ and test/ are not names."""
    direct = {it.name for it in found if len(it.path.relative_to(folder).parts) <= 2}
    for path, name, _ in found:
        if name not in direct and (not direct or name.casefold() in SPLITS):
            raise SourceError(
                f"{folder}: its files are more than one folder down, so it is not clear which are "
                f"the names. Give the folder above those, such as {path.parents[1]}"
            )
