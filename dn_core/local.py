"""An area of local neurons, and the attention that chooses among them."""

from collections.abc import Mapping

import numpy as np

from . import kernels
from .area import Contest, LivingArea
from .genome import Genome, Vector
from .lateral import QUIET, Firing
from .rules import Ids
from .table import Layout, Table


class LocalArea(LivingArea):
    """Its port is a row of windows, one for each neuron of the zone that it `attends` with.

    A neuron sees only the window that was taught at its birth, and shares no weights. Each window
    holds its own competition, on what it sees alone. Then Z picks the one window whose winners
    fire: that with the strongest pull,

        pull = its winners' mean of  share · match + Σ share · (top-down weights · zone)

    A neuron's top-down weights are the mean of what the zones held as it learned. So a type in Z
    pulls toward the windows that see that type, and a place pulls toward its own window.
    """

    def __init__(self, name: str, genome: Genome, seed: int) -> None:
        genes = genome.y[name]
        assert genes.attends
        self._place, self._windows = genes.attends, genome.size(genes.attends)
        super().__init__(name, genome, seed)
        (self._port,) = self.ports
        self._seen = self._columns(self._port)
        self._lengths = Table({"inverse": (np.float64, ())}, self.neurons.most)

    def compete(
        self,
        signals: Mapping[str, Vector],
        lateral: Mapping[str, Firing],
        taught: Mapping[str, Vector],
    ) -> Contest:
        windows = signals[self._port].reshape(self._windows, -1)
        only = int(taught[self._place].argmax()) if self._place in taught else -1
        ranked, matches = self._scan(windows, only, 0)
        window = only if only >= 0 else self._attended(ranked, matches, signals)
        pattern = self._pattern({**signals, self._port: windows[window]})
        return self._won(Contest(pattern, lateral, QUIET, QUIET.rates, window), ranked, matches)

    def learners(self, contest: Contest, first: int) -> Contest:
        if not first:
            return contest
        windows = np.tile(contest.pattern[self._seen], (self._windows, 1))
        return self._won(contest._replace(first=first), *self._scan(windows, contest.window, first))

    def reindex(self, changed: Ids) -> None:
        self._lengths.resize(self.neurons.count)
        seen = self.neurons["weights"][changed, self._seen]
        self._lengths["inverse"][changed] = kernels.inverse_lengths(
            seen, np.array([0, seen.shape[1]])
        )[:, 0]

    def _scan(self, windows: Vector, only: int, first: int) -> tuple[Ids, Vector]:
        """Each window's best neurons, from `first` on."""
        seen = self.neurons["window"].copy()
        seen[:first] = -1
        if self.hidden:
            seen[self._extra({}) < 0] = -1
        weights, inverse = self.neurons["weights"], self._lengths["inverse"]
        count = self.genes.winners + 1
        return kernels.scan_windows(weights, inverse, seen, self._seen.start, windows, only, count)

    def _won(self, contest: Contest, ranked: Ids, matches: Vector) -> Contest:
        k, there = self.genes.winners, ranked[contest.window] >= 0
        ranked, matches = ranked[contest.window, there], matches[contest.window, there]
        firing = self._fired(ranked, matches, k)
        return contest._replace(firing=firing, matches=matches[:k])

    def _attended(self, ranked: Ids, matches: Vector, signals: Mapping[str, Vector]) -> int:
        if not (live := ranked >= 0).any():
            return 0
        worst = np.where(live, matches, np.inf).min(axis=1, keepdims=True)
        lead = np.where(live, matches - np.where(live, worst, 0), 0)
        lead[:, 0] += 1e-9 * live[:, 0]  # so that a lone neuron, or the elder of equals, fires
        cues = {zone: self._shares[zone] * signals[zone] for zone in self._fields}
        cue = self._pattern(cues | {self._port: np.zeros(self._seen.stop - self._seen.start)})
        active = cue.nonzero()[0]
        pull = self.neurons["weights"][ranked[..., None], active] @ cue[active]
        pull = pull + self._shares[self._port] * np.where(live, matches, 0)
        return int(((lead * pull).sum(axis=1) / np.maximum(lead.sum(axis=1), 1e-12)).argmax())

    def _width(self, genome: Genome, source: str) -> int:
        return genome.size(source) // (self._windows if source in genome.x else 1)

    def _own_columns(self) -> Layout:
        return {"window": (np.int32, ())}

    def _bear(self, contest: Contest) -> None:
        super()._bear(contest)
        self.neurons["window"][-1] = contest.window
