"""A brain as users know it: a network, its config and its lessons, in a crash-proof file."""

from .brain import Brain, Lesson
from .keeper import KeptBrain

__all__ = ["Brain", "KeptBrain", "Lesson"]
