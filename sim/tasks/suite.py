"""Nine rooms, joined by doors one tile wide. Nothing in them is sweet, and nothing hurts."""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .maze import MOVES

ROOMS, ROOM = 3, 5  # rooms to a side, and tiles to a room's side
COLOURS = 4  # of the floor's tiles, which are laid at random
WALL = COLOURS
VIEW = 9 * (COLOURS + 1)


class Suite:
    """There is one way to each room. The robot starts in a corner, and sees 3 × 3 tiles."""

    def __init__(self, random: np.random.Generator) -> None:
        side = ROOMS * (ROOM + 1) + 1
        self.tiles = random.integers(COLOURS, size=(side, side))
        self.tiles[:: ROOM + 1] = self.tiles[:, :: ROOM + 1] = WALL
        plan = nx.grid_2d_graph(ROOMS, ROOMS)
        nx.set_edge_attributes(plan, {edge: random.random() for edge in plan.edges}, "weight")
        for a, b in nx.minimum_spanning_tree(plan).edges:
            along = np.where(np.equal(a, b), random.integers(1, ROOM + 1), 0)
            self.tiles[*(np.maximum(a, b) * (ROOM + 1) + along)] = random.integers(COLOURS)
        self.trail = [(1, 1)]

    def view(self) -> NDArray[np.float32]:
        x, y = self.trail[-1]
        return np.eye(COLOURS + 1, dtype=np.float32)[
            self.tiles[x - 1 : x + 2, y - 1 : y + 2]
        ].ravel()

    def act(self, move: int) -> None:
        x, y = np.add(self.trail[-1], MOVES[move]).tolist()
        self.trail.append(self.trail[-1] if self.tiles[x, y] == WALL else (x, y))

    @property
    def rooms_entered(self) -> int:
        inside = [it for it in self.trail if np.mod(it, ROOM + 1).all()]
        return len(np.unique(np.floor_divide(inside, ROOM + 1), axis=0))
