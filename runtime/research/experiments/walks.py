"""Episodes in the probing paper's rooms, and the network that lives them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ....dn_core import Area, Genome, Network, Zone
from ....sim.tasks.room import (
    BEING,
    FLOOR,
    ROCK,
    SIDE,
    Glyphs,
    Room,
    Setting,
    Wanderer,
    looks,
    room_on_map,
)
from ..probing.samples import Array, Matrix, Samples

MOVE = Zone(4)
SLIP = 0.08  # the share of a player's moves that are replaced at random, so that it has no script

# From each room's view, and whether it is an episode's first, to each room's move.
Player = Callable[[Glyphs, Array], Sequence[int] | Array]


class RoomWalk(NamedTuple):
    glyphs: Glyphs
    moves: Array
    positions: Array
    arrived: bool


def walks(setting: Setting, seed: int, player: Player, rooms: int = 1) -> Iterator[RoomWalk]:
    """Endless episodes, played in several rooms side by side.

    The rooms take turns to give one. In order of finishing, the short and lucky would come first.
    """
    with ExitStack() as stack:
        games = [
            stack.enter_context(closing(Room(setting, 1_000 * seed + n))) for n in range(rooms)
        ]
        seen, starts = np.array([game.reset()[0] for game in games]), np.ones(rooms, bool)
        steps: list[list[Any]] = [[] for _ in games]
        finished: list[deque[RoomWalk]] = [deque() for _ in games]
        while True:
            if all(finished):
                yield from (its.popleft() for its in finished)
            for n, (game, move) in enumerate(zip(games, player(seen, starts), strict=True)):
                steps[n].append((seen[n].copy(), move, game.position))
                seen[n], _, over, late, facts = game.step(move)
                starts[n] = over or late
                if starts[n]:
                    glyphs, moves, positions = map(np.array, zip(*steps[n], strict=True))
                    finished[n].append(RoomWalk(glyphs, moves, positions, facts["is_success"]))
                    seen[n], steps[n] = game.reset()[0], []


def enough(setting: Setting, endless: Iterator[RoomWalk], samples: int) -> list[RoomWalk]:
    """Whole episodes, until they hold that many steps away from the walls."""
    taken: list[RoomWalk] = []
    while samples > 0 or len(taken) < 8:
        taken.append(walk := next(endless))
        samples -= int(_inside(setting, walk.positions).sum())
    return taken


def samples_of(setting: Setting, some: Sequence[RoomWalk], activations: Matrix) -> Samples:
    """The input, for the controls, is the last move, and what is not floor in the crop or map."""
    positions = np.vstack([walk.positions for walk in some])
    inputs = []
    for walk in some:
        crop, whole_map = np.split(walk.glyphs, [setting.crop**2], axis=1)
        seen = room_on_map(whole_map) if setting.sees_map else crop
        cells = looks(seen).reshape(len(walk.moves), -1, BEING + 1)
        last = np.append(-1, walk.moves[:-1])[:, None] == np.arange(8)
        bare = [FLOOR, ROCK] if setting.sees_map else [FLOOR]  # on the map, unlit floor is rock
        marks = np.delete(cells, bare, 2)
        inputs.append(sparse.csr_array(np.hstack([marks.reshape(len(last), -1), last])))
    episode = np.repeat(np.arange(len(some)), [len(walk.moves) for walk in some])
    return Samples(
        activations,
        positions,
        episode,
        sparse.vstack(inputs, "csr"),
        scored=_inside(setting, positions),
    )


def genome(setting: Setting) -> Genome:
    """One cell of the view outweighs the last move, which outweighs the neuron that fired last.

    So each neuron stands for a whole walk so far. Off those, it acts on what it sees.
    """
    cells = setting.crop**2
    area = Area({"crop": 4.0 * cells, "move": 2.0, "path": 1.0}, ("move",), capacity=50_000)
    return Genome({"crop": cells * (BEING + 1)}, {"move": MOVE}, {"path": area})


class NetworkPlayer:
    """A player. It is taught a wanderer's moves and nothing else, or else walks by itself."""

    def __init__(self, setting: Setting, network: Network, seed: int, *, taught: bool) -> None:
        self._network, self._random = network, np.random.default_rng(seed)
        self._teacher = Wanderer(setting, self._random) if taught else None
        self._last: int | None = None
        self.winners: list[int] = []

    def __call__(self, seen: Glyphs, starts: Array) -> list[int]:
        if starts[0]:
            self._network.reset()
            self._last = None
        move = self._teacher.move(seen[0], self._last) if self._teacher else None
        lesson = {} if move is None else {"move": MOVE.encode(move)}
        out = self._network.step({"crop": looks(seen[0])}, lesson)
        self.winners.extend(out.winners["path"][:1].tolist())
        if move is None:
            slips = self._random.random() < SLIP
            move = int(self._random.integers(MOVE.size) if slips else out.z["move"].argmax())
            self._network.impose({"move": MOVE.encode(move)})
        self._last = move
        return [move]


def _inside(setting: Setting, positions: Array) -> Array:
    return np.asarray(
        ((positions >= setting.margin) & (positions < SIDE - setting.margin)).all(axis=1)
    )
