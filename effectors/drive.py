"""A car's two actions, in Donkeycar's units."""

from typing import NamedTuple

from .actions import Action, Values

CAR = Action.declared({"steering": (-1, 1), "throttle": (-1, 1)})


class Drive(NamedTuple):
    steering: float  # −1 is full left, 1 is full right
    throttle: float  # −1 is full reverse, 1 is full ahead

    @classmethod
    def of(cls, values: Values) -> "Drive":
        """An action that is missing, or is not a number, is 0."""
        both = (values.get(name, 0.0) for name in cls._fields)
        return cls(*(0.0 if isinstance(it, str) else it for it in both))


STOP = Drive(0.0, 0.0)
