"""Sound files, voice memos included."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
import soxr

from ..senses import SOUND_HZ, Sound, SourceError
from .media import opened

SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au"}
SUFFIXES |= {".m4a", ".aac", ".wma", ".amr", ".caf", ".weba"}
MAX_CLIP_S = 600
LEAD_S, TAIL_S = 0.12, 0.4


def blocks(path: Path) -> Iterator[Sound]:
    """A file of any common rate, depth and channel count, a piece at a time.

    Its contents say what it is, since browsers save WebM under the name of WAV or Ogg.
    """
    resampler = None
    try:
        for frame in _frames(path):
            resampler = resampler or soxr.ResampleStream(frame.sample_rate, SOUND_HZ, 1)
            samples = np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)
            yield resampler.resample_chunk(mono(samples))
    except (av.FFmpegError, IndexError, OSError, ValueError) as error:
        raise SourceError(f"{path}: not sound that can be read. Save it as WAV or M4A") from error
    end = np.zeros(0, np.float32)
    yield resampler.resample_chunk(end, last=True) if resampler else end


def _frames(path: Path) -> Iterator[av.AudioFrame]:
    """As floats. Like a player, it passes over a packet that is torn."""
    as_floats = av.AudioResampler("flt")
    with opened(path) as file:
        for packet in file.demux(stream := file.streams.audio[0]):
            with suppress(av.InvalidDataError):
                for frame in stream.decode(packet):
                    yield from as_floats.resample(frame)


def mono(channels: Sound) -> Sound:
    """(samples, channels) → (samples,), with no value that could upset a filter."""
    return np.asarray(np.clip(np.nan_to_num(channels), -4, 4).mean(axis=1), np.float32)


def read(path: Path) -> Sound:
    """A whole clip."""
    pieces, length = [], 0
    for block in blocks(path):
        pieces.append(block)
        if (length := length + len(block)) > MAX_CLIP_S * SOUND_HZ:
            raise SourceError(f"{path}: longer than {MAX_CLIP_S} s. Cut it into shorter clips")
    return np.concatenate(pieces)


def between_pauses(clip: Sound) -> Sound:
    """The clip as it would come in a stream, with a pause on each side.

    A clip that has a pause of its own lends that, so that its noise is not heard as the start of
    a word. One that was trimmed to the word gets silence.
    """
    pause, span = np.zeros(1, np.float32), SOUND_HZ // 5
    if len(clip) >= 4 * span:
        energy = np.cumsum(np.square(clip - clip.mean(), dtype=np.float64))
        power = energy[span:] - energy[:-span]
        quietest = clip[power.argmin() :][:span]
        pause = np.concatenate([quietest, quietest[::-1]])
    lead, tail = (np.resize(pause, round(seconds * SOUND_HZ)) for seconds in (LEAD_S, TAIL_S))
    return np.concatenate([lead, clip, tail])
