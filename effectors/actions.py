"""The actions that a body declares, and the limits that follow from them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

Value = float | str
Values = Mapping[str, Value]


@dataclass(frozen=True)
class Action:
    """A number within a `span`, or one of some `choices`.

    A stop gives it its `safe` value: by default the number nearest to 0, or the first choice.
    The speed cap scales the span about that value, unless the action is not `capped`, as a
    servo's angle should not be.
    """

    span: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    safe: Value | None = None
    capped: bool = True

    def __post_init__(self) -> None:
        span, choices = self.span, tuple(self.choices)
        if span is None:
            named = all(isinstance(it, str) and it for it in choices)
            if not named or not 2 <= len(set(choices)) == len(choices):
                raise ValueError(f"choices are two or more different names, not {choices!r:.80}")
        elif choices or len(span) != 2 or not (all(map(is_number, span)) and span[0] < span[1]):
            raise ValueError(f"a span is two numbers, from low to high, not {span!r:.80}")
        span = span and (float(span[0]), float(span[1]))
        usual = min(max(0.0, span[0]), span[1]) if span else choices[0]
        safe = usual if self.safe is None else self.safe
        for name, value in {"span": span, "choices": choices, "safe": safe}.items():
            object.__setattr__(self, name, value)
        if not self.takes(safe) or self.limit(safe, 1) != safe:
            raise ValueError(f"the safe value {safe!r} is not one that the action can take")

    @classmethod
    def declared(cls, actions: Mapping[str, "Action | Sequence[Value]"]) -> dict[str, "Action"]:
        """From the short forms: `(low, high)`, or a list of names."""
        found = {}
        for name, it in actions.items():
            try:
                if isinstance(it, Action):
                    found[name] = it
                elif all(isinstance(part, str) for part in it) and not isinstance(it, str):
                    found[name] = cls(choices=tuple(map(str, it)))
                else:
                    found[name] = cls(tuple(it), capped=name != "steering")  # type: ignore[arg-type]
            except (TypeError, ValueError) as error:
                raise ValueError(f"action {name!r}: {error}") from error
        return found

    def takes(self, value: object) -> bool:
        return is_number(value) if self.span else isinstance(value, str) and value in self.choices

    def limit(self, value: Value | None, top_speed: float) -> Value:
        assert self.safe is not None
        if value is None or not self.takes(value):
            return self.safe
        if not self.span:
            return value
        safe, share = float(self.safe), top_speed if self.capped else 1
        low, high = (safe + share * (end - safe) if share < 1 else end for end in self.span)
        return min(max(float(value), low), high)


Actions = Mapping[str, Action]


def is_number(value: object) -> bool:
    """A finite one, which a float can hold."""
    try:
        return isinstance(value, Real) and math.isfinite(value)
    except OverflowError:
        return False


def limited(wanted: Values, actions: Actions, top_speed: float) -> dict[str, Value]:
    """A value for every action, within its span and the cap.

    All are safe if the cap is 0, or if any that is wanted cannot be taken.
    """
    sound = all(action.takes(wanted[name]) for name, action in actions.items() if name in wanted)
    if not (sound and top_speed > 0):
        wanted = {}
    return {name: action.limit(wanted.get(name), top_speed) for name, action in actions.items()}


def at_rest(actions: Actions) -> dict[str, Value]:
    return limited({}, actions, 0)


def is_moving(values: Values, actions: Actions) -> bool:
    """Whether a motor is on. A steering servo, or a choice such as a grip, does not count."""
    return any(it.span and it.capped and values[name] != it.safe for name, it in actions.items())
