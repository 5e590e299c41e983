"""How the tub preset is chosen: a sweep over genomes, on the first 70% of each tub alone.

Each half of that part is taught, and the other half tested. The last 30% is never read.
"""

import tempfile
from pathlib import Path

import numpy as np
from support import SHARED
from support.cli import toddle

from toddle.runtime.research.experiments.lab import Lab

CHANGES = {
    "the preset": "",
    "equal fields": "y.tub.reads.tub_view = 1.0",
    "more columns": "contours.width = 10",
    "fewer rows": "contours.height = 12",
    "8 winners": "y.tub.winners = 8",
    "64 winners": "y.tub.winners = 64",
    "few neurons": "y.tub.recruit_below = 0.7",
    "maintenance": "y.tub.recruit_below = 0.7\ny.tub.maintenance = true",
}
TUBS, HALVES = ("warehouse", "carpet"), ("0:35%", "35:70%")


def life(changes, tub, taught, tested):
    with tempfile.TemporaryDirectory() as folder:
        brain, config = Path(folder, "a.brain"), Path(folder, "a.toml")
        config.write_text(f'[tub]\nbase = "tub"\n{changes}')
        toddle("teach", brain, tub, "--part", taught, "--config", config)
        return toddle("test", brain, tub, "--part", tested)["scores"]["steering"]


if __name__ == "__main__":
    cases = [
        (it, SHARED / "driving" / tub, *HALVES[::way])
        for it in CHANGES.values()
        for tub in TUBS
        for way in (1, -1)
    ]
    errors = [score["rmse"] for score in Lab(Path("out"), jobs=2).live(life, cases)]
    for name, its in zip(CHANGES, np.reshape(errors, (-1, len(TUBS), 2)).mean(axis=2), strict=True):
        print(f"{name:<16}", *(f"{tub} {error:.3f}" for tub, error in zip(TUBS, its, strict=True)))
