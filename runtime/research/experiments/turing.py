"""The network as a Turing machine's controller: it reads the tape through X, and acts through Z."""

from itertools import islice
from pathlib import Path

import numpy as np

from ....dn_core import Area, Genome, Zone
from ....sensors.senses import SourceError
from ....sim.tasks import machines
from ....sim.tasks.tape import SHIFTS, Machine, Move, Tape
from .findings import Estimate, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

TAKES_FILE = True
MAX_STEPS = 20_000  # a machine need not halt
DRAWN_STEPS = 900


class Controller:
    """A network that is taught each of a machine's moves once, in any order, and then frozen."""

    def __init__(
        self, machine: Machine, random: np.random.Generator, config: str | None, *, stateless: bool
    ) -> None:
        self._machine = machine
        self._names = {"write": machine.symbols, "shift": list(SHIFTS), "state": machine.states}
        self._zones = {zone: Zone(len(names)) for zone, names in self._names.items()}
        reads = {"symbol": 1.0} if stateless else {"symbol": 1.0, "state": 1.0}
        area = Area(reads, tuple(self._zones))
        self.network = newborn(
            Genome({"symbol": len(machine.symbols)}, self._zones, {"control": area}), config
        )
        moves = list(machine.moves.items())
        for (state, read), move in (moves[n] for n in random.permutation(len(moves))):
            self.network.impose({"state": self._pattern("state", state)})
            lesson = {
                zone: self._pattern(zone, name)
                for zone, name in zip(self._zones, move, strict=True)
            }
            self.network.step({"symbol": self._pattern("write", read)}, lesson)

    def run(self, cells: str | list[str]) -> tuple[int, int, Tape, list[list[int]]]:
        """Its wrong steps, the interpreter's steps, its own tape, and a picture of that in time."""
        machine, wrong, steps, history = self._machine, 0, 0, []
        tape = Tape(cells, machine.blank)
        self.network.impose({"state": self._pattern("state", machine.start)})
        for right in islice(machine.run(Tape(cells, machine.blank)), MAX_STEPS):
            z = self.network.step({"symbol": self._pattern("write", tape.read())}).z
            move = Move(*(names[z[zone].argmax()] for zone, names in self._names.items()))
            if steps < DRAWN_STEPS:
                history.append([tape.head, self._names["write"].index(move.write)])
            tape.act(move)
            wrong, steps = wrong + (move != right), steps + 1
        return wrong, steps, tape, history

    def _pattern(self, zone: str, name: str) -> np.ndarray:
        return self._zones[zone].encode(self._names[zone].index(name))


def life(seed: int, file: Path | None, typed: str, config: str | None, stateless: bool) -> Result:
    random = np.random.default_rng(seed)
    tasks: dict[str, tuple[Machine, list[tuple[str | list[str], str | None]]]]
    if file:
        cells = typed.split() if " " in typed else list(typed)
        machine = Machine.read(file)
        if strangers := {*cells} - {*machine.symbols}:
            raise SourceError(
                f"--tape: {file} has no symbol {strangers.pop()!r}. Put spaces between long ones"
            )
        if (machine.start, first := Tape(cells, machine.blank).read()) not in machine.moves:
            raise SourceError(
                f"{file}: its first state has no move for {first!r}. Give it a --tape"
            )
        tasks = {file.name: (machine, [(cells, None)])}
    else:
        sums = [(f"{a:b}+{b:b}", f"{a + b:b}") for a, b in random.integers(64, size=(5, 2))]
        programs = [machines.random_program(random) for _ in range(4)]
        tasks = {
            "binary addition": (machines.ADDITION, [*sums]),
            "busy beaver": (machines.BUSY_BEAVER, [("", "10111111111111")]),
            "universal machine": (
                machines.UNIVERSAL,
                [(machines.encoded(p), _output(p)) for p in programs],
            ),
        }
    result = {}
    for name, (machine, inputs) in tasks.items():
        controller = Controller(machine, random, config, stateless=stateless)
        runs = [controller.run(cells) for cells, _ in inputs]
        read = (
            machines.decoded if machine is machines.UNIVERSAL else lambda tape: "".join(tape.cells)
        )
        answers = [
            read(tape) == answer
            for (_, answer), (_, _, tape, _) in zip(inputs, runs, strict=True)
            if answer is not None
        ]
        result[name] = {
            "wrong steps": sum(run[0] for run in runs),
            "steps checked": sum(run[1] for run in runs),
            "neurons": controller.network.neurons["control"],
            **({"right answers": float(np.mean(answers))} if answers else {}),
            "history": runs[0][3],
            "ending": _ending(machine, inputs[0][0], runs[0][2]),
        }
    return result


def _ending(machine: Machine, cells: str | list[str], own: Tape) -> str:
    """Why it stopped, and what the network left on its tape."""
    moves = list(islice(machine.run(tape := Tape(cells, machine.blank)), MAX_STEPS))
    why = f"It halted in state {moves[-1].next!r}, which has no move for {tape.read()!r}."
    if (moves[-1].next, tape.read()) in machine.moves:
        why = f"It had not halted after {MAX_STEPS:,} steps. The blank is {machine.blank!r}."
    left = " ".join(own.cells)
    return f"{why} The network's tape reads: {left[:400]}{'…' if len(left) > 400 else ''}"


def _output(program: Machine) -> str:
    list(program.run(tape := Tape([], "0")))
    return "".join(tape.cells)


def run(lab: Lab) -> Findings:
    seeds = lab.fresh_seeds(3)
    ours, controls = (
        lab.live(life, [(seed, lab.file, lab.tape, config, stateless) for seed in seeds])
        for config, stateless in ((lab.config, False), (None, True))
    )
    figure, axes = panels(len(ours[0]), height=4.2)
    rows = []
    for one, (name, first) in zip(axes, ours[0].items(), strict=True):
        for measure in [key for key in first if key not in ("history", "ending")]:
            scored = measure in ("wrong steps", "right answers")
            control: Estimate | None = (
                mean([it[name][measure] for it in controls]) if scored else None
            )
            paper = {"wrong steps": 0.0, "right answers": 1.0}.get(measure)
            value = mean([it[name][measure] for it in ours])
            rows.append(
                Row(f"{name}: {measure}", value, paper, control, control and "no state in Y")
            )
        heads, written = np.reshape(first["history"], (-1, 2)).T
        one.scatter(heads, np.arange(len(heads)), 14, written, marker="s", cmap="viridis")
        one.invert_yaxis()
        one.set(xlabel="the head's cell, coloured by what it wrote", ylabel="step")
        one.set_title(name, parse_math=False)
    return Findings(rows, figure, [it["ending"] for it in ours[0].values() if lab.file])
