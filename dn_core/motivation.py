"""Pain and sweet: they suppress or excite the Z neurons whose firing led to them.

Each Y neuron keeps a `value` for each Z neuron that it writes: the recent mean of the dopamine
less the serotonin that followed when the two fired together.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from .genome import Area, Vector, Zone
from .lateral import Firing
from .neurons import Neurons
from .table import Arrays, Layout

PLASTICITY = 0.3  # how far one outcome moves a value
STRENGTH = 40.0  # so that a value of about 0.08 outweighs a habit
HARMLESS = 0.02  # an action that is known for less pain than this counts as harmless
DULL = 0.25  # to the curious, more novelty than this is sweet, and less is a pain


def modulated(habit: Vector, value: Vector) -> Vector:
    """(u + urge) · exp(STRENGTH · value), scaled back to a sum of 1.

    The urge gives a say to actions that are not habits: to sweet ones, and to all when the habit
    itself hurts.
    """
    hurt = max(0.0, -float(habit @ value if habit.any() else value.min()))
    response = (habit + np.maximum(value, 0) + hurt / len(habit)) * np.exp(
        STRENGTH * (value - value.max())
    )
    return np.asarray(response / (response.sum() or 1), np.float32)


def dares(tried: Vector, chosen: Vector, value: Vector) -> bool:
    """Babble never trades a harmless action for one that hurts, or it would hit walls for life.

    Where its own choice hurts too, anything is worth a try.
    """
    pain = np.maximum(-value, 0)
    return bool(pain @ tried <= HARMLESS or pain @ chosen > HARMLESS)


class Trace:
    """What each neuron did when it last fired, for as long as an event could still credit it.

    Credit is not discounted by time. Only a neuron's last action counts, so the detours and loops
    on the way to a far goal earn nothing.
    """

    def __init__(self, width: int, span: int) -> None:
        self._span = span
        self.arrays: Arrays = {
            "neurons": np.zeros(0, np.int64),
            "rates": np.zeros(0, np.float32),
            "ago": np.zeros(0, np.int64),
            "actions": np.zeros((0, width), np.float32),
        }

    def add(self, firing: Firing, action: Vector) -> None:
        neurons, rates = (column[firing.rates > 0] for column in firing)
        old = self.arrays | {"ago": self.arrays["ago"] + 1}
        kept = (old["ago"] < self._span) & (old["neurons"][:, None] != neurons).all(axis=1)
        new = {
            "neurons": neurons,
            "rates": rates,
            "ago": 0 * neurons,
            "actions": np.tile(action, (len(neurons), 1)),
        }
        self.arrays = {name: np.concatenate([old[name][kept], new[name]]) for name in old}

    def recent(self, span: int) -> tuple[Firing, Vector]:
        """Who fired in the last `span` steps, and with what actions."""
        neurons, rates, _, actions = (
            self.arrays[name][self.arrays["ago"] < span]
            for name in ("neurons", "rates", "ago", "actions")
        )
        return Firing(neurons, rates), actions


class Motive:
    """An area's values, and its trace of what led up to now."""

    def __init__(self, genes: Area, zones: Mapping[str, Zone]) -> None:
        self._genes = genes
        sizes = {
            name: zones[name].size
            for name in genes.writes
            if name in zones and zones[name].reinforced
        }
        edges = np.cumsum([0, *sizes.values()]).tolist()
        self._columns = {
            zone: slice(*ends) for zone, ends in zip(sizes, pairwise(edges), strict=True)
        }
        self._width = edges[-1]
        self.layout: Layout = {"values": (np.float32, (self._width,))}
        self.traced = genes.pain_span or genes.sweet_span
        self.reset()

    def reset(self) -> None:
        self.trace = Trace(self._width, max(self._genes.pain_span, self._genes.sweet_span))

    def sway(
        self, table: Neurons, firing: Firing, zone: str, habit: Vector | None
    ) -> Vector | None:
        """The winners' vote for a zone, as their values bend it."""
        if (value := self.value(table, firing, zone)) is None:
            return habit
        return modulated(0 * value if habit is None else habit, value)

    def value(self, table: Neurons, firing: Firing, zone: str) -> Vector | None:
        """What the winners expect of each of a zone's actions. None if they have felt nothing."""
        if (
            zone not in self._columns
            or not (values := table["values"][firing.neurons, self._columns[zone]]).any()
        ):
            return None
        return np.asarray(firing.rates @ values / firing.rates.sum())

    def action(self, z: Mapping[str, Vector], *, silence_is_first: bool = False) -> Vector:
        """The zones that it writes, side by side. Silence may stand for the eldest neuron."""
        action = np.zeros(self._width, np.float32)
        for zone, columns in self._columns.items():
            action[columns] = z[zone]
            action[columns.start] += silence_is_first and not z[zone].any()
        return action

    def credit(self, table: Neurons, firing: Firing, actions: Vector, outcome: float) -> None:
        if outcome:
            table.touch(firing.neurons, "values")
            moved = (
                table["values"][firing.neurons]
                + PLASTICITY * outcome * firing.rates[:, None] * actions
            )
            table["values"][firing.neurons] = np.clip(moved, -1, 1)

    def fade(self, table: Neurons, firing: Firing, action: Vector) -> None:
        """An action is being tried again, so what it led to before counts for less."""
        if (felt := table["values"][firing.neurons].any(axis=1)).any():
            table.touch(neurons := firing.neurons[felt], "values")
            fading = PLASTICITY * firing.rates[felt, None] * np.clip(action, 0, 1)
            table["values"][neurons] *= 1 - fading

    def overrule(self, table: Neurons, firing: Firing, zone: str) -> None:
        """A teacher's correction outranks whatever these neurons felt about a zone."""
        if zone in self._columns and table["values"][firing.neurons].any():
            table.touch(firing.neurons, "values")
            table["values"][firing.neurons, self._columns[zone]] = 0

    def feel(self, table: Neurons, pain: float, sweet: float) -> None:
        """Credit the trace with what has just happened."""
        self.credit(table, *self.trace.recent(self._genes.pain_span), -pain)
        self.credit(table, *self.trace.recent(self._genes.sweet_span), sweet)
