"""Opens video and sound files with FFmpeg."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

# No playlists, which could have it open other files, or addresses.
FORMATS = (
    "mov,matroska,avi,asf,flv,mpeg,mpegts,ogg,gif,h264,hevc,mjpeg,"
    "wav,w64,aiff,au,aac,amr,mp3,flac,caf"
)


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    options = {"format_whitelist": FORMATS}
    with (
        path.open("rb") as file,
        av.open(file, "r", options=options, metadata_errors="ignore") as it,
    ):
        yield it


def has_video(path: Path) -> bool:
    """An .mp4 or a .webm may be a film, or only a voice memo, perhaps with cover art."""
    with suppress(av.FFmpegError, OSError), opened(path) as file:
        return any(Disposition.attached_pic not in it.disposition for it in file.streams.video)
    return False
