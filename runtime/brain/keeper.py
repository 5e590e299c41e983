"""A brain that is open for writing: locked, and saved as it learns."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path

from filelock import FileLock, Timeout

from ...config import Skill
from ...dn_core import BrainError, store
from ...dn_core.files import PRIVATE, drafts_of
from ...dn_core.log import Notes
from .brain import Brain, Lesson, lesson_note
from .writer import Entry, Writer

# The file is rewritten when it is this many times its neurons, plus some bytes.
WHILE_TEACHING, AT_THE_END = (1.4, 16 * 2**20), (1.2, 32 * 2**10)
REWRITE_RETRY_S = 30.0

Rescue = Callable[[str], Path | None]  # from why the brain cannot be saved, to another place to try


class KeptBrain(Brain):
    """Get one from `KeptBrain.open`. Its file does not change until a lesson or an edit."""

    _writer: Writer

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._unsaved: set[int] = set()  # the lessons whose notes have changed
        self._reconfigured = False  # that waits for a lesson that needs it
        self._touched, self._rewrite_after = False, 0.0

    @classmethod
    @contextmanager
    def open(
        cls, path: Path, *, create: bool = True, rescue: Rescue = lambda _: None
    ) -> Iterator["KeptBrain"]:
        """Open a brain, or begin one. What it has learned is saved however the block ends."""
        with _locked(path, create=create):
            brain = cls(path)
            end = brain._read(path) if path.exists() else 0
            brain.network.take_changes()
            brain._writer = Writer(path.resolve(), end, brain._changes, brain._everything)
            try:
                if path.exists() and not end:
                    brain._writer.prepare()
                yield brain
            finally:
                brain._close(rescue)

    @property
    def fault(self) -> str:
        return self._writer.fault

    def keep(self) -> None:
        if self._outgrown(*WHILE_TEACHING) and time.monotonic() > self._rewrite_after:
            self.rewrite()
        self._writer.advance()

    def flush(self) -> None:
        """Return once all that it has learned is in the file."""
        self._writer.finish()

    def touch(self) -> None:
        """Have it saved, with its config, even if it is taught nothing."""
        self._touched = True

    def rewrite(self) -> None:
        """Begin to write the file anew, a little at each tick."""
        self._rewrite_after = time.monotonic() + REWRITE_RETRY_S
        self._writer.rewrite()

    def become(self, other: Brain) -> None:
        self._writer.start_afresh()
        super().become(other)

    def purge(self, lessons: Collection[Lesson] | None = None) -> list[Lesson]:
        if not self.forgotten:
            return []
        self._writer.start_afresh()
        gone = super().purge(lessons)
        self._unsaved.clear()
        with suppress(OSError):  # the writer says so, and tries again
            self.flush()
        return gone

    def _note(self, lesson: Lesson) -> None:
        super()._note(lesson)
        self._unsaved.add(lesson.number)

    def _adopt(self, skills: Mapping[str, Skill]) -> None:
        network = self.network
        super()._adopt(skills)
        self._reconfigured |= bool(skills)
        if self.network is not network:
            self.network.take_changes()
            self._writer.start_afresh()

    def _changes(self) -> Entry | None:
        if not ((patch := self.network.take_changes()) or self._unsaved or self._touched):
            return None
        notes: Notes = {f"lesson/{n}": lesson_note(self._lessons[n]) for n in self._unsaved}
        if self._unsaved:
            notes["names"] = deepcopy(self.labels)
        if self._reconfigured:
            notes |= self._about()
        self._unsaved, self._reconfigured, self._touched = set(), False, False
        return notes, patch

    def _everything(self) -> Iterator[Entry]:
        yield deepcopy(self.notes()) | self._about(), {}
        yield from (({}, piece) for piece in self.network.pieces())

    def _about(self) -> Notes:
        return store.about(self.network) | {"config": self.notes()["config"]}

    def _outgrown(self, times: float, plus: int) -> bool:
        return self._writer.size > plus and self._writer.size > times * self.network.bytes + plus

    def _close(self, rescue: Rescue) -> None:
        try:
            self._save_somewhere(rescue)
        finally:
            self._writer.close()

    def _save_somewhere(self, rescue: Rescue) -> None:
        try:
            self.flush()
            if self._outgrown(*AT_THE_END):
                self.rewrite()
                self.flush()
            return
        except OSError as error:
            why = f"{self.path} cannot be saved ({error.strerror})"
        spare = f"{self.path.stem}-rescued-{time.strftime('%Y%m%d-%H%M%S')}.brain"
        usual = [Path(tempfile.gettempdir(), spare), Path.home() / spare]
        while other := rescue(why) or (usual and usual.pop()):
            with suppress(OSError):
                if other.resolve() == self.path.resolve():
                    return self.flush()
                if not other.exists():
                    self.save(other)
                    raise BrainError(
                        f"{why}, so all of it is in {other}. Move that to a safe place"
                    )
        raise BrainError(
            f"{why}. It keeps what it held when the disk failed. "
            "Free some space, and teach the rest again"
        )


@contextmanager
def _locked(path: Path, *, create: bool) -> Iterator[None]:
    real = path.resolve()
    if not (create or real.is_file()):
        raise BrainError(f"{path}: there is no brain here. Check the path")
    if real.is_dir():
        raise BrainError(f"{path}: a folder, but a brain is a file. The brain's path comes first")
    if real.exists() and not (real.stat().st_mode & 0o200 and os.access(real, os.W_OK)):
        raise BrainError(f"{path}: write-protected. Make it writable, or work on a copy")
    real.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(name := Path(f"{real}.lock"), mode=PRIVATE, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BrainError(
            f"{path}: another Toddle is writing to this brain. Wait for it, or stop it"
        ) from None
    try:
        shutil.rmtree(drafts_of(path), ignore_errors=True)  # what a crash left
        yield
    finally:
        with suppress(OSError):  # on Windows, the release removes it
            name.unlink()
        lock.release()
