"""Scores a test, item by item, and writes its predictions."""

import csv
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ..effectors.guidance import Value
from ..sensors.senses import SourceError
from .agent import Answer, Tick
from .sources import Playback

COLUMNS = ("item", "zone", "predicted", "taught")


def open_predictions(path: Path) -> TextIO:
    """For writing. It replaces earlier predictions, and no other file."""
    if path.is_file():
        with path.open("rb") as file:
            if not ",".join(COLUMNS).encode().startswith(file.read(len("item,zone"))):
                raise SourceError(
                    f"--predictions {path}: that file holds something else. Give a new name"
                )
    return path.open("w", newline="", encoding="utf-8")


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
            self.named, self.right = True, self.right + (predicted == taught)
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


class Scorer:
    """An observer. Where an item gets several answers, such as a clip with a cough after its
    word, the most confident stands. Call `finish` for the last item.
    """

    def __init__(self, playback: Playback, predictions: TextIO | None = None) -> None:
        self.strange = 0
        self._playback = playback
        self._tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self._item, self._answers = "", dict[str, Answer]()
        self._truth: Mapping[str, Value] = {}
        self._rows = csv.writer(predictions) if predictions else None
        if self._rows:
            self._rows.writerow(COLUMNS)

    def __call__(self, tick: Tick) -> None:
        moment = self._playback.moment
        if moment.item != self._item or moment.senses.fresh or moment.senses.camera is not None:
            self._close_item()
        self._item, self._truth = moment.item, moment.truth
        self.strange += tick.strange
        for zone, answer in tick.answers.items():
            if zone not in self._answers or answer.confidence > self._answers[zone].confidence:
                self._answers[zone] = answer

    def finish(self) -> dict[str, dict[str, float]]:
        self._close_item()
        return {zone: tally.score() for zone, tally in self._tallies.items()}

    def _close_item(self) -> None:
        for zone in {**self._truth, **self._answers}:
            predicted = self._answers[zone].value if zone in self._answers else None
            if (taught := self._truth.get(zone)) is not None:
                self._tallies[zone].add(predicted, taught)
            if self._rows:
                self._rows.writerow(map(_cell, (self._item, zone, predicted, taught)))
        self._truth, self._answers = {}, {}


def _cell(value: Value | None) -> Value | None:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which keeps it text."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
