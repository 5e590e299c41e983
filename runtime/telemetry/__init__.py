"""ZeroMQ: the inner state out, a teacher's commands in, and a user's robot both ways."""

from .publisher import TOPICS, Publisher
from .responder import Responder
from .wire import AddressError, pack, unpack

__all__ = ["TOPICS", "AddressError", "Publisher", "Responder", "pack", "unpack"]
