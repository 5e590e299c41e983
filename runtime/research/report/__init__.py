"""The reports of the demo and of a test. Each is one HTML file that needs nothing beside it."""

from .curve import LearningCurve
from .film import Film
from .page import write_report

__all__ = ["Film", "LearningCurve", "write_report"]
