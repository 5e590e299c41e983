"""Logs of teaching that was done before: tubs, folders of examples, walks and recordings."""

from .library import Library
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
]
