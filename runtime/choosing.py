"""Which of a brain's skills a call from Python is for, going by its zones and its channels."""

from collections.abc import Collection, Mapping
from functools import cache

from .. import config as configs
from ..config import Config, Skill
from ..dn_core import InputError
from ..effectors.actions import Values
from .agent.codec import ZoneCodec, check_any_touch
from .brain import Brain

SHIPPED = ("things", "words", "tub", "attention")


def teachers_of(
    values: Values, readings: Mapping[str, object], brain: Brain, config: Config
) -> dict[str, Skill]:
    """The skills that learn these zones: the config's, else the brain's, else a preset's."""
    if not isinstance(values, Mapping) or not values:
        raise InputError(
            f'teach takes values by zone, such as {{"thing": "mug"}}, not {values!r:.80}'
        )
    given = _given(readings)
    own = {
        name: it for name in brain.config.skills if (it := brain.own_skill(name)) and not it.serves
    }
    skills = _shipped() | own | config.skills
    chosen = {}
    for zone in values:
        writers = [name for name, skill in skills.items() if zone in skill.written]
        if not writers:
            zones = sorted({zone for skill in skills.values() for zone in skill.written})
            raise InputError(f"there is no zone {zone!r} to teach, only {', '.join(zones)}")
        ours = [it for it in writers if it in own or it in config.skills]
        if not (able := [it for it in ours or writers if skills[it].inputs.keys() <= given]):
            _check_channels(given, skills)
            raise InputError(
                f"to teach {zone!r}, give {' and '.join(skills[(ours or writers)[-1]].inputs)}"
            )
        name = max(
            reversed(able),
            key=lambda it: (len(skills[it].inputs), it in config.skills, it != "campus"),
        )
        chosen[name] = skills[name]
    return chosen


def usable(readings: Mapping[str, object], brain: Brain, begun: Collection[str]) -> list[str]:
    """The skills that it has learned or `begun` to, and that these channels are enough for.

    Where two answer for one zone the later stands, so those that read more come last.
    """
    given = _given(readings)
    known = {
        name: it.inputs.keys()
        for name, it in brain.config.skills.items()
        # Its first word may still be on its way.
        if not it.serves and (brain.knows(name) or (it.ear and name in begun))
    }
    able = [name for name, inputs in known.items() if inputs <= given]
    for name, inputs in known.items():
        if inputs & given and not able:
            raise InputError(f"the skill {name!r} needs {' and '.join(inputs - given)} too")
    return sorted(able, key=lambda name: (len(known[name]), name != "campus"))


def cueing(readings: Mapping[str, object], brain: Brain) -> list[str]:
    """The skills that could hear a word or see a gesture during another's lesson."""
    given = _given(readings)
    return [
        name
        for name, it in brain.config.skills.items()
        if it.cues and it.inputs.keys() <= given and brain.knows(name)
    ]


def check_lesson(values: Values, imposed: Values, brain: Brain, config: Config) -> None:
    """Raise an InputError for what a tick would refuse, before any skill is grown for it."""
    codec, zones = (
        ZoneCodec(brain, config),
        {z for skill in config.skills.values() for z in skill.z},
    )
    for zone, value in (*values.items(), *imposed.items()):
        if zone not in zones:
            raise InputError(f"there is no zone {zone!r}, only {', '.join(sorted(zones))}")
        codec.check(zone, value)
    if any(skill.attends for skill in config.skills.values()):
        check_any_touch(values)


def _given(readings: Mapping[str, object]) -> set[str]:
    return {name for name, reading in readings.items() if reading is not None}


def _check_channels(given: set[str], skills: Mapping[str, Skill]) -> None:
    channels = {channel for skill in skills.values() for channel in skill.inputs}
    if unknown := given - channels:
        raise InputError(
            f"there is no channel {min(unknown)!r}, only {', '.join(sorted(channels))}"
        )


@cache
def _shipped() -> dict[str, Skill]:
    return {name: configs.load(name).skills[name] for name in SHIPPED}
