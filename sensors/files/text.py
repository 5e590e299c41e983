"""Text files that users give."""

from pathlib import Path

from ..senses import SourceError


def read_text(path: Path, max_bytes: int) -> str:
    if not path.is_file():
        raise SourceError(f"{path}: no such file. Check the path")
    if path.stat().st_size > max_bytes:
        raise SourceError(f"{path}: over {max_bytes / 1e6:.0f} MB. Give a part of it")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise SourceError(f"{path}: not text in UTF-8. Save it as that") from error
