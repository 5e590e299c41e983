"""A network's lessons: how long each was, and which have been forgotten."""

import numpy as np

from .genome import MAX_CAPACITY
from .inputs import InputError
from .patches import Tracked


class Lessons(Tracked):
    """Row n is lesson n. Lesson 0 is all that was learned outside any other, and always stays.

    A lesson that is `shared` learns as the paper's DN-1 does, in whichever neurons win.
    """

    def __init__(self) -> None:
        flag = np.uint8, ()
        super().__init__({"steps": (np.int64, ()), "forgotten": flag, "shared": flag}, MAX_CAPACITY)
        self.begin(shared=True)

    @property
    def forgotten(self) -> list[int]:
        return [int(number) for number in np.flatnonzero(self["forgotten"])]

    @property
    def age(self) -> int:
        return int(self["steps"][self["forgotten"] == 0].sum())

    def begin(self, *, shared: bool) -> int:
        self.resize((number := self.count) + 1)
        self.set(number, "shared", shared)
        return number

    def set(self, number: int, column: str, value: int) -> None:
        self.touch(np.array([number]))
        self[column][number] = value

    def check(self, number: int, *, forgotten: bool) -> None:
        if not 0 < number < self.count or self["forgotten"][number] != forgotten:
            raise InputError(f"there is no {'forgotten ' * forgotten}lesson {number}")
