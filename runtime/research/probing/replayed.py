"""Interventions on a recorded drive: the same pictures, shown to a harmed copy of the brain."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from ....dn_core import BrainError, Network
from ...agent import Agent
from ...brain import Brain
from ...recording import Recording
from .lesions import Outcome, intervene
from .samples import Array, Samples

TICKS = 2_000


def frozen_brain(recording: Recording, path: Path) -> Brain:
    """The brain that drove in a recording, as it was at the end."""
    brain = Brain.load(path)
    if brain.digest() != (recording.final_digest or recording.header.digest):
        raise BrainError(
            f"--brain {path}: not the brain that {recording.path} ended with. Give that one"
        )
    if not any(map(brain.knows, {"campus", "tub"} & {*recording.header.kinds})):
        raise BrainError(
            f"--brain: {recording.path} is not a drive, so it has no steering. Leave it out"
        )
    return brain


def steering_change(
    brain: Brain, recording: Recording, starts: Mapping[str, int], samples: Samples, reliance: Array
) -> Outcome:
    """The mean difference from the whole brain's steering, over the first ticks."""

    def steering(network: Network) -> Array:
        (patient := copy(brain)).network = network
        agent = Agent(patient, recording.header.kinds)
        ticks = (
            agent.tick(it.senses, replace(it.guidance.untaught(), drive=None, undo=False))
            for it in islice(recording.ticks(), TICKS)
        )
        return np.array([tick.drive.steering for tick in ticks])

    whole = steering(brain.network)
    return intervene(
        brain.network,
        starts,
        samples,
        reliance,
        lambda network: float(abs(steering(network) - whole).mean()),
    )
