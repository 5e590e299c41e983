"""The learning curve. Each prediction is made before its lesson, so the curve is a fair test."""

from collections import Counter

import numpy as np
from matplotlib.figure import Figure

from ....effectors.guidance import NOTHING
from ....sim.campus.robot import TICK_S
from ...agent import Tick

WINDOW_S = 45


class LearningCurve:
    """An observer of teaching."""

    def __init__(self) -> None:
        self.neurons: list[int] = []
        self.touches: Counter[str] = Counter()  # by the name that was given
        self._steering: list[tuple[float, float]] = []

    def __call__(self, tick: Tick) -> None:
        if (kind := str(tick.guidance.teach.get("type", NOTHING))) != NOTHING:
            self.touches[kind] += 1
        if "steering" not in tick.guidance.teach:  # the network has the wheel, or learning is off
            return
        self.neurons.append(sum(tick.neurons.values()))
        self._steering.append(
            (float(tick.predicted.get("steering", 0)), float(tick.guidance.teach["steering"]))
        )

    @property
    def minutes(self) -> float:
        """For which its driving was taught."""
        return len(self._steering) * TICK_S / 60

    def figures(self) -> tuple[Figure, Figure]:
        """The error of its steering, and its growth."""
        predicted, taught = np.array(self._steering).T
        minutes = np.arange(len(taught)) * TICK_S / 60
        figures = tuple(Figure(figsize=(4.4, 2.9), layout="constrained") for _ in range(2))
        error, growth = (figure.subplots() for figure in figures)
        error.plot(minutes, _running_rms(taught), "#9aa3ad", label="never steering")
        error.plot(minutes, _running_rms(predicted - taught), "#1565c0", label="the network")
        error.set_title(f"Steering error (RMS of the last {WINDOW_S} s)", loc="left")
        error.legend(frameon=False, ncols=2, loc="upper right")
        error.margins(y=0.25)
        growth.plot(minutes, self.neurons, "#1565c0")
        growth.set_title("Neurons", loc="left")
        for axes in (error, growth):
            axes.set(xlabel="simulated minutes of taught driving", ylim=(0, None), xlim=(0, None))
            axes.spines[["top", "right"]].set_visible(False)
        return figures[0], figures[1]


def _running_rms(errors: np.ndarray) -> np.ndarray:
    window = np.ones(round(WINDOW_S / TICK_S))
    total, count = (
        np.convolve(v, window)[: len(errors)] for v in (errors**2, np.ones(len(errors)))
    )
    return np.asarray(np.sqrt(total / count))
