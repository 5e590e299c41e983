"""Users' plug-ins, wrapped so that what they do wrong is named and never reaches a motor."""

import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import ParamSpec, TypeVar

from ...dn_core import InputError
from ...effectors.actions import is_number
from ...effectors.drive import Drive
from ...effectors.guidance import Guidance
from ...sensors.senses import SourceError
from ..agent import Agent
from ..agent.codec import check_any_touch

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class PluginError(RuntimeError):
    """A user's own code raised an error."""


def blamed(name: str, call: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The same call, but for an error, which then names the plug-in and the line."""

    def guarded(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return call(*arguments, **keywords)
        except (SourceError, MemoryError):
            raise
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            raise PluginError(
                f"the plug-in {name} raised {type(error).__name__}: {error} "
                f"({frame.filename}, line {frame.lineno}). Mend it, or take it out of the rig"
            ) from error

    return guarded


def checked(told: object, agent: Agent) -> Guidance:
    """A teacher's guidance, or an InputError if a tick could not take it."""
    if not isinstance(told, Guidance):
        raise InputError(f"guide() must return a Guidance, not {told!r:.80}")
    try:
        told = replace(told, drive=None if told.drive is None else Drive(*told.drive))
        for values in (told.teach, *told.glances):
            agent.check(values, agent.teachable)
            if "place" in agent.teachable:
                check_any_touch(values)
        agent.check(told.impose, agent.brain.network.genome.z)
        _check_wheel(told.wheel, agent)
        if not (is_number(told.top_speed) and is_number(told.reward)):
            raise InputError("top_speed and reward take numbers")
        if told.lesson is not None and not isinstance(told.lesson, str):
            raise InputError("lesson takes text")
        if not set(told.skills or ()) <= agent.skills.keys():
            raise InputError(f"skills are among {list(agent.skills)}")
        if told.edit:
            agent.brain.edit(**told.edit, trial=True)  # type: ignore[arg-type]
    except (TypeError, AttributeError, KeyError) as error:
        raise InputError(f"a field of its Guidance is of the wrong kind ({error})") from error
    truth = {name: float(it) for name, it in told.truth.items() if is_number(it)}
    return replace(told, undo=bool(told.undo and agent.brain.lessons), truth=truth)


def _check_wheel(wheel: Mapping[str, object], agent: Agent) -> None:
    for name, value in wheel.items():
        if name not in agent.actions or not agent.actions[name].takes(value):
            raise InputError(f"the action {name} cannot be {value!r:.80}")
