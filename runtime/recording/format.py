"""A tick as MCAP messages, and back. docs/formats.md describes the same for other readers."""

import json
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import cv2
import numpy as np
from foxglove_schemas_protobuf.CompressedImage_pb2 import CompressedImage
from foxglove_schemas_protobuf.LocationFix_pb2 import LocationFix
from foxglove_schemas_protobuf.RawAudio_pb2 import RawAudio
from google.protobuf.timestamp_pb2 import Timestamp

from ...effectors.drive import Drive
from ...effectors.guidance import Guidance, Value
from ...sensors.senses import SOUND_HZ, Senses, from_pcm, to_pcm
from .. import serialise
from ..agent import Tick

VERSION = 2
HEADER, ENDING = "toddle", "toddle.end"  # the names of two metadata records

FOXGLOVE_TOPICS = {"/camera": CompressedImage, "/audio": RawAudio, "/gps": LocationFix}
JSON_TOPICS = {  # and their fields' types, which viewers need in order to plot them
    "/body": {
        "position_m": "array",
        "place": "array",
        "speed_m_s": "number",
        "battery": "number",
        "bump": "boolean",
        "fresh": "boolean",
    },
    "/teacher": {
        "impose": "object",
        "teach": "object",
        "drive": "array",
        "lesson": "string",
        "undo": "boolean",
        "top_speed": "number",
        "reward": "number",
        "practice": "boolean",
        "dream": "boolean",
        "truth": "object",
    },
    "/network": {
        "tick": "integer",
        "steering": "number",
        "throttle": "number",
        "actions": "object",
        "predicted": "object",
        "states": "object",
        "areas": "object",
        "began_lesson": "integer",
    },
    "/channels": {},
    "/check": {"crc32": "integer"},
}
LAST_TOPIC = "/check"  # a tick is whole when this has come, and agrees with the rest
METRES_PER_DEGREE = 111_320  # a simulated campus is put at 0°N 0°E


@dataclass(frozen=True)
class Header:
    """What a recording began from."""

    source: str = ""
    kinds: tuple[str, ...] = ()
    period_s: float = 0.0
    reckless: bool = False
    config: dict[str, Any] = field(default_factory=dict)
    brain: str = ""  # its path, from the recording's folder
    digest: str = ""
    bookmark: dict[str, Any] = field(default_factory=dict)  # its lessons then: see `Brain.rewind`
    version: int = VERSION


class RecordedTick(NamedTuple):
    number: int
    senses: Senses
    guidance: Guidance
    predicted: Mapping[str, Value]
    states: Mapping[str, str]
    began_lesson: int
    areas: Mapping[str, Mapping[str, Any]]  # the winners and firing of each that fired


def encode(tick: Tick, time_ns: int) -> dict[str, bytes]:
    """By topic, in the order in which they are written. Pictures and sound lose nothing."""
    senses, stamp = tick.senses, Timestamp(seconds=time_ns // 10**9, nanos=time_ns % 10**9)
    messages = {}
    pictures = {f"/camera/{name}": it for name, it in senses.channels.items() if it.ndim == 3}
    for topic, rgb in {"/camera": senses.camera, **pictures}.items():
        if rgb is not None:
            png = cv2.imencode(".png", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))[1].tobytes()
            image = CompressedImage(timestamp=stamp, frame_id=topic[1:], format="png", data=png)
            messages[topic] = image.SerializeToString()
    if vectors := {name: it.tolist() for name, it in senses.channels.items() if it.ndim == 1}:
        # JSON has no word for a lidar's infinity, so that goes as text.
        plain = {
            name: [x if math.isfinite(x) else str(x) for x in it] for name, it in vectors.items()
        }
        messages["/channels"] = _json(plain)
    if senses.sound is not None:
        messages["/audio"] = RawAudio(
            timestamp=stamp,
            format="pcm-s16",
            sample_rate=SOUND_HZ,
            number_of_channels=1,
            data=to_pcm(senses.sound),
        ).SerializeToString()
    if degrees := senses.place or [m / METRES_PER_DEGREE for m in (senses.position_m or ())[::-1]]:
        north, east = degrees
        fix = LocationFix(timestamp=stamp, frame_id="gps", latitude=north, longitude=east)
        messages["/gps"] = fix.SerializeToString()
    messages["/body"] = _json(serialise.body(tick))
    messages["/teacher"] = _json(serialise.teacher(tick))
    messages["/network"] = _json(_network(tick))
    return messages | {LAST_TOPIC: _check(messages)}


def decode(messages: dict[str, bytes], *, senses: bool) -> RecordedTick:
    """The tick, without its picture and sound unless `senses`. A damaged one is a ValueError."""
    if messages.pop(LAST_TOPIC) != _check(messages):
        raise ValueError("the tick's checksum does not match")
    body, teacher, network = (json.loads(messages[t]) for t in ("/body", "/teacher", "/network"))
    body |= {pair: tuple(body[pair]) for pair in ("position_m", "place") if pair in body}
    if "drive" in teacher:
        teacher["drive"] = Drive(*teacher["drive"])
    vectors = json.loads(messages.get("/channels", b"{}")) if senses else {}
    body["channels"] = {
        name: np.array([*map(float, it)], np.float32) for name, it in vectors.items()
    }
    for topic in (it for it in messages if senses and it.startswith("/camera")):
        png = np.frombuffer(CompressedImage.FromString(messages[topic]).data, np.uint8)
        rgb = np.asarray(cv2.imdecode(png, cv2.IMREAD_COLOR))[..., ::-1].copy()
        (body if topic == "/camera" else body["channels"])[
            topic.removeprefix("/camera")[1:] or "camera"
        ] = rgb
    if senses and "/audio" in messages:
        body["sound"] = from_pcm(RawAudio.FromString(messages["/audio"]).data)
    return RecordedTick(
        network["tick"],
        Senses(**body),
        Guidance(**teacher),
        network["predicted"],
        network["states"],
        network["began_lesson"],
        network["areas"],
    )


def _network(tick: Tick) -> dict[str, object]:
    areas = {
        area: {
            "winners": it["winners"].tolist(),
            "firing": it["firing"].astype(float).round(4).tolist(),
            "match": round(it["match"], 6),
            "neurons": tick.neurons[area],
        }
        for area, it in serialise.areas(tick).items()
    }
    fields = serialise.actions(tick) | serialise.answers(tick)
    return {"tick": tick.number, **fields, "areas": areas, "began_lesson": tick.began_lesson}


def _check(messages: Mapping[str, bytes]) -> bytes:
    return _json({"crc32": zlib.crc32(b"".join(messages.values()))})


def _json(fields: Mapping[str, object]) -> bytes:
    present = {name: value for name, value in fields.items() if value is not None}
    return json.dumps(present, separators=(",", ":"), default=np.generic.item).encode()
