"""Toddle: a robot runtime that learns while you teach it."""

__version__ = "0.1.0"
