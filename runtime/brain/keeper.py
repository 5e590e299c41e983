"""A brain that is open for writing: locked, journalled, and saved when it is closed."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from ...config import Config
from ...dn_core import BrainError
from ...dn_core.table import Arrays
from . import journal
from .brain import Brain, Lesson

log = logging.getLogger(__name__)

JOURNAL_EVERY_S = 0.25
MIN_FOLD_BYTES = 64 * 2**20  # a journal is folded in once it outgrows this and the file
RETRY_S = 10.0


class KeptBrain(Brain):
    """Get one from `KeptBrain.open`. Nothing is written until the first lesson or undo."""

    path: Path

    def __init__(self) -> None:
        super().__init__()
        self._checkpoint: str | None = None  # the file's, while a journal can follow on from it
        self._journal: journal.Writer | None = None
        self._new_configs: list[journal.Event] = []  # they wait for a lesson that needs them
        self._saver = ThreadPoolExecutor(1)
        self._saving: Future[None] | None = None
        self._unsaved = False  # the file alone is behind
        self._due = 0.0  # when to write next
        self._kept_age = 0
        self._asked = False  # for a checkpoint

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, create: bool = True) -> Iterator["KeptBrain"]:
        """Open a brain, or begin one. What it has learned is saved however the block ends."""
        real = path.resolve()
        if not (create or real.is_file()):
            raise BrainError(f"{path}: there is no brain here. Check the path")
        if real.is_dir():
            raise BrainError(
                f"{path}: a folder, but a brain is a file. The brain's path comes first"
            )
        real.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(real.with_name(f"{real.name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise BrainError(
                f"{path}: another Toddle is writing to this brain. Wait for it, or stop it"
            ) from None
        try:
            brain = cls()
            brain.path = path
            if real.exists():
                brain._checkpoint = brain._read(path)
                brain._unsaved = brain._checkpoint is None and journal.path_of(path).exists()
            brain.network.take_changes()
            brain._kept_age = brain.network.age
            try:
                yield brain
            finally:
                brain._close()
        finally:
            lock.release()

    def keep(self) -> None:
        if time.monotonic() >= self._due:
            self._record_learning()

    def ask_for_checkpoint(self) -> None:
        """Write the file anew at the next change, however short the journal is."""
        self._asked = True

    def begin_lesson(self, source: str, time: str | None = None) -> None:
        self._record_learning()
        super().begin_lesson(source, time)
        self._record({"event": "lesson", "source": source, "time": self.lessons[-1].time})

    def undo(self) -> Lesson:
        self._record_learning()
        lesson = super().undo()
        self._record({"event": "undo"})
        return lesson

    def become(self, other: Brain) -> None:
        self._end_journal()
        super().become(other)
        self._unsaved, self._kept_age = True, self.network.age
        self.network.take_changes()

    def _reconfigure(self, config: Config) -> None:
        self._record_learning()
        super()._reconfigure(config)
        self._new_configs.append({"event": "config", "config": asdict(config)})

    def _record_learning(self) -> None:
        if self.network.age != self._kept_age:
            self._record({"event": "learned", "names": self.names}, self.network.take_changes())

    def _record(self, event: journal.Event, patch: Arrays | None = None) -> None:
        """Put a change on disk. If the disk fails, teaching goes on in memory."""
        self._unsaved, self._kept_age = True, self.network.age
        configs, self._new_configs = self._new_configs, []
        try:
            if self._checkpoint is None:  # there is no file for a journal to follow on from
                self._writer(self.path, name := journal.new_checkpoint(), self.network.whole)()
                self._checkpoint, self._journal = name, journal.Writer(self.path, name)
            else:
                self._journal = self._journal or journal.Writer(self.path, self._checkpoint)
                for config in configs:
                    self._journal.append(config)
                self._journal.append(event, patch)
                self._fold(self._journal)
            self._due = time.monotonic() + JOURNAL_EVERY_S
        except OSError as error:
            self._end_journal()
            self._due = time.monotonic() + RETRY_S
            log.warning(
                "%s cannot be written (%s). Free some space now.", self.path, error.strerror
            )

    def _fold(self, entries: journal.Writer) -> None:
        """Keep the journal short, by writing the brain's file anew on another thread."""
        if self._saving and self._saving.done():
            saved, self._saving = self._saving, None
            saved.result()
            entries.trim()
        elif not self._saving and (
            self._asked or entries.size > max(MIN_FOLD_BYTES, self.path.stat().st_size)
        ):
            entries.checkpoint(name := journal.new_checkpoint())
            job = self._writer(self.path, name, self.network.whole_later())
            self._saving, self._asked = self._saver.submit(job), False

    def _end_journal(self) -> None:
        """After this, the next write is of the whole brain."""
        if self._saving:
            wait([self._saving])
        if self._journal:
            with suppress(OSError):  # a failed append leaves a torn entry, which readers skip
                self._journal.close()
        self._checkpoint = self._journal = self._saving = None

    def _close(self) -> None:
        self._record_learning()
        journalled = self._journal is not None
        self._end_journal()
        if not self._unsaved:
            return
        try:
            self.save(self.path)
        except OSError as error:
            if not journalled:
                raise BrainError(
                    f"{self.path}: cannot be saved ({error.strerror}). It keeps what it held when "
                    "the disk failed. Free some space, and teach the rest again"
                ) from error
            log.warning("No room to save %s whole. Keep its .journal beside it.", self.path)
        else:
            journal.path_of(self.path).unlink(missing_ok=True)
