"""The area that learns what words or things mean for a skill. The first pairing grows it."""

from ..dn_core import Area, Zone
from .skills import SINCE, Skill

HELD_S = {"word": 2.0, "thing": 1.0}  # how long each stays in Z


def meaning_name(skill: str, cue: str) -> str:
    return f"{skill}_by_{cue}"


def meaning_skill(name: str, skill: Skill, cue: str, zone: Zone) -> Skill:
    """It reads the cue's zone and a clock, so it learns what follows a word, and for how long."""
    own, writes = meaning_name(name, cue), [*skill.actions, *(["type"] if skill.attends else [])]
    area = Area(
        reads={cue: 1.0, f"{own}_since": 0.25},
        writes=tuple(writes),
        capacity=1_000_000,
        winners=4,
        recruit_below=0.97,
        reach=2,
        averages=True,
    )
    return Skill({cue: zone, **{it: skill.z[it] for it in writes}}, {own: area}, serves=name)


def clock(cue: str) -> Zone:
    """The code for the time since a cue."""
    return Zone(SINCE, span=(0, HELD_S[cue]))
