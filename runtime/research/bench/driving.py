"""The tub preset's senses, for the benchmarks that use them without an agent."""

from functools import cache

from .... import config
from ....config import Skill
from ....dn_core.genome import Vector
from ....sensors.senses import Image


@cache
def tub_skill() -> Skill:
    return config.load("tub").skills["tub"]


def tub_fields(picture: Image) -> dict[str, Vector]:
    """What the tub preset's main area reads, in the order that it keeps its weights."""
    skill = tub_skill()
    assert skill.contours and skill.retina
    return {
        "tub_contours": skill.contours.encode(picture),
        "tub_view": skill.retina.encode(picture),
    }
