"""Messages and sockets. A message is a topic, a JSON header, then each array's bytes."""

import ipaddress
import json
import re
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
            entry["name"]: np.frombuffer(blob, _dtype(entry["dtype"])).reshape(entry["shape"])
            for entry, blob in zip(header.pop("arrays", []), blobs, strict=True)
        }
        return topic.decode(), header, arrays
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        OverflowError,
    ) as error:
        raise ValueError(
            f"a message is a topic, a JSON header and its arrays ({error!s:.200})"
        ) from error


def listen(kind: int, address: str, option: str) -> zmq.Socket[bytes]:
    """A bound socket that never lingers, and holds little for a peer that has stalled.

    It has no password, so it listens beyond this machine only at an address that starts lan://.
    """
    scheme, _, place = address.replace("//localhost:", "//127.0.0.1:").partition("://")
    if (
        place
        and scheme not in ("lan", "ipc", "inproc")
        and not _is_loopback(place.rpartition(":")[0])
    ):
        raise AddressError(
            f"{option} {address}: the socket has no password, and others on your network could use "
            f"it. Give tcp://127.0.0.1:PORT, or if you trust the network, lan://{place}"
        )
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
    socket.linger, socket.sndhwm, socket.maxmsgsize = 0, 4_000, MAX_MESSAGE_BYTES
    try:
        socket.bind(f"{'tcp' if scheme == 'lan' else scheme}://{place}")
    except (zmq.ZMQError, UnicodeError) as error:
        socket.close()
        raise AddressError(
            f"{option} {address}: {getattr(error, 'strerror', error)}. "
            "Give a free one, such as tcp://127.0.0.1:5556"
        ) from error
    return socket


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host in ("lo", "lo0")


def _dtype(name: str) -> np.dtype[Any]:
    """NumPy parses some texts as Python, so only a plain number's name gets that far."""
    if not re.fullmatch(r"[<>|=]?[A-Za-z?]+\d{0,3}", name):
        raise ValueError(f"{name!r} is not a dtype such as uint8")
    return np.dtype(name)
