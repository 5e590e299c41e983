"""What a test got wrong, gathered as it runs. Only the pictures that may be shown are kept."""

import heapq
import math
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ....sensors.senses import Image, Sound
from ...agent import Memory, Tick
from ...brain import Brain
from ...recall import Recall, Recalled
from ...scoring import Prediction, said

STRETCH = 20  # ticks, which is a second of a tub
STRETCHES, MEMORIES = 4, 3  # shown of each
MISSES_OF_A_KIND, MISSES = 4, 48


class Case(NamedTuple):
    """One answer, with what it was shown and the memories that gave it."""

    row: Prediction
    picture: Image | None
    sound: Sound | None
    because: list[Memory]
    strange: bool

    @property
    def error(self) -> float:
        return abs(float(self.row.predicted or 0) - float(self.row.taught or 0))


class BadStretch(NamedTuple):
    rmse: float
    start: int  # its place in the `Series`
    cases: list[Case]  # three of its ticks: the first, the last and the worst
    worst: Case


@dataclass
class Series:
    """A number, such as steering, from the start of one source to its end."""

    rows: list[Prediction] = field(default_factory=list)
    strange: list[bool] = field(default_factory=list)
    _open: list[Case] = field(default_factory=list)
    _worst: list[BadStretch] = field(default_factory=list)

    def add(self, case: Case) -> None:
        self.rows.append(case.row)
        self.strange.append(case.strange)
        self._open.append(case)
        if len(self._open) == STRETCH:
            # Enough that some are left when each that is shown has ruled out its two neighbours.
            self._worst, self._open = heapq.nlargest(3 * STRETCHES, self._stretches()), []

    def rmse(self, start: int) -> float:
        """Of the stretch that starts there."""
        rows = self.rows[start : start + STRETCH]
        errors = [float(it.predicted or 0) - float(it.taught or 0) for it in rows]
        return math.hypot(*errors) / math.sqrt(len(errors))

    def worst(self) -> list[BadStretch]:
        """Worst first, and no two side by side."""
        chosen: list[BadStretch] = []
        for stretch in sorted(self._stretches(), reverse=True):
            if stretch.rmse and all(abs(stretch.start - it.start) > STRETCH for it in chosen):
                chosen.append(stretch)
        return chosen[:STRETCHES]

    def _stretches(self) -> list[BadStretch]:
        if not (cases := self._open):
            return self._worst
        start, last = len(self.rows) - len(cases), len(cases) - 1
        worst = max(range(len(cases)), key=lambda n: cases[n].error)
        some = [cases[n] for n in sorted({0, worst if 0 < worst < last else last // 2, last})]
        return [*self._worst, BadStretch(self.rmse(start), start, some, cases[worst])]


@dataclass
class Confusion:
    """What each name in one source was taken for."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by (taught, said)
    _missed: dict[tuple[str, str], list[Case]] = field(default_factory=dict)

    def add(self, case: Case) -> None:
        taught = str(case.row.taught)
        self.counts[pair := (taught, said(case.row.predicted, taught))] += 1
        if pair[0] != pair[1] and (pair in self._missed or len(self._missed) < 4 * MISSES):
            kept = self._missed.setdefault(pair, [])
            kept += [case][: MISSES_OF_A_KIND - len(kept)]

    @property
    def wrong(self) -> int:
        return sum(n for (taught, given), n in self.counts.items() if taught != given)

    def missed(self) -> list[Case]:
        """A few of each kind of mistake, the commonest kind first."""
        kinds = sorted(self._missed, key=self.counts.__getitem__, reverse=True)
        return [case for kind in kinds for case in self._missed[kind]][:MISSES]


class Mistakes:
    """A listener for `OpenBrain.test`. `zones` has what it found, by source and then by zone."""

    def __init__(self, brain: Brain) -> None:
        self.zones: dict[str, dict[str, Series | Confusion]] = {}
        self._areas, self._recall = brain.network.genome.y, Recall(brain)

    def __call__(self, row: Prediction, tick: Tick) -> None:
        if row.taught is None:
            return
        zones, senses = self.zones.setdefault(row.source, {}), tick.senses
        if row.zone not in zones:
            zones[row.zone] = Confusion() if isinstance(row.taught, str) else Series()
        fired = (memory for thought in tick.thoughts.values() for memory in thought.because)
        because = [it for it in fired if row.zone in self._areas[it.area].writes][:MEMORIES]
        pictures = (it for it in (senses.camera, *senses.channels.values()) if it is not None)
        picture = next((it for it in pictures if it.ndim == 3), None)
        sound = senses.sound if row.zone == "word" else None
        zones[row.zone].add(Case(row, picture, sound, because, tick.strange))

    def memories(self, case: Case) -> list[Recalled]:
        return [*map(self._recall, case.because)]
