"""Publishes each tick. A slow subscriber loses messages, and never slows the loop."""

import time
from collections.abc import Callable, Iterator, Mapping

import numpy as np
import zmq

from ...dn_core import Output
from ...dn_core.table import Arrays
from ..agent import Tick
from .wire import listen, pack

Message = tuple[dict[str, object], Arrays]

JOIN_S = 0.3  # a waiting subscriber retries every 0.1 s, and would miss the first ticks


def _x(tick: Tick) -> Message:
    return {}, {port: x for thought in tick.thoughts.values() for port, x in thought.x.items()}


def _y(tick: Tick) -> Message:
    match, arrays = {}, Arrays()
    for out in _outputs(tick):
        for area, winners in out.winners.items():
            if len(winners):
                match[area] = out.match[area]
                arrays |= {f"{area}/winners": winners, f"{area}/firing": out.firing[area]}
    return {"match": match, "neurons": tick.neurons}, arrays


def _z(tick: Tick) -> Message:
    fields: dict[str, object] = {
        "predicted": tick.predicted,
        "confidence": {zone: answer.confidence for zone, answer in tick.answers.items()},
        "states": {kind: thought.state for kind, thought in tick.thoughts.items()},
        "imposed": dict(tick.guidance.impose),
        "taught": dict(tick.guidance.teach),
        "reward": tick.guidance.reward,
    }
    return fields, {z: r for out in _outputs(tick) for z, r in out.response.items() if r.any()}


def _body(tick: Tick) -> Message:
    names = "position_m", "speed_m_s", "battery", "bump", "fresh"
    fields = {name: getattr(tick.senses, name) for name in names} | {"truth": tick.guidance.truth}
    return {**tick.drive._asdict(), **fields}, {"drive": np.array(tick.drive, np.float32)}


def _outputs(tick: Tick) -> Iterator[Output]:
    return (out for thought in tick.thoughts.values() for out in thought.outputs)


TOPICS: dict[str, Callable[[Tick], Message]] = {"x": _x, "y": _y, "z": _z, "body": _body}


class Publisher:
    """An observer."""

    def __init__(self, address: str) -> None:
        self._socket = listen(zmq.PUB, address, "--publish")
        time.sleep(JOIN_S)

    def __call__(self, tick: Tick) -> None:
        for topic, message in TOPICS.items():
            fields, arrays = message(tick)
            self.send(topic, {"tick": tick.number, **fields}, arrays)

    def send(self, topic: str, fields: Mapping[str, object], arrays: Arrays) -> None:
        self._socket.send_multipart(pack(topic, fields, arrays))

    def close(self) -> None:
        self._socket.close()
