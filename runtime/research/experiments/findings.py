"""What an experiment found: our figures, beside the paper's and a control's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

OURS, CONTROL, PAPER = "#1565c0", "#9aa3ad", "#e65100"  # their colours in a plot

Progress = Callable[[str, Iterable[Any], int], Iterable[Any]]  # a title, the items and their count


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None  # at 95%

    def __str__(self) -> str:
        return _number(self.value) + (
            " [{:.3g}, {:.3g}]".format(*self.interval) if self.interval else ""
        )


def _number(value: float) -> str:
    return f"{value:.4g}" if abs(value) < 1_000 else f"{value:,.0f}"


def mean(values: Sequence[float]) -> Estimate:
    """Of one value for each seed, with Student's interval if there are several."""
    centre = float(np.mean(values))
    if len(values) < 2:
        return Estimate(centre)
    reach = float(
        stats.t.ppf(0.975, len(values) - 1) * np.std(values, ddof=1) / np.sqrt(len(values))
    )
    return Estimate(centre, (centre - reach, centre + reach))


def share(hits: int, tries: int) -> Estimate:
    """With Clopper and Pearson's interval."""
    low, high = stats.binomtest(hits, tries).proportion_ci()
    return Estimate(hits / tries, (float(low), float(high)))


def rate(events: int, exposure: float) -> Estimate:
    """With the exact interval for a Poisson count."""
    low = stats.gamma.ppf(0.025, events) if events else 0
    return Estimate(
        events / exposure,
        (float(low / exposure), float(stats.gamma.ppf(0.975, events + 1) / exposure)),
    )


@dataclass(frozen=True)
class Row:
    measure: str
    ours: Estimate | None  # None if it was not run
    paper: float | None = None
    control: Estimate | None = None
    control_is: str | None = None
    variant: Estimate | None = None

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "measure": self.measure,
            "paper": self.paper,
            "control_is": self.control_is,
        }
        for name in ("ours", "control", "variant"):
            fields[name], fields[f"{name}_interval"] = getattr(self, name) or (None, None)
        return fields


class Findings(NamedTuple):
    rows: list[Row]
    figure: Figure
    notes: Sequence[str] = ()


def table(rows: Sequence[Row]) -> list[str]:
    """As lines of text. Brackets hold 95% intervals."""
    columns = {
        "measure": [row.measure for row in rows],
        "ours": [str(row.ours or "not run") for row in rows],
        "variant": [str(row.variant or "") for row in rows],
        "paper": ["" if row.paper is None else _number(row.paper) for row in rows],
        "control": [f"{row.control} ({row.control_is})" if row.control else "" for row in rows],
    }
    shown = [[name, *cells] for name, cells in columns.items() if any(cells)]
    padded = ([cell.ljust(max(map(len, column))) for cell in column] for column in shown)
    return ["  ".join(line).rstrip() for line in zip(*padded, strict=True)]


def panels(columns: int, rows: int = 1, height: float = 3.6) -> tuple[Figure, list[Any]]:
    """A figure, and its axes one after another."""
    figure = Figure(figsize=(4.6 * columns, height * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for one in axes:
        one.spines[["top", "right"]].set_visible(False)
    return figure, axes
