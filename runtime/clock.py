"""The loop's two paces."""

import time
from collections.abc import Callable


class FastClock:
    """As fast as the machine can go."""

    def wait(self) -> None:
        return


class RealClock:
    """One tick a period, on deadlines that do not drift. A late tick is counted, never made up."""

    def __init__(
        self,
        period_s: float,
        now: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.period_s = period_s
        self.ticks = self.late = 0
        self._now, self._sleep = now, sleep
        self._due: float | None = None

    def wait(self) -> None:
        now = self._now()
        due = (now if self._due is None else self._due) + self.period_s
        self.ticks += 1
        self.late += now > due
        self._sleep(max(0.0, due - now))
        self._due = max(due, now)
