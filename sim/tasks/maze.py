"""A small maze with one sweet cell, as far from the start as the maze allows."""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

SIDE = 6
MOVES = ((0, 1), (1, 0), (0, -1), (-1, 0))
LOOPS = 3  # walls taken out, so that there is a longer way and a shorter


class Maze:
    def __init__(self, random: np.random.Generator) -> None:
        grid = nx.grid_2d_graph(SIDE, SIDE)
        nx.set_edge_attributes(grid, {edge: random.random() for edge in grid.edges}, "weight")
        self._ways = nx.minimum_spanning_tree(grid)
        self._ways.add_edges_from(
            sorted(nx.difference(grid, self._ways).edges)[:: SIDE**2 // LOOPS // 2][:LOOPS]
        )
        steps = nx.single_source_shortest_path_length(self._ways, (0, 0))
        self._goal = max(steps, key=steps.__getitem__)
        self.shortest: int = steps[self._goal]
        self._at = 0, 0

    @property
    def cell(self) -> int:
        return self._at[0] * SIDE + self._at[1]

    def sense(self) -> NDArray[np.float32]:
        return np.asarray(np.arange(SIDE**2) == self.cell, np.float32)

    def act(self, move: int) -> bool:
        """Whether it reached the goal, from where it is carried back to the start."""
        there = self._at[0] + MOVES[move][0], self._at[1] + MOVES[move][1]
        if self._ways.has_edge(self._at, there):
            self._at = there
        if arrived := self._at == self._goal:
            self._at = 0, 0
        return bool(arrived)
