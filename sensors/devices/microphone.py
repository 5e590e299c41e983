"""A microphone, or a sound file that stands in for one."""

import queue
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import soxr

from ..files import clips
from ..senses import SOUND_HZ, Sound, SourceError
from .device import Device

BLOCK_S = 0.02
BACKLOG_S = 2.0  # if the loop falls further behind than this, the oldest sound is dropped
QUIET_S = 1.0  # a device that sends nothing for this long has gone


def portaudio() -> Any:
    """The sounddevice module, with the devices that are there now. No stream may be open."""
    try:
        import sounddevice
    except OSError as error:
        raise SourceError(
            "PortAudio is not installed. On Debian or Ubuntu, run `sudo apt install libportaudio2`"
        ) from error
    # PortAudio lists devices only as it starts, and sounddevice's author advises these two calls.
    with suppress(sounddevice.PortAudioError):  # the last start may have failed
        sounddevice._terminate()
    try:
        sounddevice._initialize()
    except sounddevice.PortAudioError as error:
        raise SourceError(f"the sound system is not running ({error})") from error
    return sounddevice


class Microphone(Device):
    """`source` is a device's number, None for the system's own, or a file to play over and over."""

    def __init__(self, source: int | Path | None) -> None:
        named = "microphone" if source is None else f"microphone {source}"
        super().__init__(source.name if isinstance(source, Path) else named)
        self._source: int | str | Path | None = source
        self._heard: deque[Sound] = deque(maxlen=round(BACKLOG_S / BLOCK_S))
        if isinstance(source, Path) and not (
            source.is_file() and any(map(len, clips.blocks(source)))
        ):
            raise SourceError(f"{source}: no such sound file, or an empty one. Check the path")

    def listen(self) -> Sound | None:
        """All that came since the last call."""
        blocks = [self._heard.popleft() for _ in range(len(self._heard))]
        return np.concatenate(blocks) if blocks else None

    def _stream(self) -> None:
        if isinstance(self._source, Path):
            self._play(self._source)
            return
        sounddevice = portaudio()
        try:
            self._capture(sounddevice)
        except (sounddevice.PortAudioError, ValueError, queue.Empty) as error:
            raise SourceError("unplugged, in use or not allowed") from error

    def _capture(self, sounddevice: Any) -> None:
        device = sounddevice.query_devices(self._source, "input")
        if isinstance(self._source, int):  # it may come back under another number
            system = sounddevice.query_hostapis(device["hostapi"])["name"]
            self._source = f"{device['name']}, {system}"
        rate = device["default_samplerate"]
        resampler, raw = soxr.ResampleStream(rate, SOUND_HZ, 1, quality="LQ"), queue.Queue[Sound]()
        with sounddevice.InputStream(
            device=device["index"],
            samplerate=rate,
            channels=min(2, device["max_input_channels"]),
            blocksize=round(BLOCK_S * rate),
            callback=lambda block, *_: raw.put(block.copy()),
        ):
            while not self._closing.is_set():
                self._hear(resampler.resample_chunk(clips.mono(raw.get(timeout=QUIET_S))))

    def _play(self, path: Path) -> None:
        due, size = time.monotonic(), round(BLOCK_S * SOUND_HZ)
        for block in clips.blocks(path):
            for start in range(0, len(block), size):
                due += len(piece := block[start : start + size]) / SOUND_HZ
                if self._closing.wait(due - time.monotonic()):
                    return
                self._hear(piece)

    def _hear(self, sound: Sound) -> None:
        self._heard.append(sound)
        self._fault = None
