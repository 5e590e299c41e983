"""The probing paper's rooms, in real MiniHack, and a teacher who wanders in them."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..bullet import SimulatorError

try:
    import gymnasium

    with warnings.catch_warnings(action="ignore"):  # about its use of pkg_resources
        import minihack  # noqa: F401  (it registers the rooms)
    from nle import nethack
except ImportError as error:
    raise SimulatorError(
        "the rooms need MiniHack, which runs on Linux. Get it with "
        "`pip install '.[paper]'` in a checkout"
    ) from error

SIDE, WEST_EDGE, NORTH_EDGE = 15, 32, 3  # the room, and where it lies on NetHack's map
MAP_SHAPE, GLYPHS = nethack.DUNGEON_SHAPE, nethack.MAX_GLYPH + 1
MAX_STEPS, STEP_REWARD = 300, -0.001
NORTH, EAST, SOUTH, WEST = range(4)
WHIM = 0.08  # the share of steps at which the teacher turns for no reason
OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1))

# What a cell can look like to the network: rock, floor, stairs up, stairs down, a trap, a being.
ROCK, FLOOR, START, GOAL, TRAP, BEING = range(6)
KINDS = np.full(GLYPHS, FLOOR)
KINDS[nethack.GLYPH_CMAP_OFF + np.array([0, 23, 24])] = ROCK, START, GOAL
KINDS[nethack.glyph_is_trap(np.arange(GLYPHS))] = TRAP
KINDS[nethack.glyph_is_monster(np.arange(GLYPHS))] = BEING

Glyphs = NDArray[np.int16]


class Setting(NamedTuple):
    """One column of one of the paper's tables."""

    room: str
    crop: int

    @property
    def sees_map(self) -> bool:
        """Table I's agent sees the whole map, moves in eight directions and has no memory."""
        return self.crop == 9

    @property
    def margin(self) -> int:
        """The rows along each wall, from which it is in view. Probes leave them out."""
        return 0 if self.sees_map else self.crop // 2


class Room(gymnasium.Env[Glyphs, int]):
    """An observation is the crop's glyphs, followed by the map's if the setting has it."""

    def __init__(self, setting: Setting, seed: int) -> None:
        moves = nethack.CompassDirection if setting.sees_map else nethack.CompassCardinalDirection
        self._seen = ("glyphs_crop", "glyphs")[: 1 + setting.sees_map]
        self._game: Any = gymnasium.make(
            f"MiniHack-Room-{setting.room.title()}-15x15-v0",
            observation_keys=(*self._seen, "blstats"),
            actions=tuple(moves),
            obs_crop_h=setting.crop,
            obs_crop_w=setting.crop,
            max_episode_steps=MAX_STEPS,
        ).unwrapped
        size = setting.crop**2 + setting.sees_map * int(np.prod(MAP_SHAPE))
        self.observation_space = gymnasium.spaces.Box(0, GLYPHS, (size,), np.int16)
        self.action_space = gymnasium.spaces.Discrete(len(moves))  # type: ignore[assignment]
        self._random = np.random.default_rng(seed)
        self.position = 0, 0  # the truth, for probes only

    def reset(self, **_: Any) -> tuple[Glyphs, dict[str, Any]]:
        self._game.seed(*self._random.integers(2**31, size=2).tolist(), False)
        return self._look(self._game.reset()[0]), {}

    def step(self, action: int) -> tuple[Glyphs, float, bool, bool, dict[str, Any]]:
        """MiniHack's own penalty is for bumps, and it reports a timeout as the game's end."""
        seen, _, over, _, facts = self._game.step(action)
        arrived, late = (facts["end_status"].name == it for it in ("TASK_SUCCESSFUL", "ABORTED"))
        reward = arrived + STEP_REWARD
        return self._look(seen), reward, over and not late, late, {"is_success": arrived}

    def close(self) -> None:
        self._game.close()

    def _look(self, seen: dict[str, NDArray[Any]]) -> Glyphs:
        self.position = int(seen["blstats"][0]) - WEST_EDGE, int(seen["blstats"][1]) - NORTH_EDGE
        return np.concatenate([seen[key].ravel() for key in self._seen])


def looks(crops: Glyphs) -> NDArray[np.float32]:
    """One value for each kind of thing in each cell.  (…, cells) → (…, 6 · cells)"""
    return np.eye(BEING + 1, dtype=np.float32)[KINDS[crops]].reshape(*crops.shape[:-1], -1)


def room_on_map(maps: Glyphs) -> Glyphs:
    """The room's own cells.  (…, the map's cells) → (…, SIDE²)"""
    rows, columns = (slice(edge, edge + SIDE) for edge in (NORTH_EDGE, WEST_EDGE))
    return maps.reshape(-1, *MAP_SHAPE)[:, rows, columns].reshape(len(maps), -1)


class Wanderer:
    """Walks straight, turns at random at walls and on a whim, and makes for stairs that it sees.

    It has only the crop and its last move, as the network has, and no two of its walks are alike.
    """

    def __init__(self, setting: Setting, random: np.random.Generator) -> None:
        self._crop, self._random = setting.crop, random
        self._reach = 1 if setting.room == "ultimate" else setting.crop // 2  # that one is dark

    def move(self, crop: Glyphs, last: int | None) -> int:
        kinds, middle = KINDS[crop].reshape(self._crop, self._crop), self._crop // 2
        for down, across in np.argwhere(kinds == GOAL) - middle:
            return (SOUTH if down > 0 else NORTH) if down else (EAST if across > 0 else WEST)
        ahead = middle + self._reach * np.array(OFFSETS)
        clear = np.flatnonzero(kinds[ahead[:, 0], ahead[:, 1]] != ROCK).tolist()
        if last is not None and last in clear and self._random.random() > WHIM:
            return last
        turns = [way for way in clear if last is None or way % 2 != last % 2]
        return int(self._random.choice(turns or len(OFFSETS)))
