"""The Turing machines that the network is taught, and programs for the universal one."""

from itertools import islice, product

import numpy as np

from .tape import BLANK, Machine, Move, Tape

MARGIN = 12  # cells that a program may go to the left


def _machine(table: str) -> Machine:
    """Each line is a state, the symbols that it reads, what it writes (= for the same), a shift and
    the next state. An earlier line overrules a later one.
    """
    moves: dict[tuple[str, str], Move] = {}
    for state, reads, write, shift, then in map(str.split, filter(str.strip, table.splitlines())):
        for read in reads:
            moves.setdefault((state, read), Move(read if write == "=" else write, shift, then))
    return Machine(moves)


# a+b in binary: take one from b and add one to a, until b is spent.
ADDITION = _machine("""
    right   01+  =  R  right
    right   _    =  L  take
    take    0    1  L  take
    take    1    0  L  left
    take    +    _  R  wipe
    left    01   =  L  left
    left    +    =  L  add
    add     1    0  L  add
    add     0_   1  R  right
    wipe    1    _  R  wipe
    wipe    _    =  S  halt
""")

# Brady's champion: 13 ones in 107 steps.
BUSY_BEAVER = _machine("""
    A  0  1  R  B
    A  1  1  L  B
    B  0  1  L  A
    B  1  0  L  C
    C  0  1  R  halt
    C  1  1  L  D
    D  0  1  R  D
    D  1  0  R  A
""")

_PROGRAM, _DATA = "^|!,01LRij$", "ab"
_CARRYING = "".join(
    f"""
    move{w}    {m}                 =     R  mark{w}{m}
    mark{w}{m}  i                   j     R  mark{w}{m}
    mark{w}{m}  ,|$                 =     R  carry{w}{m}
    carry{w}{m} {_PROGRAM}{_DATA}   =     R  carry{w}{m}
    carry{w}{m} AB                  {cell} {m} land
    """
    for (w, cell), m in product(zip("01", _DATA, strict=True), "LR")
)

# The tape is ^, the program, $ and the data. A program is a block for each state: | (or ! for the
# present one), its rule for 0, a comma, and its rule for 1. A rule is what to write, L or R, and
# the next state's number in i's, with none to halt. Data is a for 0 and b for 1, with a capital
# under the head.
UNIVERSAL = _machine(f"""
    fetch    {_PROGRAM}{_DATA}  =  R  fetch
    fetch    A                  =  L  find0
    fetch    B                  =  L  find1
    find0    !                  |  R  rule
    find1    !                  |  R  skip
    find0    ^                  =  S  halt
    find1    ^                  =  S  halt
    find0    {_PROGRAM}{_DATA}  =  L  find0
    find1    {_PROGRAM}{_DATA}  =  L  find1
    skip     01LRi              =  R  skip
    skip     ,                  =  R  rule
    rule     0                  =  R  move0
    rule     1                  =  R  move1
    {_CARRYING}
    land     a{BLANK}           A  L  count
    land     b                  B  L  count
    count    j                  i  L  rewind
    count    ^                  =  R  fetch
    count    {_PROGRAM}{_DATA}  =  L  count
    rewind   ^                  =  R  present
    rewind   {_PROGRAM}         =  L  rewind
    present  !                  |  R  advance
    present  $                  =  L  restart
    present  {_PROGRAM}         =  R  present
    restart  ^                  =  R  advance
    restart  {_PROGRAM}         =  L  restart
    advance  |                  !  R  onward
    advance  01LRij,            =  R  advance
    onward   $                  =  L  count
    onward   {_PROGRAM}         =  R  onward
""")


def encoded(program: Machine) -> str:
    """The universal machine's tape, for a program of the symbols 0 and 1 on an empty tape."""
    states = list(dict.fromkeys(state for state, _ in program.moves))

    def rule(state: str, read: str) -> str:
        write, shift, then = program.moves[state, read]
        return write + shift + "i" * (states.index(then) + 1 if then in states else 0)

    blocks = "|".join(f"{rule(state, '0')},{rule(state, '1')}" for state in states)
    return f"^!{blocks}${'a' * MARGIN}A"


def decoded(tape: Tape) -> str:
    """What the program left on its own tape."""
    return "".join(tape.cells).partition("$")[2].lower().translate({97: "0", 98: "1"}).strip("0")


def random_program(random: np.random.Generator) -> Machine:
    """Three states, drawn again until they halt after 6 to `MARGIN` steps."""
    while True:
        choices = ("0", "1"), ("L", "R"), ("A", "B", "C", "halt")
        draws = ([str(random.choice(among)) for among in choices] for _ in range(6))
        program = Machine(
            {key: Move(*draw) for key, draw in zip(product("ABC", "01"), draws, strict=True)}
        )
        if 6 <= len(list(islice(program.run(Tape([], "0")), MARGIN + 1))) <= MARGIN:
            return program
