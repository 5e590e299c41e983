"""Checks all that is handed to a step, before anything changes."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .genome import Genome, Vector

Signals = Mapping[str, ArrayLike]


class InputError(ValueError):
    """The network was handed something that it cannot take. Nothing has changed."""


def checked(given: Signals, genome: Genome, kind: Literal["X port", "Z zone"]) -> dict[str, Vector]:
    """Float32 copies of the given vectors."""
    if not isinstance(given, Mapping):
        raise InputError(f"give a dict from {kind} names to vectors, not {type(given).__name__}")
    known, vectors = genome.x if kind == "X port" else genome.z, {}
    for name, values in given.items():
        if name not in known:
            raise InputError(f"there is no {kind} {name!r}; this network has {list(known)}")
        try:
            vector = _as_float32(np.asarray(values))
        except (TypeError, ValueError) as error:
            raise InputError(f"{kind} {name!r} takes a vector of real numbers") from error
        if vector.shape != (size := genome.size(name),):
            raise InputError(f"{kind} {name!r} takes {size} values, not shape {vector.shape}")
        if np.count_nonzero(np.isfinite(vector)) < size:
            raise InputError(f"{kind} {name!r} was given NaN, or a value too large for float32")
        vectors[name] = vector
    return vectors


def _as_float32(array: NDArray[Any]) -> Vector:
    if array.dtype == np.float32:
        return array.copy()
    with np.errstate(over="ignore"):
        return array.astype(np.float32, casting="same_kind")


def level(name: str, value: object) -> float:
    """Of pain or sweet. The sensors saturate at 1."""
    if not isinstance(value, float | Real | np.bool_) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is a number from 0 to 1, not {value!r}")
    return min(float(value), 1.0)
