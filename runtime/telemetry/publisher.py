"""Publishes each tick. A slow subscriber loses messages, and never slows the loop."""

import time
from collections.abc import Callable, Mapping

import numpy as np
import zmq

from ...dn_core.table import Arrays
from .. import serialise
from ..agent import Tick
from .wire import listen, pack

Message = tuple[dict[str, object], Arrays]

JOIN_S = 0.3  # a waiting subscriber retries every 0.1 s, and would miss the first ticks


def _x(tick: Tick) -> Message:
    return {}, {port: x for thought in tick.thoughts.values() for port, x in thought.x.items()}


def _y(tick: Tick) -> Message:
    areas = serialise.areas(tick)
    arrays = {
        f"{area}/{key}": it[key] for area, it in areas.items() for key in ("winners", "firing")
    }
    return {
        "match": {area: it["match"] for area, it in areas.items()},
        "neurons": tick.neurons,
    }, arrays


def _z(tick: Tick) -> Message:
    told = tick.guidance
    fields = {"imposed": dict(told.impose), "taught": dict(told.teach), "reward": told.reward}
    responses = (it for out in serialise.outputs(tick) for it in out.response.items())
    return serialise.answers(tick) | fields, {zone: it for zone, it in responses if it.any()}


def _body(tick: Tick) -> Message:
    fields = serialise.actions(tick) | serialise.body(tick) | {"truth": tick.guidance.truth}
    del fields["place"]  # where the user is, on the real Earth, is not broadcast
    vectors = {name: it for name, it in tick.senses.channels.items() if it.ndim == 1}
    return fields, vectors | {"drive": np.array(tick.drive, np.float32)}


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
        for zone, (name, confidence, _) in tick.events.items():
            event = {"tick": tick.number, "zone": zone, "name": name, "confidence": confidence}
            self.send("event", event, {})

    def send(self, topic: str, fields: Mapping[str, object], arrays: Arrays) -> None:
        self._socket.send_multipart(pack(topic, fields, arrays))

    def close(self) -> None:
        self._socket.close()
