"""The page of `toddle test --report`: what one brain, or two, got wrong and why."""

import math
from collections.abc import Sequence
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from ....dn_core.files import replacing
from ....sensors.senses import SourceError
from ...api import OpenBrain
from ...scoring import check_replaceable, said, verdict
from .html import START, drawn, playable, render, shown
from .mistakes import STRETCH, Confusion, Mistakes, Series

TAUGHT, COLOURS = "#8a939e", ("#1565c0", "#e65100")
TICKS_IN_A_ROW, MOST_ROWS = 400, 8
ALL_NAMES = 16  # with more, a table shows only the names that were confused


class Tested(NamedTuple):
    name: str
    colour: str
    result: dict[str, Any]
    mistakes: Mistakes


class Review:
    """Its `path` is checked first, so that no test runs in vain. Other outputs go `beside` it."""

    def __init__(self, path: Path, part: str, beside: Sequence[Path | None] = ()) -> None:
        check_replaceable(path, START.encode(), "--report")
        if path.resolve() in [it.resolve() for it in beside if it]:
            raise SourceError(f"--report {path}: another option writes that file. Give another")
        self._path, self._part = path, part
        self._names: list[str] = []
        self._found: list[Mistakes] = []

    def listener(self, opened: OpenBrain) -> Mistakes:
        """For one brain's test."""
        self._names.append(str(opened.path))
        self._found.append(Mistakes(opened.brain))
        return self._found[-1]

    def write(self, results: Sequence[dict[str, Any]]) -> None:
        """With what each test gave. Only the file's owner can read it, since it holds pictures."""
        brains = zip(self._names, COLOURS, results, self._found, strict=False)
        page = render(
            Path(__file__).with_name("review.html"),
            brains=[*starmap(Tested, brains)],
            part=self._part,
            taught_colour=TAUGHT,
            traced=lambda zones: [zone for zone, it in zones.items() if isinstance(it, Series)],
            plot=self._plotted,
            names=_names,
            playable=playable,
            said=said,
            shown=shown,
            verdict=verdict,
        )
        with replacing(self._path) as draft:
            draft.write_bytes(page.encode(errors="replace"))

    def _plotted(self, source: str, zone: str, marked: bool) -> str:
        found = (mistakes.zones[source][zone] for mistakes in self._found)
        return drawn(_plot([it for it in found if isinstance(it, Series)], marked), lossless=True)


def _plot(traces: Sequence[Series], marked: bool) -> Figure:
    """Each brain's answers over the taught ones, in as many rows as it takes to tell them apart.

    It holds no name, so no font can fail one.
    """
    rows = traces[0].rows
    numbered, count = all(it.item.isdecimal() for it in rows), len(rows)
    ticks = np.array([int(it.item) for it in rows]) if numbered else np.arange(count)
    parts = np.array_split(np.arange(count), min(math.ceil(count / TICKS_IN_A_ROW), MOST_ROWS))
    figure = Figure(figsize=(7, 0.4 + (1.7 if marked else 1.1) * len(parts)), layout="constrained")
    panels = figure.subplots(len(parts), sharey=True, squeeze=False).ravel()
    for axes, part in zip(panels, parts, strict=True):
        axes.plot(ticks[part], [rows[n].taught for n in part], TAUGHT, linewidth=2.2)
        for place, (trace, colour) in enumerate(zip(traces, COLOURS, strict=False)):
            answers = np.array([float(trace.rows[n].predicted or 0) for n in part])
            axes.plot(ticks[part], answers, colour, linewidth=1.1)
            stopped = np.array(trace.strange)[part]
            axes.plot(ticks[part][stopped], answers[stopped], "x", color="#c62828", markersize=4)
            for number, (_, start, *_) in enumerate(trace.worst() if marked else (), 1):
                if part[0] <= start <= part[-1]:
                    first, last = ticks[start], ticks[min(start + STRETCH - 1, part[-1])]
                    axes.axvspan(first, last, color=colour, alpha=0.12, linewidth=0)
                    where, transform = (0.88, 0.03)[place], axes.get_xaxis_transform()
                    axes.text(first, where, f" {number}", color=colour, transform=transform)
        axes.margins(x=0.005, y=0.15)
        axes.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel(f"time, as the number of the {'record' if numbered else 'frame'}")
    return figure


def _names(confusion: Confusion) -> tuple[list[str], list[str]]:
    """A table's rows and columns, with the right answers on its diagonal."""
    pairs = list(confusion.counts)
    if len({taught for taught, _ in pairs}) > ALL_NAMES:
        confused = {taught for taught, given in pairs if taught != given}
        pairs = [pair for pair in pairs if pair[0] in confused]
    rows = sorted({taught for taught, _ in pairs})
    return rows, rows + sorted({given for _, given in pairs} - {*rows})
