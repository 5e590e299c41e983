"""A small room with a charger. Its floor can be seen by day, and at night only at the charger."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

SIDE, COLOURS = 7, 4
MOVES = np.array(((0, 1), (1, 0), (0, -1), (-1, 0)))
DOCK = len(MOVES)  # the action after those
VIEW = 9 * (COLOURS + 2)  # 3 × 3 tiles, each a colour, a wall or the charger
NOISE = 0.05

Place = NDArray[np.int64]


class House:
    """The floor's tiles have random colours or, if it is `plain`, all the same one."""

    def __init__(self, random: np.random.Generator, *, plain: bool = False) -> None:
        self._random = random
        self.charger: Place = random.integers(1, SIDE - 1, 2)
        floor = random.integers(1 if plain else COLOURS, size=(SIDE, SIDE))
        floor[*self.charger] = COLOURS + 1
        self._tiles = np.eye(COLOURS + 2)[np.pad(floor, 1, constant_values=COLOURS)]
        self.at = self.charger  # the truth, for teachers and probes only
        self.dark = False

    def view(self) -> NDArray[np.float32]:
        if self.dark and self.distance:
            return np.zeros(VIEW, np.float32)
        (x, y), noise = self.at, self._random.normal(0, NOISE, VIEW)
        return np.asarray(self._tiles[x : x + 3, y : y + 3].ravel() + noise, np.float32)

    @property
    def distance(self) -> int:
        """In moves, to the charger."""
        return int(abs(self.charger - self.at).sum())

    def move(self, way: int) -> bool:
        """Whether it moved. A wall stops it."""
        if clear := holds(there := self.at + MOVES[way]):
            self.at = there
        return clear

    def errand(self, moves: int) -> Iterator[int]:
        """Random moves that touch no wall. At night they keep away from the charger too."""
        for _ in range(moves):
            ways = [
                way
                for way, there in enumerate(self.at + MOVES)
                if holds(there) and not (self.dark and (there == self.charger).all())
            ]
            yield int(self._random.choice(ways))

    def way_home(self) -> int:
        """What a teacher would do next."""
        return int((MOVES @ (self.charger - self.at)).argmax()) if self.distance else DOCK


def holds(place: Place) -> bool:
    return bool(((place >= 0) & (place < SIDE)).all())
