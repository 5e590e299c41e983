"""Z's answers over time: smoothed steering, and a name that does not flicker."""

import numpy as np
from numpy.typing import NDArray

Votes = NDArray[np.float32]

LINGER = 0.6  # the share of earlier votes that is kept, with no `steadiness`
LEAD = 1.5  # with it, a new name needs this many times the votes of the one that stands


class Smoother:
    """Keeps a share of the previous value."""

    def __init__(self, kept: float) -> None:
        self._kept = kept
        self._last: float | None = None

    def __call__(self, value: float) -> float:
        if self._last is not None:
            value = self._kept * self._last + (1 - self._kept) * value
        self._last = value
        return value


class Poll:
    """Adds up a zone's responses, keeping the share `steadiness` of earlier ones at each frame.

    A frame that matches no memory well is a vote for no name. With no steadiness it ends the poll.
    """

    def __init__(self, size: int, steadiness: float) -> None:
        self._steadiness = steadiness
        self._votes = np.zeros(size + 1, np.float32)  # the last is for no name
        self._standing: int | None = None

    def __call__(self, response: Votes, *, sure: bool) -> tuple[int | None, Votes]:
        """The choice that stands, if any, and the votes for each."""
        votes = self._votes
        if self._steadiness:
            votes *= self._steadiness
            votes[:-1] += sure * response
            votes[-1] += not sure
        else:
            votes[:-1] = LINGER * votes[:-1] + response if sure else 0
        best, lead = int(votes.argmax()), LEAD if self._steadiness else 0
        if self._standing is None or votes[best] >= lead * votes[self._standing]:
            self._standing = best
        named = self._standing < len(response) and votes[self._standing] > 0
        return self._standing if named else None, votes[:-1]
