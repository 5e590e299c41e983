"""Runs as MCAP files: written as they happen, and read back up to the last whole tick."""

from .format import Header, RecordedTick
from .reader import Recording, is_recording
from .recorder import Recorder

__all__ = ["Header", "RecordedTick", "Recorder", "Recording", "is_recording"]
