"""Any Gymnasium environment with Box, Discrete or Dict spaces, as a body."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...config import ConfigError
from ...effectors.actions import Action, Values
from ...sensors.channels import BUILT_IN, Channel

try:
    import gymnasium
    from gymnasium import spaces
except ImportError as error:
    raise ConfigError("this needs Gymnasium. Get it with `pip install '.[gym]'`") from error

Space = spaces.Space[Any]


class Gym:
    """`env` is an environment, or its id with the keywords to make it. Episodes follow each other.

    A picture is the channel `camera`, and any other observation is `observation`. The action is
    `action`, or `action_0`, `action_1` and so on. A Dict's parts go by their keys.
    """

    simulated = True

    def __init__(
        self, env: "str | gymnasium.Env[Any, Any]", seed: int = 0, **keywords: Any
    ) -> None:
        self.env: Any = gymnasium.make(env, **keywords) if isinstance(env, str) else env
        self._sensed = dict(_leaves(self.env.observation_space, ()))
        self.channels = {_channel(path, it): _kind(it) for path, it in self._sensed.items()}
        self.actions = {
            name: action
            for path, space in _leaves(self.env.action_space, ())
            for name, action in _actions("_".join(path) or "action", space)
        }
        self.returns: list[float] = []  # the sum of each finished episode's rewards
        self._seed: int | None = seed
        self._wanted: Values | None = None
        self._over, self._total = True, 0.0

    def sense(self) -> dict[str, Any]:
        """The environment steps here, since `act` may also be called from the watchdog's thread."""
        if fresh := self._over:
            self._seen, self._seed = self.env.reset(seed=self._seed)[0], None
            self._over, self._total, self._wanted = False, 0.0, None
        elif self._wanted is not None:
            action = _action(self.env.action_space, (), self._wanted)
            self._seen, reward, ended, cut, _ = self.env.step(action)
            self._total, self._over = self._total + float(reward), ended or cut
            if self._over:
                self.returns.append(self._total)
                return self.sense()
        readings = {
            _channel(path, it): _reading(self._seen, path, it) for path, it in self._sensed.items()
        }
        return readings | {"fresh": fresh}

    def act(self, actions: Values) -> None:
        self._wanted = actions

    def close(self) -> None:
        self.env.close()


def _leaves(space: Space, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Space]]:
    if isinstance(space, spaces.Dict):
        for key, part in space.items():
            yield from _leaves(part, (*path, key))
    elif isinstance(space, spaces.Box | spaces.Discrete):
        yield path, space
    else:
        raise ConfigError(f"a body's spaces are Box, Discrete or Dict, and not {space}")


def _kind(space: Space) -> Channel:
    shape = space.shape or ()
    if space.dtype == np.uint8 and len(shape) in (2, 3) and shape[2:] in ((), (1,), (3,), (4,)):
        return "picture"
    return spaces.flatdim(space)


def _channel(path: tuple[str, ...], space: Space) -> str:
    name = "_".join(path) or ("camera" if _kind(space) == "picture" else "observation")
    return (
        f"env_{name}"
        if name in BUILT_IN and (name, _kind(space)) != ("camera", "picture")
        else name
    )


def _reading(seen: Any, path: tuple[str, ...], space: Space) -> Any:
    for key in path:
        seen = seen[key]
    return seen if _kind(space) == "picture" else spaces.flatten(space, seen)


def _actions(name: str, space: Space) -> Iterator[tuple[str, Action]]:
    if isinstance(space, spaces.Discrete):
        yield name, Action(choices=tuple(str(space.start + n) for n in range(space.n)))
        return
    assert isinstance(space, spaces.Box)
    if not space.is_bounded():
        raise ConfigError(
            f"the action {name!r} has no bounds. Wrap the environment to give it some"
        )
    for n, span in enumerate(
        zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
    ):
        yield f"{name}_{n}" if space.low.size > 1 else name, Action(span)


def _action(space: Space, path: tuple[str, ...], values: Values) -> Any:
    if isinstance(space, spaces.Dict):
        return {key: _action(part, (*path, key), values) for key, part in space.items()}
    numbers = [float(values[name]) for name, _ in _actions("_".join(path) or "action", space)]
    if isinstance(space, spaces.Discrete):
        return int(numbers[0])
    whole = np.issubdtype(space.dtype, np.integer)
    return np.array(np.rint(numbers) if whole else numbers, space.dtype).reshape(space.shape or ())
