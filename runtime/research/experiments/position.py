"""The probing paper's Tables I to III: can an agent's position be read from its activations?"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ....config import ConfigError
from ....sim.tasks.room import Setting
from ..probing import controls
from ..probing.samples import firing_matrix
from ..probing.study import OURS as ACTIVATIONS
from ..probing.study import Study, study
from . import ppo, walks
from .findings import CONTROL, OURS, PAPER, Estimate, Findings, Row, panels, share
from .lab import Cases, Lab, Life, Result
from .variants import newborn

SAMPLES, MOST_TESTED = 200_000, 30_000  # the paper's. With fewer, a third as many are tested
STEPS, LESSONS = 1_000_000, 20_000  # of PPO, and of the network
PLAYED_ROOMS = 16  # side by side
USUAL = ("random-3", "random-5")

FEEDFORWARD = [
    (f"{kind} {n}", "linear")
    for kind, count in (("conv", 5), ("linear", 2))
    for n in range(1, count + 1)
]
RECURRENT = [
    (f"{state} state", kind) for kind in ("linear", "nonlinear") for state in ("hidden", "cell")
]
PAPERS = {  # by room and crop: per cent right, for each layer and probe above
    "ultimate-9": (33.9, 34.5, 34.4, 34.2, 33.3, 29.7, 25.3),
    "trap-9": (8.9, 8.8, 8.7, 8.7, 8.9, 8.1, 7.8),
    "random-5": (26.0, 29.9, 31.1, 37.3),
    "monster-5": (58.8, 62.6, 64.1, 67.4),
    "trap-5": (40.8, 42.8, 44.4, 47.2),
    "ultimate-5": (25.1, 26.4, 27.7, 30.5),
    "random-3": (54.8, 57.4, 58.5, 59.7),
    "monster-3": (49.3, 50.8, 53.5, 54.8),
    "trap-3": (34.0, 33.9, 35.4, 36.2),
    "ultimate-3": (27.8, 28.8, 29.0, 30.3),
}


def probe_ppo(cell: str, folder: Path, steps: int, count: int) -> Result:
    """The controls are run once, beside the last layer."""
    setting, agent, memory = _setting(cell), ppo.PpoAgent(_setting(cell), 0), None
    agent.restore(_checkpoint(folder, cell))

    def player(seen: Any, starts: Any) -> Any:
        nonlocal memory
        moves, memory = agent.act(seen, memory, starts)
        return moves

    tested, rooms = _tested(count), min(PLAYED_ROOMS, max(count // 1_000, 2))
    some = walks.enough(setting, walks.walks(setting, 1, player, rooms), count + tested)
    glyphs, kinds = [walk.glyphs for walk in some], sorted({it for _, it in _probes(setting)})
    *earlier, (last, activations) = agent.activations(glyphs).items()
    untrained = ppo.PpoAgent(setting, 1).activations(glyphs)[last]
    samples = replace(walks.samples_of(setting, some, activations), untrained=untrained)
    studies = {
        layer: study(replace(samples, activations=its), tested, kinds=kinds, controlled=False)
        for layer, its in earlier
    }
    return _result(steps, some, studies | {last: study(samples, tested, kinds=kinds)})


def probe_dn(cell: str, config: str | None, lessons: int, count: int) -> Result:
    setting, tested = _setting(cell), _tested(count)
    network = newborn(walks.genome(setting), config)
    teaching = walks.walks(setting, 2, walks.NetworkPlayer(setting, network, 2, taught=True))
    shown = [next(teaching)]
    while network.age < lessons:
        shown.append(next(teaching))

    player = walks.NetworkPlayer(setting, network, 3, taught=False)
    some = walks.enough(setting, walks.walks(setting, 3, player), count + tested)
    ones = np.ones(len(player.winners), np.int64)
    firing = firing_matrix(np.array(player.winners), ones, ones, network.neurons["path"])
    samples = walks.samples_of(setting, some, firing)
    samples = replace(samples, untrained=controls.untrained(samples.inputs, firing))
    return _result(network.age, some, {"Y": study(samples, tested)}) | {
        "neurons": network.neurons["path"],
        "teacher arrived": [walk.arrived for walk in shown],
    }


def run(lab: Lab) -> Findings:
    cells = lab.cells or USUAL[: 1 if lab.quick else None]
    lessons, count = (300, 600) if lab.quick else (LESSONS, lab.samples or SAMPLES)
    if unknown := {*cells} - PAPERS.keys():
        raise ConfigError(
            f"--cell {unknown.pop()}: the paper has no such cell. Give one of {', '.join(PAPERS)}"
        )
    folder, trained = lab.folder.resolve() / ("position-quick" if lab.quick else "position"), {}
    folder.mkdir(parents=True, exist_ok=True)
    for cell in cells:
        agent, steps = ppo.PpoAgent(_setting(cell), 0), lab.steps or (1 if lab.quick else STEPS)
        agent.restore(_checkpoint(folder, cell))
        rounds = -((agent.steps - steps) // ppo.SAVE_EVERY)
        deque(
            lab.progress(
                f"PPO in {cell}", agent.train(steps, _checkpoint(folder, cell)), max(rounds, 0)
            ),
            0,
        )
        trained[cell] = agent.steps
    lives = {"PPO": _by_cell(lab, probe_ppo, [(it, folder, trained[it], count) for it in cells])}
    with_memory = [cell for cell in cells if not _setting(cell).sees_map]
    lives["DN"] = _by_cell(lab, probe_dn, [(it, lab.config, lessons, count) for it in with_memory])
    rows: list[Row] = []
    figure, axes = panels(len(cells))
    for cell, one in zip(cells, axes, strict=True):
        bars = {"the paper's best": (max(PAPERS[cell]) / 100, PAPER)}
        for who, results in lives.items():
            if cell in results:
                rows += _rows(cell, who, results[cell])
                *_, last = results[cell]["layers"].values()
                bars[who] = max(score for score, _ in last["probes"].values()), OURS
                bars |= {
                    f"{who}: {name}": (score[0], CONTROL)
                    for name, score in last["controls"].items()
                }
        values, colours = zip(*bars.values(), strict=True)
        one.barh(list(bars), values, color=colours)
        one.set(title=cell, xlabel="coordinates right", xlim=(0, 1), ylim=(len(bars), -1))
    rows += [
        Row(f"{cell}: the best probe", None, max(it) / 100)
        for cell, it in PAPERS.items()
        if cell not in cells
    ]
    return Findings(rows, figure)


def _by_cell(lab: Lab, life: Life, cases: Cases) -> dict[object, Result]:
    return {case[0]: it for case, it in zip(cases, lab.live(life, cases), strict=True)}


def _rows(cell: str, who: str, result: Result) -> Iterator[Row]:
    name, arrived = f"{cell}, {who}", result["arrived"]
    yield from (
        Row(f"{name}: {it}", Estimate(result[it])) for it in ("steps", "neurons") if it in result
    )
    shown = result.get("teacher arrived")
    teacher = (share(sum(shown), len(shown)), "its teacher") if shown else ()
    yield Row(
        f"{name}: episodes that reach the goal", share(sum(arrived), len(arrived)), None, *teacher
    )
    *_, last = result["layers"].values()
    best = max(last["controls"], key=lambda control: last["controls"][control][0])
    papers = dict(zip(_probes(_setting(cell)), PAPERS[cell], strict=True))
    if who == "DN":
        papers = {
            ("Y", kind): max(it for (_, its), it in papers.items() if its == kind)
            for _, kind in papers
        }
    for (layer, kind), paper in papers.items():
        yield Row(
            f"{name}: {layer}, {kind}",
            Estimate(*result["layers"][layer]["probes"][kind]),
            paper / 100,
            Estimate(*last["controls"][best]),
            best,
        )
    yield from (
        Row(f"{name}: the last, {axis} alone", Estimate(it))
        for axis, it in zip("xy", last["axes"], strict=True)
    )
    yield from (
        Row(f"{name}: control, {it}", Estimate(*score)) for it, score in last["controls"].items()
    )


def _result(steps: int, some: list[walks.RoomWalk], studies: dict[str, Study]) -> Result:
    layers = {}
    for layer, found in studies.items():
        kinds = [kind for read, kind in found.guesses if read == ACTIVATIONS]
        layers[layer] = {
            "probes": {kind: found.score(ACTIVATIONS, kind) for kind in kinds},
            "axes": found.by_column(ACTIVATIONS, kinds[-1]),
            "controls": {control: found.score(control) for control in found.controls},
        }
    return {"steps": steps, "arrived": [walk.arrived for walk in some], "layers": layers}


def _tested(count: int) -> int:
    return min(count // 3, MOST_TESTED)


def _probes(setting: Setting) -> list[tuple[str, str]]:
    return FEEDFORWARD if setting.sees_map else RECURRENT


def _setting(cell: str) -> Setting:
    room, crop = cell.split("-")
    return Setting(room, int(crop))


def _checkpoint(folder: Path, cell: str) -> Path:
    return folder / f"{cell}.safetensors"
