"""The other fields: Y predicts X, Y reads Y, and Z reads Z."""

from collections.abc import Mapping, Sequence

import numpy as np

from ....dn_core import Area, Genome, Network, Zone
from ....dn_core.genome import Vector
from ....sim.campus.layout import generate
from ....sim.campus.robot import TICK_S
from ...agent import Tick
from ...brain import Brain
from ...scenario import Scenario, Trip
from .findings import CONTROL, OURS, PAPER, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

AREA, EYE = "campus_foresight", "campus_glimpse"
HORIZONS, EVERY = (1, 5, 10, 20), 10  # ticks
CUES, GAPS, NOTES = 8, (1, 10, 100), 12

Frames = Sequence[Mapping[str, Vector]]


def foresight(seed: int, routes: int, config: str | None) -> Result:
    """The campus preset's own area is shown a lesson. On another campus it is then shown one
    frame, and dreams on from that with its senses cut.
    """
    (brain := Brain()).equip(["campus"])
    usual = brain.network.genome
    ports = {port: usual.x[port] for port in usual.y[AREA].reads}
    with Scenario(generate(2 * seed + 1), 2 * routes, obstacles=0).lesson(brain) as trip:
        taught = _frames(trip, ports)
    with Scenario(generate(2 * seed + 2), routes, obstacles=0).drive(brain) as trip:
        unseen = _frames(trip, ports)
    network = newborn(Genome(ports, {}, {AREA: usual.y[AREA]}), config, strict=False)
    for x in taught:
        network.step(x, learn=True)

    seen, starts = (
        np.array([x[EYE] for x in unseen]),
        np.arange(0, len(unseen) - HORIZONS[-1], EVERY),
    )
    dreams = np.array([_dream(network, unseen[start]) for start in starts.tolist()])
    came = seen[starts[:, None] + HORIZONS]
    guesses = {
        "ours": dreams,
        "nothing changes": seen[starts, None],
        "the mean frame": np.mean([x[EYE] for x in taught], axis=0),
    }
    errors = {
        who: np.sqrt(((guess - came) ** 2).mean(axis=(0, 2))).tolist()
        for who, guess in guesses.items()
    }
    gist = brain.config.skills["campus"].gist
    assert gist
    rows = [[seen[starts[5]], *row] for row in (came[5], dreams[5])]
    sheet = [
        [np.pad(gist.picture(it), ((1, 0), (1, 0), (0, 0)), constant_values=255) for it in row]
        for row in rows
    ]
    return {"errors": errors, "sheet": np.vstack([np.hstack(row) for row in sheet]).tolist()}


def _frames(trip: Trip, ports: Mapping[str, int]) -> Frames:
    frames = []

    def keep(tick: Tick) -> None:
        frames.append({port: tick.thoughts["campus"].x[port] for port in ports})

    trip.observers.append(keep)
    trip.run()
    return frames


def _dream(network: Network, x: Mapping[str, Vector]) -> list[Vector]:
    network.reset()
    outputs = [network.step(x), *(network.dream() for _ in range(HORIZONS[-1] - 1))]
    return [outputs[ticks - 1].x.get(EYE, x[EYE]) for ticks in HORIZONS]


def sequences(seed: int, gap: int, lateral: bool, config: str | None) -> Result:
    """A cue, then `gap` symbols that never vary. Y reads no Z, and only the end is taught."""
    random, zone = np.random.default_rng(seed), Zone(CUES)
    symbols = random.choice((-1, 1), (CUES + 3, 32))
    filler = symbols[random.integers(CUES, CUES + 3, gap)]
    area = Area({"symbol": 1.0, "memory": 1.0} if lateral else {"symbol": 1.0}, ("cue",))
    network = newborn(Genome({"symbol": 32}, {"cue": zone}, {"memory": area}), config, strict=False)
    right = []
    for teaching in (True, False):
        for cue in random.permutation(CUES):
            network.reset()
            for symbol in (symbols[cue], *filler[:-1]):
                network.step({"symbol": symbol}, learn=teaching)
            out = network.step(
                {"symbol": filler[-1]}, {"cue": zone.encode(cue)} if teaching else {}
            )
            right.append(float(out.z["cue"][cue]))
    return {"right": float(np.mean(right[CUES:]))}


def tune(seed: int, linked: bool) -> Result:
    """Z alone, with no Y neuron, hears a tune once and plays it on from its first note."""
    zone = Zone(NOTES, reads={"note": 1.0} if linked else {})
    network, notes = (
        Network(Genome(z={"note": zone})),
        np.random.default_rng(seed).permutation(NOTES),
    )
    for note in notes:
        network.step({}, {"note": zone.encode(note)})
    network.impose({"note": zone.encode(notes[0])})
    return {"right": float(np.mean([network.step({}).z["note"][note] for note in notes[1:]]))}


def run(lab: Lab) -> Findings:
    drives = lab.live(
        foresight, [(seed, 1 if lab.quick else 3, lab.config) for seed in lab.seed_range(1)]
    )
    errors = {
        who: [mean(its) for its in zip(*(it["errors"][who] for it in drives), strict=True)]
        for who in drives[0]["errors"]
    }
    rows = [
        Row(
            f"error of the frame {ticks * TICK_S:g} s ahead",
            errors["ours"][n],
            None,
            errors[control][n],
            control,
        )
        for n, ticks in enumerate(HORIZONS)
        for control in ("nothing changes", "the mean frame")
    ]
    seeds = lab.seed_range(5)
    for gap in GAPS:
        lives = (
            lab.live(sequences, [(seed, gap, on, lab.config if on else None) for seed in seeds])
            for on in (True, False)
        )
        ours, control = (mean([it["right"] for it in some]) for some in lives)
        rows.append(
            Row(f"cue recalled from {gap} symbols back", ours, None, control, "no lateral links")
        )
    ours, control = (
        mean([tune(seed, linked)["right"] for seed in seeds]) for linked in (True, False)
    )
    rows.append(Row("notes of a tune played on by Z", ours, None, control, "no Z to Z links"))

    figure, (curve, pictures) = panels(2)
    for (who, its), colour in zip(errors.items(), (OURS, PAPER, CONTROL), strict=True):
        curve.plot(
            np.multiply(HORIZONS, TICK_S), [it.value for it in its], "o-", color=colour, label=who
        )
    curve.set(xlabel="seconds ahead, on an unseen campus", ylabel="RMS error", ylim=(0, None))
    curve.legend(frameon=False)
    pictures.imshow(drives[0]["sheet"], extent=(-0.5, len(HORIZONS) + 0.5, 1.5, -0.5))
    pictures.set_xticks(
        range(len(HORIZONS) + 1), ["now", *(f"{ticks * TICK_S:g} s" for ticks in HORIZONS)]
    )
    pictures.set_yticks((0, 1), ["seen", "dreamed"])
    return Findings(rows, figure)
