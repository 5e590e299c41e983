"""Scores a test, item by item, and writes its predictions."""

import csv
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TextIO

from ..effectors.guidance import NOTHING, Value
from ..sensors.senses import SourceError
from .agent import Tick
from .brain.names import known_as
from .sources import Library


def open_predictions(path: Path) -> TextIO:
    """For writing. It replaces earlier predictions, and no other file."""
    if path.is_file():
        with path.open("rb") as file:
            if not b"item,zone".startswith(file.read(len("item,zone"))):
                raise SourceError(
                    f"--predictions {path}: that file holds something else. Give a new name"
                )
    return path.open("w", newline="", encoding="utf-8", errors="replace")


@dataclass
class Tally:
    """One zone's running score: accuracy for names, RMSE for numbers."""

    count: int = 0
    named: bool = False
    right: int = 0
    squared_error: float = 0.0
    total: float = 0.0
    squared_total: float = 0.0

    def add(self, predicted: Value | None, taught: Value) -> None:
        self.count += 1
        if isinstance(taught, str):
            said = NOTHING if predicted is None else str(predicted)
            self.named, self.right = True, self.right + bool(known_as(said, [taught]))
        else:
            self.squared_error += (float(predicted or 0) - taught) ** 2
            self.total += taught
            self.squared_total += taught**2

    def score(self) -> dict[str, float]:
        if self.named:
            return {"count": self.count, "accuracy": self.right / self.count}
        variance = self.squared_total / self.count - (self.total / self.count) ** 2
        return {
            "count": self.count,
            "rmse": math.sqrt(self.squared_error / self.count),
            "constant_rmse": math.sqrt(max(variance, 0)),  # of the best fixed answer
        }


class Row(NamedTuple):
    item: str
    zone: str
    predicted: Value | None
    taught: Value | None
    source: str


class Scorer:
    """An observer. Where a clip gets several words, such as one for a cough after it, the best
    match stands.
    """

    def __init__(self, library: Library, predictions: TextIO | None = None) -> None:
        self.strange = 0
        self.listeners: list[Callable[[Row, Tick], None]] = []
        self._library, self._sources = library, [str(it.path) for it in library.sources]
        self._tallies: defaultdict[tuple[str | None, str], Tally] = defaultdict(Tally)
        self._word: tuple[float, Value] | None = None  # with its novelty
        if predictions:
            rows, width = csv.writer(predictions), len(Row._fields) - (len(self._sources) == 1)
            rows.writerow(Row._fields[:width])
            self.listeners.append(lambda row, _: rows.writerow(map(_cell, row[:width])))

    def __call__(self, tick: Tick) -> None:
        moment, predicted = self._library.playback.moment, tick.predicted
        self.strange += tick.strange
        self._word = None if moment.senses.fresh else self._word
        for thought in tick.thoughts.values():
            if "word" in thought.answers:
                heard = thought.novelty or 0.0, predicted.pop("word")
                self._word = min(self._word or heard, heard, key=lambda it: it[0])
        if "word" in moment.truth and self._word:
            predicted["word"], self._word = self._word[1], None
        for zone in {**moment.truth, **predicted}:
            row = Row(
                moment.item,
                zone,
                predicted.get(zone),
                moment.truth.get(zone),
                self._sources[moment.source],
            )
            if row.taught is not None:
                for source in (None, row.source):
                    self._tallies[source, zone].add(row.predicted, row.taught)
            for listener in self.listeners:
                listener(row, tick)

    def scores(self, source: str | None = None) -> dict[str, dict[str, float]]:
        """By zone, for one source or for all together."""
        return {zone: it.score() for (its, zone), it in self._tallies.items() if its == source}


def _cell(value: Value | None) -> Value | None:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which keeps it text."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
