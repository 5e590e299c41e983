"""Samples from one of Toddle's own runs: a recording, or a live ZeroMQ stream."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
import zmq
from scipy import sparse

from .... import config
from ....sensors.encoders import body
from ....sensors.encoders.retina import Retina
from ....sensors.maps.route import Direction
from ....sensors.senses import SourceError
from ...recording import Recording
from ...telemetry import AddressError, unpack
from . import controls
from .samples import Array, Samples, firing_matrix

INPUT_SIZE = 256  # an input is kept as this many random mixtures of its values
FIRST_WAIT_S, SILENCE_S = 60, 5


class Glimpse(NamedTuple):
    """One tick, as a probe needs it."""

    firing: Mapping[str, tuple[Any, Any]]  # by area: its winners and their rates
    inputs: list[Array]
    facts: Mapping[str, Any]
    fresh: bool


def recorded(recording: Recording) -> Iterator[Glimpse]:
    skills = config.parse(recording.header.config, str(recording.path)).skills.values()
    eyes: list[Any] = next(
        ([*filter(None, (it.retina, it.contours))] for it in skills if it.retina), [Retina()]
    )
    steering = 0.0
    for tick in recording.ticks():
        senses, told = tick.senses, tick.guidance
        inputs = (
            []
            if senses.camera is None
            else [*(eye.encode(senses.camera) for eye in eyes), body.feel(senses, steering)]
        )
        steering = told.drive.steering if told.drive else float(tick.predicted.get("steering", 0))
        firing = {name: (area["winners"], area["firing"]) for name, area in tick.areas.items()}
        facts = _facts(vars(senses), told.truth, told.reward, {**told.teach, **told.impose})
        yield Glimpse(firing, inputs, facts, senses.fresh)


def streamed(address: str, ticks: int) -> Iterator[Glimpse]:
    """Until that many have come, or the run has gone quiet."""
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.SUB)
    with closing(socket):
        socket.linger, socket.rcvhwm = 0, 100_000
        try:
            socket.connect(address)
        except zmq.ZMQError as error:
            raise AddressError(
                f"{address}: {error.strerror}. Give the address of a run's --publish"
            ) from error
        socket.subscribe("")
        if not socket.poll(1_000 * FIRST_WAIT_S):
            raise AddressError(
                f"{address}: nothing was published in {FIRST_WAIT_S} s. Start a run with --publish"
            )
        headers: dict[str, Any] = {}
        arrays: dict[str, Any] = {}
        while ticks and socket.poll(1_000 * SILENCE_S):
            try:
                topic, headers[topic], arrays[topic] = unpack(socket.recv_multipart())
            except ValueError as error:
                raise AddressError(
                    f"{address}: not Toddle's stream: {error}. Check the port"
                ) from error
            if topic == "body" and all(
                headers.get(it, {}).get("tick") == headers["body"]["tick"] for it in "xyz"
            ):
                y, z, state = arrays["y"], headers["z"], headers["body"]
                firing = {
                    it: (y[f"{it}/winners"], y[f"{it}/firing"]) for it in headers["y"]["match"]
                }
                inputs = [
                    x
                    for port, x in arrays["x"].items()
                    if port.endswith(("_view", "_contours", "_body", "_box"))
                ]
                facts = _facts(state, state["truth"], z["reward"], z["taught"] | z["imposed"])
                yield Glimpse(firing, inputs, facts, state["fresh"])
                ticks -= 1


def gather(
    glimpses: Iterable[Glimpse], origin: str, target: str, only: str | None
) -> tuple[Samples, dict[str, int]]:
    """The samples, and the column at which each area's neurons begin.

    An episode is a route, or else lasts until the body is put down again.
    """
    fired: defaultdict[str, list[tuple[int, Array, Array]]] = defaultdict(list)
    inputs, targets, positions, episodes = [], [], [], []
    mixture, known, puttings = np.zeros((0, INPUT_SIZE), np.float32), {"position"}, 0
    for row, (firing, given, facts, fresh) in enumerate(glimpses):
        for area, (winners, rates) in firing.items():
            fired[area].append((row, np.array(winners, np.int32), np.array(rates, np.float32)))
        x = np.concatenate([*given, np.arange(len(Direction)) == facts.get("direction", -1)])
        if len(x) > len(mixture):
            mixture = np.random.default_rng(0).standard_normal((len(x), INPUT_SIZE), np.float32)
        inputs.append(x.astype(np.float32) @ mixture[: len(x)] if given else None)
        positions.append((facts.get("x", 0), facts.get("y", 0)))
        wanted = [facts.get(it) for it in (("x", "y") if target == "position" else (target,))]
        targets.append(None if None in wanted else wanted)
        episodes.append(facts.get("episode", puttings := puttings + fresh))
        known |= facts.keys()

    if (example := next((it for it in targets if it), None)) is None:
        offered = sorted(known - {"episode", *(() if "x" in known else ("position",))})
        raise SourceError(
            f"{origin}: it holds no {target!r}. "
            f"--target can be: {', '.join(offered) or 'nothing in it'}"
        )
    if not (areas := [area for area in fired if only in (None, area)]):
        raise SourceError(
            f"{origin}: no {only or 'area'} fired. --area can be: {', '.join(fired) or 'none'}"
        )
    blocks = []
    for area in areas:
        rows, neurons, rates = zip(*fired[area], strict=True)
        counts = np.bincount(rows, [len(it) for it in neurons], len(targets)).astype(np.int64)
        every = np.concatenate(neurons)
        blocks.append(firing_matrix(every, np.concatenate(rates), counts, every.max() + 1))
    activations = sparse.hstack(blocks, "csr")
    mixed = np.array([np.zeros(INPUT_SIZE, np.float32) if it is None else it for it in inputs])
    samples = Samples(
        activations,
        np.array([it or example for it in targets]),
        np.array(episodes),
        mixed if mixed.any() else None,
        controls.untrained(mixed, activations) if mixed.any() else None,
        np.array(positions) if "x" in known else None,
        np.array([it is not None for it in targets]),
    )
    starts = np.cumsum([0, *(block.shape[1] for block in blocks)]).tolist()
    return samples, dict(zip(areas, starts, strict=False))


def _facts(
    state: Mapping[str, Any], truth: Mapping[str, float], reward: float, told: Mapping[str, Any]
) -> dict[str, Any]:
    """All that can be a target."""
    felt = {"speed": state["speed_m_s"], "battery": state["battery"]}
    felt["pain"] = (
        None if state["bump"] is None and not reward else bool(state["bump"] or reward < 0)
    )
    return {**told, **truth, **{name: value for name, value in felt.items() if value is not None}}
