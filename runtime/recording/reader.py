"""Reads a recording from start to end, so that a missing end costs only the last tick."""

import io
import json
import struct
from collections.abc import Iterator
from pathlib import Path

from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Channel, McapRecord, Message, Metadata

from ...sensors.senses import SourceError
from . import format
from .format import Header, RecordedTick

MAGIC = b"\x89MCAP0\r\n"
RECORD, CHUNK_HEAD_BYTES = struct.Struct("<BQ"), 40
MAX_RECORD_BYTES = 256 * 2**20


def is_recording(path: Path) -> bool:
    with path.open("rb") as file:
        return MAGIC.startswith(file.read(len(MAGIC)))


class Recording:
    """`cut`, `damaged`, `done` and `final_digest` are known as `ticks` reaches them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cut, self.damaged, self.done = False, 0, 0.0
        self.final_digest: str | None = None
        if not path.is_file():
            raise SourceError(f"{path}: there is no recording here. Check the path")
        if not is_recording(path):
            raise SourceError(
                f"{path}: not an MCAP recording, which --record makes. To teach from pictures or "
                "sounds, put them in a folder for each name. Unpack any archive but a zip or a tar"
            )
        self.header = self._header()

    def ticks(self, *, senses: bool = True) -> Iterator[RecordedTick]:
        """Every whole tick. A damaged one is passed over, and counted."""
        topics: dict[int, str] = {}
        messages: dict[str, bytes] = {}
        sequence, damaged = -1, 0
        for record in self._records():
            if isinstance(record, Channel):
                topics[record.id] = record.topic
            elif isinstance(record, Metadata) and record.name == format.ENDING:
                self.final_digest = record.metadata.get("digest")
            elif isinstance(record, Message):
                if record.sequence != sequence:
                    sequence, messages = record.sequence, {}
                messages[topic := topics.get(record.channel_id, "")] = record.data
                if topic == format.LAST_TOPIC and record.data.endswith(b"}"):
                    try:
                        tick = format.decode(messages, senses=senses)
                    except (ValueError, LookupError, TypeError):
                        self.damaged = damaged = damaged + 1
                    else:
                        yield tick
        self.cut |= self.final_digest is None

    def _header(self) -> Header:
        for record in self._records():
            if isinstance(record, Metadata) and record.name == format.HEADER:
                try:
                    version = int(record.metadata["version"])
                    fields = (
                        json.loads(record.metadata["header"]) if version <= format.VERSION else None
                    )
                    if fields is not None:
                        return Header(
                            **fields | {"kinds": tuple(fields["kinds"]), "version": version}
                        )
                except (ValueError, LookupError, TypeError) as error:
                    if self.done == 1:
                        return Header()
                    raise SourceError(
                        f"{self.path}: its header is damaged. Restore it from a copy"
                    ) from error
                raise SourceError(
                    f"{self.path}: from a newer Toddle (format version {version}). Upgrade Toddle"
                )
            if isinstance(record, Message):
                break
        if self.cut:
            return Header()
        raise SourceError(
            f"{self.path}: an MCAP file, but not one of Toddle's. Make one with --record"
        )

    def _records(self) -> Iterator[McapRecord]:
        """It steps into each chunk, where the library would drop all of one that is torn."""
        size = self.path.stat().st_size
        with self.path.open("rb") as file:
            file.seek(len(MAGIC))
            try:
                while True:
                    kind, length = RECORD.unpack(file.read(RECORD.size))
                    if kind == Opcode.FOOTER:
                        self.cut |= file.read()[length:] != MAGIC
                        return
                    length = CHUNK_HEAD_BYTES if kind == Opcode.CHUNK else length
                    if length > min(MAX_RECORD_BYTES, size - file.tell()):
                        raise ValueError("the record is torn")
                    stream = ReadDataStream(io.BytesIO(file.read(length)))
                    self.done = file.tell() / size
                    if kind == Opcode.MESSAGE:
                        yield Message.read(stream, length)
                    elif kind in (Opcode.CHANNEL, Opcode.METADATA):
                        yield (Channel if kind == Opcode.CHANNEL else Metadata).read(stream)
            except (McapError, struct.error, ValueError):
                self.cut = True
