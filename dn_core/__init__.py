"""Weng's Developmental Network. It knows no camera, clock or socket."""

from .genome import Area, Genome, GenomeError, Zone
from .inputs import InputError
from .network import Network, Output
from .rules import Rules
from .store import BrainError, load, save

__all__ = [
    "Area",
    "BrainError",
    "Genome",
    "GenomeError",
    "InputError",
    "Network",
    "Output",
    "Rules",
    "Zone",
    "load",
    "save",
]
