"""The demo's report: one HTML file that needs nothing beside it."""

from .curve import LearningCurve
from .film import Film
from .page import write_report

__all__ = ["Film", "LearningCurve", "write_report"]
