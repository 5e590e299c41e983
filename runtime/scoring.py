"""Scores a test, item by item, and writes its predictions."""

import csv
import math
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from ..effectors.guidance import NOTHING, Value
from ..sensors.senses import Senses, Sound, SourceError
from .agent import Tick
from .brain.names import known_as
from .sources import Library

CLIP_TICKS = 150  # the last few seconds of sound are kept for a word's listeners
CLEARLY = 0.95  # of a constant's error, below which an answer counts as better


def check_replaceable(path: Path, start: bytes, option: str) -> None:
    """An output may replace an earlier one, known by its `start`, and no other file."""
    if path.is_dir() or not path.parent.is_dir():
        raise SourceError(f"{option} {path}: give a file's name, in a folder that exists")
    if path.is_file():
        with path.open("rb") as file:
            if not start.startswith(file.read(len(start))):
                raise SourceError(
                    f"{option} {path}: that file holds something else. Give a new name"
                )


def open_predictions(path: Path) -> TextIO:
    check_replaceable(path, b"item,zone", "--predictions")
    return path.open("w", newline="", encoding="utf-8", errors="replace")


def said(predicted: Value | None, taught: str) -> str:
    """The name that it gave, spelled as the taught one is if they are the same."""
    name = NOTHING if predicted is None else str(predicted)
    return known_as(name, [taught]) or name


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
            self.named, self.right = True, self.right + (said(predicted, taught) == taught)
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


def verdict(zone: str, score: dict[str, float]) -> str:
    """A warning if a learned number does little or nothing that a constant would not."""
    ours, constant = (round(score[key], 3) for key in ("rmse", "constant_rmse"))
    if ours < CLEARLY * constant:
        return ""
    advice = ", so you may as well set the speed yourself" if zone == "throttle" else ""
    return f"It is {'no' if ours >= constant else 'hardly'} better than that constant{advice}"


class Prediction(NamedTuple):
    item: str
    zone: str
    predicted: Value | None
    taught: Value | None
    source: str


class Scorer:
    """An observer. Where a clip gets several words, such as one for a cough after it, the best
    match stands.

    Its `listeners` get each row with the tick that gave the answer. A word's has the whole clip.
    """

    def __init__(self, library: Library, predictions: TextIO | None = None) -> None:
        self.strange = 0
        self.listeners: list[Callable[[Prediction, Tick], None]] = []
        self._library, self._sources = library, [str(it.path) for it in library.sources]
        self._tallies: defaultdict[tuple[str | None, str], Tally] = defaultdict(Tally)
        self._word: tuple[float, Tick] | None = None  # the best so far, with its novelty
        self._clip: deque[Sound] = deque(maxlen=CLIP_TICKS)
        if predictions:
            rows, width = (
                csv.writer(predictions),
                len(Prediction._fields) - (len(self._sources) == 1),
            )
            rows.writerow(Prediction._fields[:width])
            self.listeners.append(lambda row, _: rows.writerow(map(_cell, row[:width])))

    def __call__(self, tick: Tick) -> None:
        moment, predicted = self._library.playback.moment, tick.predicted
        self.strange += tick.strange
        if moment.senses.fresh:
            self._start_listening()
        if moment.senses.sound is not None:
            self._clip.append(moment.senses.sound)
        for thought in tick.thoughts.values():
            if "word" in thought.answers:
                heard = thought.novelty or 0.0, tick
                del predicted["word"]
                self._word = min(self._word or heard, heard, key=lambda it: it[0])
        ticks = {}
        if "word" in moment.truth:
            spoken = self._word[1] if self._word else tick
            predicted |= {"word": spoken.predicted["word"]} if self._word else {}
            clip = np.concatenate([np.zeros(0, np.float32), *self._clip])
            ticks["word"] = replace(spoken, senses=Senses(sound=clip))
            self._start_listening()
        for zone in {**moment.truth, **predicted}:
            row = Prediction(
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
                listener(row, ticks.get(zone, tick))

    def scores(self, source: str | None = None) -> dict[str, dict[str, float]]:
        """By zone, for one source or for all together."""
        return {zone: it.score() for (its, zone), it in self._tallies.items() if its == source}

    def _start_listening(self) -> None:
        self._word = None
        self._clip.clear()


def _cell(value: Value | None) -> Value | None:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which keeps it text."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
