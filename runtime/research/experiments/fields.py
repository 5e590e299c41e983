"""Three ways to remember: a state in Z, links from Y to Y, and links from Z to Z."""

import numpy as np

from ....dn_core import Area, Genome, Network, Zone
from .findings import CONTROL, OURS, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

CUES, FILLERS, BITS, NOTES = 8, 3, 32, 12
TAUGHT_GAP, LESSONS = 20, 3  # symbols of filler in a lesson, and lessons for each cue
GAPS, TRIALS = (1, 10, 20, 100, 1_000), 2  # and tests of each cue at each gap
NOISE = 0.5  # on each ±1 of a tested symbol
MEMORIES = {"held in Z": "cue", "lateral links": "memory", "no memory": None}  # what Y reads


def recall(seed: int, memory: str, gaps: tuple[int, ...], config: str | None) -> Result:
    """A cue, and then random filler. Tests have new filler, and noise.

    As in the paper's automata, the teacher holds the cue in Z at every step of a lesson. Every
    network gets those lessons. In a test, Z holds only the network's own answers.
    """
    random, zone = np.random.default_rng(seed), Zone(CUES)
    symbols = random.choice((-1, 1), (CUES + FILLERS, BITS))
    reads = dict.fromkeys(filter(None, ("symbol", MEMORIES[memory])), 1.0)
    genome = Genome({"symbol": BITS}, {"cue": zone}, {"memory": Area(reads, ("cue",))})
    network = newborn(genome, config)

    def answer(cue: int, filler: np.ndarray, *, teaching: bool = False, noise: float = 0) -> float:
        network.reset()
        for symbol in symbols[[cue, *filler]]:
            heard = symbol + random.normal(0, noise, BITS)
            out = network.step({"symbol": heard}, {"cue": zone.encode(cue)} if teaching else {})
        return float(out.z["cue"][cue])

    def new(gap: int) -> np.ndarray:
        return random.integers(CUES, CUES + FILLERS, gap)

    lessons = [(cue, new(TAUGHT_GAP)) for _ in range(LESSONS) for cue in random.permutation(CUES)]
    for lesson in lessons:
        answer(*lesson, teaching=True)
    tested = TRIALS * list(range(CUES))
    return {
        "replayed": float(np.mean([answer(*lesson) for lesson in lessons])),
        "new": [float(np.mean([answer(it, new(n), noise=NOISE) for it in tested])) for n in gaps],
    }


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
    seeds, gaps = lab.fresh_seeds(5), GAPS[: -1 if lab.quick else None]
    lives = {
        memory: lab.live(
            recall, [(seed, memory, gaps, lab.config if reads else None) for seed in seeds]
        )
        for memory, reads in MEMORIES.items()
    }
    scores = {
        memory: [mean(its) for its in zip(*(it["new"] for it in some), strict=True)]
        for memory, some in lives.items()
    }
    replayed = {memory: mean([it["replayed"] for it in some]) for memory, some in lives.items()}
    rows = []
    for memory in ("held in Z", "lateral links"):
        tests = {
            **{
                f"{gap:,} new symbols": (scores[memory][n], scores["no memory"][n])
                for n, gap in enumerate(gaps)
            },
            "the very filler that was taught": (replayed[memory], replayed["no memory"]),
        }
        rows += [
            Row(f"{memory}: cue recalled after {test}", ours, None, control, "no memory")
            for test, (ours, control) in tests.items()
        ]
    ours, control = (
        mean([tune(seed, linked)["right"] for seed in seeds]) for linked in (True, False)
    )
    rows.append(
        Row("notes of a taught tune played on by Z", ours, None, control, "no Z to Z links")
    )

    figure, (axes,) = panels(1)
    for (memory, its), colour, line in zip(
        scores.items(), (OURS, OURS, CONTROL), ("o-", "o--", "o-"), strict=True
    ):
        axes.semilogx(gaps, [it.value for it in its], line, color=colour, label=memory)
    axes.set(xlabel="new symbols since the cue", ylabel="cues recalled", ylim=(0, 1.05))
    axes.legend(frameon=False)
    return Findings(rows, figure)
