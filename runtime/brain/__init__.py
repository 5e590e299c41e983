"""A brain as users know it: a network, its config and its lessons, in a crash-proof file."""

from .brain import UNDO_DEPTH, Brain, Lesson
from .keeper import KeptBrain

__all__ = ["UNDO_DEPTH", "Brain", "KeptBrain", "Lesson"]
