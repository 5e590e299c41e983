"""Logs of teaching that was done before: tubs, folders of words and recordings."""

from .library import Library, open_source
from .part import WHOLE, Part
from .recordings import RecordingSource
from .source import Moment, Playback, Source

__all__ = [
    "WHOLE",
    "Library",
    "Moment",
    "Part",
    "Playback",
    "RecordingSource",
    "Source",
    "open_source",
]
