"""A slow encoder's work, done beside the loop so that it never holds up a stop."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import takewhile
from typing import Generic, TypeVar

Result = TypeVar("Result")


class Backlog(Generic[Result]):
    """Results come in order. How many are taken at each tick is part of the tick's guidance, and
    so is recorded, which is why a replay is exact however fast the machine is.
    """

    def __init__(self) -> None:
        self._jobs: deque[Future[Result]] = deque()
        self._thread = ThreadPoolExecutor(1, "encoder")

    def __len__(self) -> int:
        return len(self._jobs)

    @property
    def finished(self) -> int:
        return sum(1 for _ in takewhile(Future.done, self._jobs))

    def add(self, job: Callable[[], Result], *, now: bool) -> None:
        """A job that is wanted `now` is done on this thread."""
        if now:
            (done := Future[Result]()).set_result(job())
            self._jobs.append(done)
        else:
            self._jobs.append(self._thread.submit(job))

    def take(self, count: int | None) -> Iterator[Result]:
        """That many results, or with None, all. It waits for them."""
        for _ in range(len(self._jobs) if count is None else min(count, len(self._jobs))):
            yield self._jobs.popleft().result()
