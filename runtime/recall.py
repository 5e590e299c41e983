"""Why it acted: what a winning neuron remembers, what it votes for, and who taught it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..config import Driving, Hearing, Naming
from ..dn_core.genome import Vector
from ..effectors.guidance import Value
from ..sensors.senses import Image
from .agent import Memory
from .agent.pupil import Pupil
from .brain import Brain


class Recalled(NamedTuple):
    memory: Memory
    lesson: int
    source: str
    time: str
    says: dict[str, Value]  # by zone
    picture: Callable[[], Image]  # drawn from a copy of its weights, so on any thread


def recall(brain: Brain, kind: str, memory: Memory) -> Recalled:
    network, (area, neuron, _) = brain.network, memory
    genes, number = network.genome.y[area], brain.lesson_of(area, neuron)
    answers = {
        zone: Pupil(brain, "").answer(zone, network.links(area, zone)[neuron])
        for zone in genes.writes
        if zone in network.genome.z
    }
    says = {zone: answer.value for zone, answer in answers.items() if answer}
    picture: Callable[[], Image] = np.zeros((1, 1, 3), np.uint8).copy
    for sense, draw in _painters(brain.config.skills[kind]).items():
        if (port := f"{kind}_{sense}") in genes.reads:
            picture = partial(draw, network.weights(area, port)[neuron].copy())
            break
    lesson = brain.lessons[number - 1]
    return Recalled(memory, number, lesson.source, lesson.time, says, picture)


def _painters(skill: object) -> dict[str, Callable[[Vector], Image]]:
    """How to draw each of a skill's senses, the most telling first."""
    match skill:
        case Driving(retina=retina, gist=gist, windows=windows):
            local = {"windows": windows.picture} if windows else {}
            return {"view": retina.picture, "gist": gist.picture, **local}
        case Naming(fovea=fovea):
            return {"box": fovea.picture, "shape": fovea.picture}
        case Hearing(line=line):
            return {"sound": line.picture}
    return {}
