"""A brain at work: one tick's senses and guidance in, its thoughts and action out."""

from .agent import Agent
from .tick import Answer, Memory, Thought, Tick

__all__ = ["Agent", "Answer", "Memory", "Thought", "Tick"]
