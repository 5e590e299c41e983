"""Keeps a brain's file up to date from another thread, so that the disk never holds up a tick."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from ...dn_core import log as brain_log
from ...dn_core import version1
from ...dn_core.files import Draft
from ...dn_core.log import Notes
from ...dn_core.table import Arrays

log = logging.getLogger(__name__)

Entry = tuple[Notes, Arrays]

EVERY_S, RETRY_S = 0.25, 2.0


class Writer:
    """Changes are added to the end of the file. That leaves old copies of neurons behind, so
    now and then the file is rewritten: a draft gets a piece of the brain at each tick, and the
    same changes as the file, until it has it all and takes the file's place.
    """

    def __init__(
        self,
        path: Path,
        end: int,
        changes: Callable[[], Entry | None],
        everything: Callable[[], Iterator[Entry]],
    ) -> None:
        self.path, self.fault = path, ""
        self.size = end  # 0 while there is no file that changes can be added to
        self._changes, self._everything = changes, everything
        self._identity = path.stat().st_ino if end else 0
        self._unwritten: deque[Entry] = deque()
        self._pieces: Iterator[Entry] | None = None  # those that the draft still needs
        self._draft: Draft | None = None
        self._draft_size, self._due, self._owed = 0, 0.0, False
        self._thread = ThreadPoolExecutor(1, "saver")
        self._job: Future[None] | None = None

    @property
    def rewriting(self) -> bool:
        return self._pieces is not None

    def prepare(self) -> None:
        """Write the draft now, and leave the file as it is until there is a change."""
        self.rewrite()
        assert self._pieces
        try:
            self._write(None, self._pieces, last=False)
        except OSError:
            self._drop_draft()

    def rewrite(self) -> None:
        self._pieces = self._pieces or self._everything()

    def start_afresh(self) -> None:
        """The brain is no longer the one in the file, so no change can be added to that."""
        self._wait()
        self._drop_draft()
        self._unwritten.clear()
        self.size, self._owed = 0, True

    def advance(self) -> None:
        """Hand the thread a little more, if it is free. It never waits."""
        if self._job and not self._job.done():
            return
        self._wait()
        due = time.monotonic() >= self._due
        if not (due or (self.rewriting and not self.fault)):
            return
        entry = self._changes() if due and not self._unwritten else None
        self._owed |= entry is not None
        if due:
            self._due = time.monotonic() + EVERY_S
        if not (self.size or self._owed):
            return
        if not self.size:
            self.rewrite()
        pieces, last = self._next_pieces()
        if last and not due:  # the draft is whole only with every change up to its last piece
            entry = self._changes()
        if entry or pieces or last or self._unwritten:
            self._job = self._thread.submit(self._write, entry, pieces, last=last)

    def finish(self) -> None:
        """Write all that there is, here and now. An OSError leaves it to be tried again."""
        self._wait()
        entry = self._changes()
        self._owed |= entry is not None
        try:
            if self.size:
                self._write(entry, (), last=False)
                entry = None
            if self._owed and not self.size:
                self.rewrite()
            if self._pieces and (self.size or self._owed):
                self._write(entry, self._pieces, last=True)
        except OSError:
            self._drop_draft()
            if self._owed:
                raise
        self.fault = ""

    def close(self) -> None:
        self._thread.shutdown()
        self._drop_draft()

    def _next_pieces(self) -> tuple[list[Entry], bool]:
        """About 4 MB, and whether that is the end."""
        pieces: list[Entry] = []
        for piece in self._pieces or ():
            pieces.append(piece)
            if sum(array.nbytes for _, patch in pieces for array in patch.values()) > 2**21:
                return pieces, False
        return pieces, self.rewriting

    def _write(
        self, entry: Entry | None, pieces: Iterator[Entry] | list[Entry] | tuple[()], *, last: bool
    ) -> None:
        if self.size and not self._is_ours():
            self._unwritten.clear()
            self.size, self._owed = 0, True
        if self.size:
            self._unwritten.extend([entry] if entry else [])
            while self._unwritten:
                self.size = brain_log.append(self.path, self.size, *self._unwritten[0])
                self._unwritten.popleft()
            self._owed = False
        if not self.rewriting:
            return
        self._draft = draft = self._draft or Draft(self.path)
        for notes, patch in pieces:
            self._draft_size = brain_log.append(draft.path, self._draft_size, notes, patch)
        if entry and self._draft_size:
            self._draft_size = brain_log.append(draft.path, self._draft_size, *entry)
        if last:
            try:
                draft.commit()
            except PermissionError:  # Windows cannot replace a file while another program reads it
                if not self.size:
                    raise
            else:
                self.size, self._identity, self._owed = (
                    self._draft_size,
                    self.path.stat().st_ino,
                    False,
                )
                version1.journal_of(self.path).unlink(missing_ok=True)
            self._drop_draft()

    def _is_ours(self) -> bool:
        """Whether the file is still there as it was left, and not moved, deleted or replaced."""
        if not self.path.exists():
            return False
        with self.path.open("rb") as file:
            head = brain_log.read_head(file)
        stat = self.path.stat()
        return bool(
            head and head.whole <= self.size <= stat.st_size and stat.st_ino == self._identity
        )

    def _wait(self) -> None:
        """If the disk has failed, teaching goes on in memory."""
        job, self._job = self._job, None
        try:
            if job:
                job.result()
                if self.fault and not self._owed:
                    self.fault = ""
                    log.warning("%s is being saved again.", self.path, extra={"passing": True})
        except OSError as error:
            self._drop_draft()
            self._due, self._owed = time.monotonic() + RETRY_S, self._owed or bool(self._unwritten)
            if self._owed and not self.fault:
                self.fault = f"{self.path} cannot be saved ({error.strerror}). Free some space now."
                log.warning("%s", self.fault, extra={"passing": True})

    def _drop_draft(self) -> None:
        if self._draft:
            self._draft.discard()
        self._draft, self._pieces, self._draft_size = None, None, 0
