"""Episodes in the probing paper's rooms, and the network that lives them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ....dn_core import Area, Genome, Network, Zone
from ....sim.tasks.room import BEING, FLOOR, SIDE, Glyphs, Room, Setting, Sweeper, looks
from ..probing.samples import Array, Matrix, Samples

MOVE = Zone(4)

# From each room's view, and whether it is an episode's first, to each room's move.
Player = Callable[[Glyphs, Array], Sequence[int] | Array]


class Walk(NamedTuple):
    glyphs: Glyphs
    moves: Array
    positions: Array
    arrived: bool


def walks(setting: Setting, seed: int, player: Player, rooms: int = 1) -> Iterator[Walk]:
    """Endless episodes, played in several rooms side by side."""
    with ExitStack() as stack:
        games = [
            stack.enter_context(closing(Room(setting, 1_000 * seed + n))) for n in range(rooms)
        ]
        seen, starts = np.array([game.reset()[0] for game in games]), np.ones(rooms, bool)
        steps: list[list[Any]] = [[] for _ in games]
        while True:
            for n, (game, move) in enumerate(zip(games, player(seen, starts), strict=True)):
                steps[n].append((seen[n].copy(), move, game.position))
                seen[n], _, over, late, facts = game.step(move)
                starts[n] = over or late
                if starts[n]:
                    glyphs, moves, positions = map(np.array, zip(*steps[n], strict=True))
                    yield Walk(glyphs, moves, positions, facts["is_success"])
                    seen[n], steps[n] = game.reset()[0], []


def enough(setting: Setting, endless: Iterator[Walk], samples: int) -> list[Walk]:
    """Whole episodes, until they hold that many steps away from the walls."""
    taken: list[Walk] = []
    while samples > 0 or len(taken) < 8:
        taken.append(walk := next(endless))
        samples -= int(_inside(setting, walk.positions).sum())
    return taken


def samples_of(setting: Setting, some: Sequence[Walk], activations: Matrix) -> Samples:
    """The input, for the controls, is what is not floor in the crop, and the last move."""
    positions = np.vstack([walk.positions for walk in some])
    inputs = []
    for walk in some:
        cells = looks(walk.glyphs[:, : setting.crop**2]).reshape(len(walk.moves), -1, BEING + 1)
        last = np.append(-1, walk.moves[:-1])[:, None] == np.arange(8)
        inputs.append(
            sparse.csr_array(np.hstack([np.delete(cells, FLOOR, 2).reshape(len(last), -1), last]))
        )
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


class Pupil:
    """A player. It is taught the sweeper's moves and nothing else, or else walks by itself."""

    def __init__(self, setting: Setting, network: Network, *, taught: bool = False) -> None:
        self._setting, self._network, self._taught = setting, network, taught
        self.winners: list[int] = []

    def __call__(self, seen: Glyphs, starts: Array) -> list[int]:
        if starts[0]:
            self._network.reset()
            self._teacher = Sweeper(self._setting)
        lesson = {"move": MOVE.encode(self._teacher.move(seen[0]))} if self._taught else {}
        out = self._network.step({"crop": looks(seen[0])}, lesson)
        self.winners.extend(out.winners["path"][:1].tolist())
        return [int((lesson or out.z)["move"].argmax())]


def _inside(setting: Setting, positions: Array) -> Array:
    return np.asarray(
        ((positions >= setting.margin) & (positions < SIDE - setting.margin)).all(axis=1)
    )
