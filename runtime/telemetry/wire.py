"""Messages and sockets. A message is a topic, a JSON header, then each array's bytes."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import zmq

from ...dn_core.table import Arrays

MAX_MESSAGE_BYTES = 64 * 2**20


class AddressError(ValueError):
    """An address cannot be listened on."""


def pack(topic: str, fields: Mapping[str, object], arrays: Arrays | None = None) -> list[bytes]:
    arrays = arrays or {}
    layout = [{"name": n, "dtype": a.dtype.name, "shape": a.shape} for n, a in arrays.items()]
    header = json.dumps({**fields, "arrays": layout})
    return [topic.encode(), header.encode(), *(array.tobytes() for array in arrays.values())]


def unpack(parts: Sequence[bytes]) -> tuple[str, dict[str, Any], Arrays]:
    """The topic, header and arrays. A malformed message is a ValueError."""
    try:
        topic, text, *blobs = parts
        header = json.loads(text)
        arrays = {
            entry["name"]: np.frombuffer(blob, entry["dtype"]).reshape(entry["shape"])
            for entry, blob in zip(header.pop("arrays", []), blobs, strict=True)
        }
        return topic.decode(), header, arrays
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"a message is a topic, a JSON header and its arrays ({error})") from error


def listen(kind: int, address: str, option: str) -> zmq.Socket[bytes]:
    """A bound socket that never lingers, and holds little for a peer that has stalled."""
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
    socket.linger, socket.sndhwm, socket.maxmsgsize = 0, 4_000, MAX_MESSAGE_BYTES
    try:
        socket.bind(address.replace("//localhost:", "//127.0.0.1:"))
    except zmq.ZMQError as error:
        socket.close()
        raise AddressError(
            f"{option} {address}: {error.strerror}. Give a free one, such as tcp://127.0.0.1:5556"
        ) from error
    return socket
