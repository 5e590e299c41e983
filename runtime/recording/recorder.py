"""Writes a run to disk from a thread of its own, so that the disk never harms the loop."""

import json
import logging
import os
import queue
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from errno import ENOSPC
from functools import partial
from pathlib import Path

from mcap.writer import CompressionType, Writer
from mcap_protobuf.schema import register_schema

from ... import __version__
from ...config import tables_of
from ...dn_core.files import PRIVATE
from ...sensors.senses import SourceError
from ..agent import Agent, Tick
from . import format

log = logging.getLogger(__name__)

BACKLOG = 64  # ticks that may wait for the disk
FLUSH_EVERY_S, SYNC_EVERY_S = 0.25, 1.0
CHUNK_BYTES = 2**20
SPARE_BYTES = 16 * 2**20


class Recorder:
    """An observer. With `live`, a disk that falls behind ends the recording; otherwise it waits."""

    def __init__(
        self, path: Path, agent: Agent, brain_path: Path, period_s: float, *, live: bool
    ) -> None:
        if (path.is_file() and path.stat().st_size) or path.resolve() == brain_path.resolve():
            raise SourceError(
                f"--record {path}: that file is in use, and is never overwritten. Give a new name"
            )
        self._path, self._brain, self._brain_path, self._live = path, agent.brain, brain_path, live
        self._header = format.Header(
            agent.source,
            tuple(agent.skills),
            period_s,
            agent.reckless,
            tables_of(agent.brain.config),
            _path_from(path.resolve().parent, brain_path.resolve()),
            agent.brain.digest(),
            agent.brain.bookmark(),
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = open(path, "wb", opener=partial(os.open, mode=PRIVATE))  # noqa: SIM115
        self.fault: str | None = None  # why it stopped early
        self._began_ns = time.time_ns()
        self._queue: queue.Queue[tuple[Tick, int] | str] = queue.Queue(BACKLOG)
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def __call__(self, tick: Tick) -> None:
        if self.fault:
            return
        simulated_ns = self._began_ns + round(tick.number * self._header.period_s * 1e9)
        try:
            self._queue.put((tick, time.time_ns() if self._live else simulated_ns), not self._live)
        except queue.Full:
            self._stop("the disk is too slow")

    def close(self) -> None:
        self._queue.put(self._brain.digest())
        self._thread.join()

    def _work(self) -> None:
        ticks = self._ticks()
        try:
            self._write(ticks)
        except OSError as error:
            self._stop(error.strerror or str(error))
        except Exception as error:
            self._stop(repr(error))
            raise
        finally:
            with suppress(OSError):  # the same full disk again
                self._file.close()
            for _ in ticks:  # so that the loop is never left waiting
                pass

    def _ticks(self) -> Iterator[tuple[Tick, int]]:
        while not isinstance(entry := self._queue.get(), str):
            yield entry
        self._final_digest = entry

    def _write(self, ticks: Iterator[tuple[Tick, int]]) -> None:
        # Chunks give the file its index. Uncompressed, a torn one can still be read.
        writer = Writer(self._file, chunk_size=CHUNK_BYTES, compression=CompressionType.NONE)
        writer.start(library=f"toddle {__version__}")
        header = {"version": str(format.VERSION), "header": json.dumps(asdict(self._header))}
        writer.add_metadata(format.HEADER, header)
        channels: dict[str, int] = {}
        flushed = synced = time.monotonic()
        for tick, time_ns in ticks:
            self._leave_room_for_the_brain(tick)
            for topic, data in format.encode(tick, time_ns).items():
                if topic not in channels:
                    channels[topic] = _register(writer, topic)
                writer.add_message(channels[topic], time_ns, data, time_ns, tick.number)
            if time.monotonic() > flushed + FLUSH_EVERY_S:
                writer.flush()
                flushed = time.monotonic()
            if time.monotonic() > synced + SYNC_EVERY_S:
                os.fsync(self._file.fileno())
                synced = time.monotonic()
        writer.flush()
        if not self.fault:
            writer.add_metadata(format.ENDING, {"digest": self._final_digest})
            writer.finish()
            self._file.flush()
            os.fsync(self._file.fileno())

    def _leave_room_for_the_brain(self, tick: Tick) -> None:
        """On a disk that they share, the recording gives up first."""
        if tick.number % 8 or not self._brain_path.exists():
            return
        brain = self._brain_path.stat()
        if brain.st_dev == os.fstat(self._file.fileno()).st_dev and (
            shutil.disk_usage(self._path).free < 2 * brain.st_size + SPARE_BYTES
        ):
            raise OSError(ENOSPC, "the disk is nearly full, and the rest is kept for the brain")

    def _stop(self, cause: str) -> None:
        self.fault = f"The recording {self._path} has stopped: {cause}. The run goes on without it."
        log.warning("%s", self.fault)


def _path_from(folder: Path, path: Path) -> str:
    """On Windows, no relative path leads to another drive."""
    return os.path.relpath(path, folder) if path.drive == folder.drive else str(path)


def _register(writer: Writer, topic: str) -> int:
    if kind := format.FOXGLOVE_TOPICS.get("/" + topic.split("/")[1]):
        schema = register_schema(writer, kind)
        return writer.register_channel(topic, "protobuf", schema)
    properties = {
        name: {"type": kind} | ({"items": {"type": "number"}} if kind == "array" else {})
        for name, kind in format.JSON_TOPICS[topic].items()
    }
    text = json.dumps({"type": "object", "properties": properties})
    schema = writer.register_schema(f"toddle.{topic[1:].title()}", "jsonschema", text.encode())
    return writer.register_channel(topic, "json", schema)
