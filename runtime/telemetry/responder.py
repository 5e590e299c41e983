"""Answers a ZeroMQ REQ socket, on a thread of its own."""

import threading
from collections.abc import Callable

import zmq

from .wire import listen

Parts = list[bytes]


class Responder:
    def __init__(self, address: str, option: str, answer: Callable[[Parts], Parts]) -> None:
        self._socket, self._answer = listen(zmq.REP, address, option), answer
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name=option, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _work(self) -> None:
        with self._socket as socket:
            while not self._closing.is_set():
                if socket.poll(50):
                    socket.send_multipart(self._answer(socket.recv_multipart()))
