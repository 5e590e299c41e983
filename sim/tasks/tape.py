"""A Turing machine's world: a tape, a table of moves, and a plain interpreter to check against."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...sensors.files.text import read_text
from ...sensors.senses import SourceError

BLANK = "_"
SHIFTS = {"L": -1, "S": 0, "R": 1}
MAX_BYTES, MAX_MOVES = 2_000_000, 5_000

SHIFT_NAMES = {
    "l": "L",
    "left": "L",
    "<": "L",
    "-1": "L",
    "r": "R",
    "right": "R",
    ">": "R",
    "1": "R",
    "+1": "R",
}
SHIFT_NAMES |= dict.fromkeys(("s", "stay", "n", "none", "-", "0"), "S")
HEADINGS = {
    "state": ("state", "currentstate"),
    "read": ("read", "symbol", "input", "readsymbol"),
    "write": ("write", "output", "newsymbol", "writesymbol"),
    "move": ("move", "direction", "shift"),
    "next": ("next", "nextstate", "newstate"),
}


class Move(NamedTuple):
    write: str
    shift: str  # L, S or R
    next: str


class Tape:
    """Endless both ways, with the head on the first of its cells."""

    def __init__(self, cells: Sequence[str], blank: str) -> None:
        self._cells, self._blank, self.head = defaultdict(lambda: blank, enumerate(cells)), blank, 0

    def read(self) -> str:
        return self._cells[self.head]

    def act(self, move: Move) -> None:
        self._cells[self.head] = move.write
        self.head += SHIFTS[move.shift]

    @property
    def cells(self) -> list[str]:
        """From the first that is not blank to the last."""
        used = [place for place, symbol in self._cells.items() if symbol != self._blank]
        return [self._cells[place] for place in range(min(used), max(used) + 1)] if used else []


@dataclass(frozen=True)
class Machine:
    """It starts in the state of its first move, and halts where it has none."""

    moves: Mapping[tuple[str, str], Move]

    @property
    def start(self) -> str:
        return next(iter(self.moves))[0]

    @property
    def states(self) -> list[str]:
        return sorted(
            {name for (state, _), move in self.moves.items() for name in (state, move.next)}
        )

    @property
    def symbols(self) -> list[str]:
        return sorted(
            {name for (_, read), move in self.moves.items() for name in (read, move.write)}
            | {self.blank}
        )

    @property
    def blank(self) -> str:
        """The first of the usual blanks that it reads. 0 counts if it has a state to halt in."""
        acting, read = map(set, zip(*self.moves, strict=True))
        usual = [
            BLANK,
            "□",
            "␣",
            "blank",
            *"B" * ("A" not in read),
            *"0" * bool({*self.states} - acting),
        ]
        return next((symbol for symbol in usual if symbol in read), BLANK)

    def run(self, tape: Tape) -> Iterator[Move]:
        state = self.start
        while move := self.moves.get((state, tape.read())):
            tape.act(move)
            state = move.next
            yield move

    @classmethod
    def read(cls, path: Path) -> "Machine":
        """From CSV with the columns state, read, write, move and next. An empty symbol is blank."""
        moves: dict[tuple[str, str], Move] = {}
        for line, (state, read, write, shift, then) in _rows(path):
            if not (state and then) or shift.lower() not in SHIFT_NAMES:
                raise SourceError(
                    f"{path}, line {line}: give a state, a next state, and a move of L, R or S"
                )
            move = Move(write or BLANK, SHIFT_NAMES[shift.lower()], then)
            if moves.setdefault((state, read or BLANK), move) != move:
                raise SourceError(
                    f"{path}, line {line}: {state} already has a move for {read!r}. Keep one"
                )
        if not 0 < len(moves) <= MAX_MOVES:
            raise SourceError(f"{path}: it has {len(moves):,} moves. Give from 1 to {MAX_MOVES:,}")
        return cls(moves)


def _plain(cell: str) -> str:
    """A column of digits with gaps in it may be saved as 0.0 and 1.0."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", unicodedata.normalize("NFKC", cell).strip())


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The cells under the five headings, wherever those stand and whatever divides them."""
    text = read_text(path, MAX_BYTES)
    for delimiter in ",;\t":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        for row in reader:
            names = ["".join(filter(str.isalpha, cell.lower())) for cell in row]
            columns = [
                n for known in HEADINGS.values() for n, name in enumerate(names) if name in known
            ]
            if len(columns) == len(HEADINGS):
                for below in reader:
                    cells = [_plain("".join(below[n : n + 1])) for n in columns]
                    if any(cells) and below != row and not below[0].startswith("# "):
                        yield reader.line_num, cells
                return
    raise SourceError(f"{path}: no row has the headings {', '.join(HEADINGS)}. Add one")
