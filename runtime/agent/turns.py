"""How a turn that is announced sways the steering, until it has been taken."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import numpy as np

from ...config import Skill
from ...dn_core import Output
from ...dn_core.genome import Vector
from ...sensors.maps.route import Direction
from .learner import Learner, Ports

# Priming grows from none to whole between these: by a vote's steering, and by the mean of them all.
SHARP, LEANING = (0.25, 0.75), (0.0, 0.2)
AWAY = 0.15  # steering, from the side of the turn
BETTER = 0.9  # times the mismatch of the turn's memories


def gains(votes: Vector, side: int, times: float) -> Vector:
    """For each of steering's neurons. Those for a sharp turn to that side count so many times.

    Where memories agree that changes little. Where some turn and some go on, it takes the turn.
    Where most steer the other way, they are leaving the path's edge, so it lets them.
    """
    toward = side * np.linspace(-1, 1, len(votes))
    leaning = np.interp(votes @ toward / (votes.sum() or 1), LEANING, (0, 1))
    return np.asarray(times ** (leaning * np.interp(toward, SHARP, (0, 1))), np.float32)


class Turns:
    """A skill with no `priming` takes no notice of them here: its memories alone decide."""

    def __init__(self, learner: Learner, skill: Skill, areas: Collection[str]) -> None:
        self._learner, self._priming, self._areas = learner, skill.priming, areas

    @property
    def side(self) -> int:
        """Of the turn that Z holds: -1, 1, or 0 for none."""
        if self._priming == 1 or not (held := self._learner.brain.network.held("direction")).any():
            return 0
        return Direction(int(held.argmax())).side

    @contextmanager
    def heeded(self, x: Ports, *, may_wait: bool, primes: bool) -> Iterator[None]:
        """The steps within are swayed in the network, so pain and practice reach what it did."""
        if not (side := self.side):
            yield
            return
        network = self._learner.brain.network
        announced, turning = network.held("direction"), network.suppose(x, {}, self._areas)
        if may_wait and self._can_wait(x, turning, side):
            self._learner.impose({"direction": Direction.STRAIGHT})
        elif primes:
            network.prime({"steering": gains(turning.response["steering"], side, self._priming)})
        try:
            yield
        finally:
            network.prime({})
            network.impose({"direction": announced})

    def _can_wait(self, x: Ports, turning: Output, side: int) -> bool:
        """Whether memories of going straight on fit the view better, and steer away from the turn.

        Few lessons show the path's edge while a turn is announced, so the turn's own memories may
        take the verge for a turning.
        """
        network, codec = self._learner.brain.network, self._learner.codec
        on = network.suppose(x, codec.patterns({"direction": Direction.STRAIGHT}), self._areas)
        steering = codec.answer("steering", on.response["steering"])
        away = bool(steering and side * float(steering.value) < -AWAY)
        return away and any(self._fits_better(area, on, turning) for area in self._areas)

    def _fits_better(self, area: str, on: Output, turning: Output) -> bool:
        """Only the longest lesson may judge. A short one has few turns, so going on always wins."""
        owners = self._learner.brain.network.owners(area)
        voters = owners[np.concatenate([on.winners[area], turning.winners[area]])]
        fair = len(voters) > 0 and (voters == np.bincount(owners).argmax()).all()
        return bool(fair and 1 - on.match[area] < BETTER * (1 - turning.match[area]))
