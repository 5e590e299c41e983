"""Weng's Developmental Network. It knows no camera, clock or socket."""

from .genome import Area, Genome, GenomeError, Zone
from .network import InputError, Network, Output
from .store import BrainError, load, save

__all__ = [
    "Area",
    "BrainError",
    "Genome",
    "GenomeError",
    "InputError",
    "Network",
    "Output",
    "Zone",
    "load",
    "save",
]
