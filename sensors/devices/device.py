"""A device that is read on a thread of its own, and picked up again when it returns."""

import threading
from abc import ABC, abstractmethod
from typing import Self

from ..senses import SourceError

RETRY_S = 1.0


class Device(ABC):
    """Opening and reading can both hang, so the loop does neither."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._fault: str | None = "starting"
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)

    def start(self) -> Self:
        self._thread.start()
        return self

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(RETRY_S)

    @property
    def fault(self) -> str | None:
        """What is wrong with it, if anything."""
        return self._fault

    @abstractmethod
    def _stream(self) -> None:
        """Open it and read until it ends or is closing. A failure is a SourceError."""

    def _work(self) -> None:
        while not self._closing.is_set():
            try:
                self._stream()
            except SourceError as error:
                self._fault = str(error)
                self._closing.wait(RETRY_S)
