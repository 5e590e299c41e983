"""An area whose memories serve at every place, as if the eye turned to each place in turn."""

import math
from collections.abc import Mapping

import numpy as np

from . import kernels
from .area import Contest, LivingArea
from .genome import Genome, Vector
from .lateral import QUIET, Firing
from .rules import Ids
from .table import Table

DOUBT = 3  # the power of a window's match: see `ScanningArea`
HOPE, BEST = 0.1, 8  # a window pulls only if one of its best few votes this much for what is wanted
GLANCE = 32  # winners at most in each window, while it looks at more than one


class ScanningArea(LivingArea):
    """Its one port is a row of windows, one for each neuron of the zone that it `scans`.

    A neuron's weights are one window wide, and each window holds a competition among them all.
    The neurons' links to Z also work top-down, so what Z holds pulls attention:

        pull = place · (the winners' votes · what the zones hold) · match³

    The match is there so that a window which is like no memory does not pull, however its
    winners vote. The pulls are the zone of places' response, and the strongest window's winners
    fire. A silent zone of places allows every place, and other silent zones allow any vote.
    """

    def __init__(self, name: str, genome: Genome, seed: int) -> None:
        place = str(genome.y[name].scans)
        self._place, self._windows = place, genome.size(place)
        super().__init__(name, genome, seed)
        (self._port,) = self.ports
        self._lengths = Table({"inverse": (np.float32, ())}, self.neurons.most)

    def compete(
        self,
        signals: Mapping[str, Vector],
        lateral: Mapping[str, Firing],
        taught: Mapping[str, Vector],
    ) -> Contest:
        allowed = signals[self._place]
        alone = self._place not in taught and np.count_nonzero(allowed) == 1
        if self._place in taught:
            pulls = taught[self._place]
        else:
            pulls = allowed if alone else self._pulls(signals)
        place = pulls if pulls.any() else allowed
        contest = super().compete({**signals, self._place: place}, lateral, taught)
        if alone:  # its one contest gives its pull too
            pulls = allowed * np.float32(self._pull(contest, self._cues(signals)))
        return contest._replace(window=int(place.argmax()), pulls=pulls)

    def reindex(self, changed: Ids) -> None:
        super().reindex(changed)
        self._lengths.resize(self.neurons.count)
        inverse = kernels.inverse_lengths(self.neurons["weights"][changed], self._edges)
        self._lengths["inverse"][changed] = inverse[:, 0]

    def _pulls(self, signals: Mapping[str, Vector]) -> Vector:
        allowed = signals[self._place] if signals[self._place].any() else np.ones(self._windows)
        pulls, places = np.zeros(self._windows, np.float32), np.flatnonzero(allowed)
        if not (there := self.neurons.count - self.hidden):
            return pulls
        weights, inverse = self.neurons["weights"], self._lengths["inverse"]
        windows = signals[self._port].reshape(self._windows, -1)
        shown = kernels.units(windows, places, self._edges, self._field_shares)
        products, extra, cues = shown @ weights.T, self._extra({}), self._cues(signals)
        k, hopeful = min(self.genes.winners, GLANCE), np.arange(len(places))
        best, _ = kernels.rank_rows(products, hopeful, inverse, extra, min(BEST, k, there))
        for zone, cue in cues.items():
            votes = self.neurons[f"links/{zone}"][best[hopeful]] @ cue
            hopeful = hopeful[votes.max(axis=1) >= HOPE]
        ranked, matches = kernels.rank_rows(products, hopeful, inverse, extra, min(k + 1, there))
        for place, its, scores in zip(places[hopeful], ranked, matches, strict=True):
            firing = self._fired(its, scores, k)
            contest = self._settled(Contest(QUIET.rates, {}, firing, scores[:k]))
            pulls[place] = allowed[place] * self._pull(contest, cues)
        return pulls

    def _cues(self, signals: Mapping[str, Vector]) -> dict[str, Vector]:
        return {zone: signals[zone] for zone in self.genes.writes if signals[zone].any()}

    def _pull(self, contest: Contest, cues: Mapping[str, Vector]) -> float:
        votes = ((self.vote(contest.firing, zone), cue) for zone, cue in cues.items())
        wanted = math.prod(0 if vote is None else float(vote @ cue) for vote, cue in votes)
        return float(wanted * max(self.match(contest), 0) ** DOUBT)

    def _pattern(self, signals: Mapping[str, Vector]) -> Vector:
        windows = signals[self._port].reshape(self._windows, -1)
        return np.array(windows[signals[self._place].argmax()])

    def _width(self, genome: Genome, source: str) -> int:
        return genome.size(source) // self._windows
