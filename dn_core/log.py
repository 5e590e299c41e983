"""A brain's file as bytes: a head, and then entries that are only ever added at the end.

An entry is a JSON object of notes, and a safetensors patch. The head says how far the entries
are known to be whole, which tells a file that was cut short from one whose writer was killed.
"""

import json
import os
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import safetensors.numpy

from .table import Arrays

MAGIC, VERSION = b"\x89TODDLE\n", 2
HEAD = struct.Struct("<8sIQ")  # magic, version, and the bytes that are whole. A CRC-32 follows
FRAME = struct.Struct("<IQI")  # the lengths of the notes and the patch, and their CRC-32
START = HEAD.size + 4

Notes = dict[str, Any]


class Head(NamedTuple):
    version: int
    whole: int


class Entry(NamedTuple):
    notes: Notes
    patch: bytes
    end: int


def read_head(file: BinaryIO) -> Head | None:
    """None if it is not this kind of file."""
    for _ in range(3):  # a writer may be changing it at this moment
        os.lseek(file.fileno(), 0, os.SEEK_SET)
        if not (head := os.read(file.fileno(), START)).startswith(MAGIC):
            return None
        if len(head) == START and head == _head(*HEAD.unpack_from(head)[1:]):
            return Head(*HEAD.unpack_from(head)[1:])
    raise ValueError("its head does not match its checksum")


def entries(file: BinaryIO, start: int, stop: int) -> Iterator[Entry]:
    """Those between two places, up to the first that is torn."""
    file.seek(start)
    while len(frame := file.read(FRAME.size)) == FRAME.size:
        notes_bytes, patch_bytes, crc = FRAME.unpack(frame)
        if not 0 < notes_bytes + patch_bytes <= stop - file.tell():
            return
        text, patch = file.read(notes_bytes), file.read(patch_bytes)
        if zlib.crc32(patch, zlib.crc32(text)) != crc:
            return
        yield Entry(json.loads(text), patch, file.tell())


def append(path: Path, end: int, notes: Notes, patch: Arrays, *, sync: bool = True) -> int:
    """Add an entry at `end`, which is 0 in a new file. Returns the new end.

    The file is not held open, so that on any system it can be replaced at any other time.
    """
    text = json.dumps(notes, default=np.generic.item).encode()
    arrays = safetensors.numpy.save(patch)
    frame = FRAME.pack(len(text), len(arrays), zlib.crc32(arrays, zlib.crc32(text)))
    with path.open("rb+") as file:
        file.truncate(file.seek(end or START))  # drops an entry that was torn
        file.writelines([frame, text, arrays])
        file.flush()
        if sync:  # the head must not reach the disk before what it vouches for
            os.fsync(file.fileno())
        end = file.tell()
        file.seek(0)
        file.write(_head(VERSION, end))
    return end


def _head(version: int, whole: int) -> bytes:
    fields = HEAD.pack(MAGIC, version, whole)
    return fields + zlib.crc32(fields).to_bytes(4, "little")
