"""Files that are replaced whole or not at all, and that only their owner can read."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PRIVATE = 0o600


class Draft:
    """A file that takes another's place once it is whole, and keeps that one's permissions.

    Drafts have a folder of their own, so that whatever a crash leaves is swept away by the next.
    """

    def __init__(self, target: Path) -> None:
        self._target = target.resolve()
        self._folder = drafts_of(target)
        self.discard()
        self._folder.mkdir(0o700)
        self.path = self._folder / "draft"
        self.path.touch(PRIVATE)

    def commit(self) -> None:
        with self.path.open("rb+") as file:
            os.fsync(file.fileno())
        self.path.chmod(self._target.stat().st_mode if self._target.exists() else PRIVATE)
        self.path.replace(self._target)
        self.discard()
        if os.name == "posix":  # the rename lasts through a power cut once its folder is synced
            folder = os.open(self._target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def drafts_of(path: Path) -> Path:
    return Path(f"{path.resolve()}.saving")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Lends the path of a draft. Whenever the process dies, `path` is all old or all new."""
    draft = Draft(path)
    try:
        yield draft.path
        draft.commit()
    finally:
        draft.discard()
