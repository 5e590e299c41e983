"""BRAIN.journal: what has changed since the brain's file was written.

An entry is two lengths, a CRC-32, a JSON event and a safetensors patch. The entries that count
are those after the checkpoint that the file names, up to the first that is torn.
"""

import io
import json
import os
import secrets
import shutil
import struct
import zlib
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import safetensors.numpy

from ...dn_core.store import replacing
from ...dn_core.table import Arrays

FRAME = struct.Struct("<IQI")
Event = dict[str, Any]


def new_checkpoint() -> str:
    """A name for one writing of a brain's file, so that no other file takes up its journal."""
    return secrets.token_hex(16)


def path_of(brain: Path) -> Path:
    real = brain.resolve()
    return real.with_name(f"{real.name}.journal")


def opened(brain: Path) -> BinaryIO:
    """A brain's journal, or an empty one if it has none."""
    try:
        return path_of(brain).open("rb")
    except (FileNotFoundError, NotADirectoryError):
        return io.BytesIO()


def entries_after(file: BinaryIO, checkpoint: str | None) -> Iterator[tuple[Event, Arrays]]:
    end, reached = file.seek(0, os.SEEK_END), False
    file.seek(0)
    while len(frame := file.read(FRAME.size)) == FRAME.size:
        event_bytes, patch_bytes, crc = FRAME.unpack(frame)
        if not 0 < event_bytes + patch_bytes <= end - file.tell():
            return
        text, patch = file.read(event_bytes), file.read(patch_bytes)
        if zlib.crc32(patch, zlib.crc32(text)) != crc:
            return
        if (event := json.loads(text))["event"] == "checkpoint":
            reached |= event["name"] == checkpoint
        elif reached:
            yield event, safetensors.numpy.load(patch)


class Writer:
    """Starts a new journal. An entry outlives the process at once, and a power cut soon after."""

    def __init__(self, brain: Path, checkpoint: str) -> None:
        self._brain, self._path = brain, path_of(brain)
        self._path.unlink(missing_ok=True)  # a reader may still be on the old one
        self._file = self._path.open("xb")
        self._path.chmod(brain.stat().st_mode)
        self._syncer = ThreadPoolExecutor(1)  # a slow disk must not hold up the loop
        self._sync: Future[None] | None = None
        self.checkpoint(checkpoint)

    @property
    def size(self) -> int:
        """In bytes, since the latest checkpoint."""
        return self._file.tell() - self._checkpoint_at

    def append(self, event: Event, patch: Arrays | None = None) -> None:
        text, arrays = json.dumps(event).encode(), safetensors.numpy.save(patch or {})
        frame = FRAME.pack(len(text), len(arrays), zlib.crc32(arrays, zlib.crc32(text)))
        self._file.writelines([frame, text, arrays])
        self._file.flush()
        if self._sync is None or self._sync.running() or self._sync.done():
            self._sync = self._syncer.submit(os.fsync, self._file.fileno())

    def checkpoint(self, name: str) -> None:
        """Say that a file of this name will hold all that has come so far."""
        self._checkpoint_at = self._file.tell()
        self.append({"event": "checkpoint", "name": name})

    def trim(self) -> None:
        """Drop what came before the latest checkpoint, now that its file is in place."""
        old = self._file
        # On Windows an open file cannot be replaced. The journal then stays long, and right.
        with suppress(PermissionError):
            with (
                replacing(self._path, like=self._brain) as draft,
                self._path.open("rb") as whole,
                draft.open("wb") as tail,
            ):
                whole.seek(self._checkpoint_at)
                shutil.copyfileobj(whole, tail)
            self._file, self._checkpoint_at = self._path.open("ab"), 0
            self._syncer.submit(old.close)  # freeing a large file is slow

    def close(self) -> None:
        self._syncer.shutdown()
        self._file.close()
