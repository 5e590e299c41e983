"""From Z's votes to answers: primed and smoothed steering, and a name that does not flicker."""

import numpy as np
from numpy.typing import NDArray

Votes = NDArray[np.float32]

LINGER = 0.6  # the share of earlier votes that is kept, with no `steadiness`
LEAD = 1.5  # with it, a new name needs this many times the votes of the one that stands
SHARP = (0.25, 0.75)  # the steering at which priming begins, and at which it is whole
AWAY = (0.0, 0.2)  # the same for the mean of all the votes


def primed(votes: Votes, side: int, times: float) -> Votes:
    """Steering's votes, with those for a sharp turn to that side counted so many times.

    Where memories agree it changes little. Where some turn and some go on, it takes the turn. Where
    most steer the other way, they are leaving the path's edge, so it lets them.
    """
    toward = side * np.linspace(-1, 1, len(votes))
    heeded = np.interp(votes @ toward / (votes.sum() or 1), AWAY, (0, 1))
    return np.asarray(votes * times ** (heeded * np.interp(toward, SHARP, (0, 1))), np.float32)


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
