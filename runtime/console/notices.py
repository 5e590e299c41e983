"""The run's warnings, as its page shows them."""

import logging
import math
import time

PASSING_S, SHOWN = 6.0, 3


class Notices(logging.Handler):
    """A warning that is logged as `passing` is shown for a few seconds. Any other stays."""

    def __init__(self) -> None:
        super().__init__()
        self._until: dict[str, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        self.add(record.getMessage(), PASSING_S if getattr(record, "passing", False) else math.inf)

    def add(self, text: str, seconds: float = PASSING_S) -> None:
        self._until = {it: self._until[it] for it in self.current()} | {
            text: time.monotonic() + seconds
        }

    def current(self) -> list[str]:
        now = time.monotonic()
        return [text for text, until in self._until.items() if now < until][-SHOWN:]
