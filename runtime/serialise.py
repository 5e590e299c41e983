"""A tick as plain values, for whatever sends it on: the publisher and the recorder."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ..dn_core import Output
from .agent import Tick

Fields = dict[str, Any]

BODY = ("position_m", "place", "speed_m_s", "battery", "bump", "fresh", "cropped")


def body(tick: Tick) -> Fields:
    return {name: getattr(tick.senses, name) for name in BODY}


def teacher(tick: Tick) -> Fields:
    return asdict(tick.guidance)


def actions(tick: Tick) -> Fields:
    return {**tick.drive._asdict(), "actions": dict(tick.actions)}


def answers(tick: Tick) -> Fields:
    return {
        "predicted": tick.predicted,
        "confidence": {zone: answer.confidence for zone, answer in tick.answers.items()},
        "held": dict(tick.held),
        "states": {skill: thought.state for skill, thought in tick.thoughts.items()},
    }


def outputs(tick: Tick) -> Iterator[Output]:
    return (out for thought in tick.thoughts.values() for out in thought.outputs)


def areas(tick: Tick) -> dict[str, Fields]:
    """For each that fired."""
    return {
        area: {"winners": winners, "firing": out.firing[area], "match": out.match[area]}
        for out in outputs(tick)
        for area, winners in out.winners.items()
        if len(winners)
    }
