"""BRAIN.journal: what has changed since the brain's file was written.

It is the file's checksum, then entries: two lengths, a CRC-32, a JSON event and a safetensors
patch. Reading ends at the first entry that is torn.
"""

import io
import json
import os
import struct
import zlib
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, BinaryIO

import safetensors.numpy

from ...dn_core.table import Arrays

FRAME = struct.Struct("<IQI")
Event = dict[str, Any]


def path_of(brain: Path) -> Path:
    real = brain.resolve()
    return real.with_name(f"{real.name}.journal")


def opened(brain: Path) -> BinaryIO:
    """A brain's journal, or an empty one if it has none."""
    try:
        return path_of(brain).open("rb")
    except (FileNotFoundError, NotADirectoryError):
        return io.BytesIO()


def entries(file: BinaryIO, checksum: str) -> Iterator[tuple[Event, Arrays]]:
    """The whole entries, if the journal follows on from the file with this checksum."""
    end = file.seek(0, os.SEEK_END)
    file.seek(0)
    if file.read(len(checksum)) != checksum.encode():
        return
    while len(frame := file.read(FRAME.size)) == FRAME.size:
        event_bytes, patch_bytes, crc = FRAME.unpack(frame)
        if not 0 < event_bytes + patch_bytes <= end - file.tell():
            return
        event, patch = file.read(event_bytes), file.read(patch_bytes)
        if zlib.crc32(patch, zlib.crc32(event)) != crc:
            return
        yield json.loads(event), safetensors.numpy.load(patch)


class Writer:
    """Starts a new journal. An entry outlives the process at once, and a power cut soon after."""

    def __init__(self, brain: Path, checksum: str) -> None:
        path = path_of(brain)
        path.unlink(missing_ok=True)  # a reader may still be on the old one
        self._file = path.open("xb")
        path.chmod(brain.stat().st_mode)
        self._file.write(checksum.encode())
        self._syncer = ThreadPoolExecutor(1)  # a slow disk must not hold up the loop
        self._sync: Future[None] | None = None
        self.size = 0

    def append(self, event: Event, patch: Arrays | None = None) -> None:
        text, arrays = json.dumps(event).encode(), safetensors.numpy.save(patch or {})
        frame = FRAME.pack(len(text), len(arrays), zlib.crc32(arrays, zlib.crc32(text)))
        self.size += self._file.write(frame + text) + self._file.write(arrays)
        self._file.flush()
        if self._sync is None or self._sync.running() or self._sync.done():
            self._sync = self._syncer.submit(os.fsync, self._file.fileno())

    def close(self) -> None:
        self._syncer.shutdown()
        self._file.close()
