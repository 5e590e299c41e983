"""Words and gestures move the robot. The control is the same brain with their synapses cut.

FILE is the folder of public data that docs/measurements.md lays out. Without it the voice is
made up, the senses are raw, and there are no gestures.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path

from ....sensors.senses import SourceError
from .findings import CONTROL, OURS, Findings, Row, panels, share
from .lab import Lab, Result
from .pairing import by_gesture, by_word
from .seeking import by_name

TAKES_FILE = True
LESSONS, TRIALS = 80, 100


def run(lab: Lab) -> Findings:
    seeds = lab.seed_range(3)
    # The even voices were used to choose the ear's preset.
    voices: Sequence[Path | None] = (
        sorted(lab.file.glob("commands/voices/*"))[1::2] if lab.file else [None] * len(seeds)
    )
    hands = sorted(lab.file.glob("things/hands-*")) if lab.file else []
    if not voices:
        raise SourceError(f"{lab.file} holds no commands/voices. See docs/measurements.md")
    some = slice(1 if lab.quick else None)
    lessons, trials = (4, 1) if lab.quick else (LESSONS, -(-TRIALS // len(seeds)))
    films = [lab.path("errands.webp", lab.file, seed, lessons, trials) for seed in seeds]
    groups = {
        "words obeyed": lab.live(by_word, [(it, n) for n, it in enumerate(voices[some])]),
        "gestures obeyed": lab.live(by_gesture, [(it, n) for it in hands[some] for n in seeds]),
        "stops at the landmark named": lab.live(
            by_name, [(voices[n % len(voices)], n, lessons, trials, films[n]) for n in seeds]
        ),
    }
    film = shutil.copy(films[0], lab.folder / "grounding.webp")
    rows = [_row(measure, lives) for measure, lives in groups.items()]
    named = [it for life in groups["stops at the landmark named"] for it in life["named"]]
    rows.append(
        Row("a landmark's type, from the start of an errand", share(sum(named), len(named)))
    )

    figure, (axes,) = panels(1)
    ran = [
        (row.measure, row.ours.value, row.control.value) for row in rows if row.ours and row.control
    ]
    measures, ours, controls = zip(*ran, strict=True)
    axes.barh(measures, ours, -0.35, align="edge", color=OURS, label="whole")
    axes.barh(measures, controls, 0.35, align="edge", color=CONTROL, label="synapses cut")
    axes.set(xlim=(0, 1))
    axes.invert_yaxis()
    figure.legend(frameon=False, loc="outside lower center", ncols=2)
    chance = "A guess would get a quarter of the words, and a third of the gestures and landmarks."
    return Findings(rows, figure, [chance, f"A film of the first errands is {film}."])


def _row(measure: str, lives: list[Result]) -> Row:
    if not lives:
        return Row(measure, None)
    whole, cut = ([it for life in lives for it in life[kind]] for kind in ("whole", "cut"))
    return Row(
        measure, share(sum(whole), len(whole)), None, share(sum(cut), len(cut)), "synapses cut"
    )
