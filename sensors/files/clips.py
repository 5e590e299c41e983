"""Sound files, and folders of them with one folder a word."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from ..senses import SOUND_HZ, Sound, SourceError

SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au", ".caf"}
UNREADABLE_SUFFIXES = {".m4a", ".aac", ".wma", ".amr", ".webm", ".3gp"}  # counted, not ignored
MAX_CLIP_S = 600
LEAD_S, TAIL_S = 0.12, 0.3


class Clip(NamedTuple):
    path: Path
    word: str


def clips(folder: Path) -> list[Clip]:
    """Every sound file under FOLDER/WORD/. Hidden files, such as macOS's `._` ones, are not."""
    return [
        Clip(path, unicodedata.normalize("NFC", parts[0]).strip())
        for path in sorted(folder.glob("*/**/*"))
        if path.suffix.lower() in SUFFIXES | UNREADABLE_SUFFIXES
        and (parts := path.relative_to(folder).parts)
        and not any(part.startswith((".", "__MACOSX")) for part in parts)
    ]


def blocks(path: Path) -> Iterator[Sound]:
    """A file of any common rate, depth and channel count, a piece at a time."""
    try:
        with soundfile.SoundFile(path) as file:
            resampler = soxr.ResampleStream(file.samplerate, SOUND_HZ, 1)
            for block in file.blocks(2**14, dtype="float32", always_2d=True):
                yield resampler.resample_chunk(mono(block))
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
    except soundfile.SoundFileError as error:
        raise SourceError(f"{path}: not sound that can be read. Save it as WAV or FLAC") from error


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
