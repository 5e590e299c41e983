"""Attention on real streets: twenty touches of each type, and then other drives, at dusk."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import PIL.Image

from ....effectors.guidance import NOTHING
from ....sensors.encoders.places import COLUMNS, PLACES, ROWS
from ....sensors.files.video import decoded
from ....sensors.senses import Image
from ...api import OpenBrain
from ..experiments.findings import Estimate, Row, mean
from .bench import Bench

TYPES = {"car": (8,), "person": (9, 10), "sign": (6,)}  # by their values in CamVid's masks
TOUCHES, EMPTY = 20, 8
FILLS, HOLDS = 0.25, 0.02  # shares of a place

Frame = tuple[Image, dict[str, np.ndarray]]  # with the share of each place that each type covers


def run(bench: Bench) -> Iterator[Row]:
    folder, seeds = bench.public("streets"), range(1 if bench.quick else 3)
    taught, others = (_frames(folder, part) for part in ("teach", "test"))
    others = others[:: 20 if bench.quick else 1]
    found, missed = defaultdict(list), defaultdict(list)
    for seed in bench.progress("Streets", seeds, len(seeds)):
        with bench.newborn() as brain:
            _teach(brain, taught, 2 if bench.quick else TOUCHES, np.random.default_rng(seed))
            hits, refusals = _examine(brain, others)
        for kind in (*TYPES, "all types"):
            found[kind].append(sum(hits[kind]) / max(len(hits[kind]), 1))
            missed[kind].append(sum(refusals[kind]) / max(len(refusals[kind]), 1))

    fixed = {kind: _best_fixed(others, kind) for kind in TYPES}
    fixed["all types"] = np.concatenate(list(fixed.values()))
    for kind, hit in fixed.items():
        if len(hit):
            best = Estimate(float(hit.mean()))
            title = f"{kind}: found, of {len(hit)}"
            yield Row(title, mean(found[kind]), None, best, "the best fixed place")
        if refusals[kind]:
            yield Row(f"{kind}: not found, of {len(refusals[kind])} with none", mean(missed[kind]))


def _frames(folder: Path, part: str) -> list[Frame]:
    frames = []
    for path in sorted(folder.glob(f"{part}-*/images/*")):
        mask = np.asarray(PIL.Image.open(path.parents[1] / "masks" / f"{path.stem}.png"))
        grids = {
            kind: PIL.Image.fromarray(np.isin(mask, values).astype(np.float32)).resize(
                (COLUMNS, ROWS), PIL.Image.Resampling.BOX
            )
            for kind, values in TYPES.items()
        }
        frames.append(
            (decoded(path.read_bytes()), {k: np.array(it).ravel() for k, it in grids.items()})
        )
    return frames


def _teach(
    brain: OpenBrain, frames: list[Frame], touches: int, random: np.random.Generator
) -> None:
    for kind in TYPES:
        showing = [it for it in frames if it[1][kind].max() >= FILLS]
        for number in random.choice(len(showing), touches, replace=len(showing) < touches):
            picture, covers = showing[number]
            place = random.choice(np.flatnonzero(covers[kind] >= FILLS))
            brain.teach({"type": kind, "place": int(place)}, camera=picture)
            empty = np.flatnonzero(sum(covers.values()) == 0)
            for place in random.permutation(empty)[:EMPTY]:
                brain.teach({"type": NOTHING, "place": int(place)}, camera=picture)


def _examine(brain: OpenBrain, frames: list[Frame]) -> tuple[dict[str, list[bool]], ...]:
    hits, refusals = defaultdict(list), defaultdict(list)
    for picture, covers in frames:
        for kind, cover in covers.items():
            if 0 < cover.max() < FILLS:
                continue
            brain.reset()
            place = brain.predict(camera=picture, impose={"type": kind}).get("place")
            for row in (kind, "all types"):
                if cover.any():
                    hits[row].append(place is not None and cover[int(place)] > HOLDS)
                else:
                    refusals[row].append(place is None)
    return hits, refusals


def _best_fixed(frames: list[Frame], kind: str) -> np.ndarray:
    """For each frame that has one, whether it is at the place that is best with hindsight."""
    covers = [it[kind] for _, it in frames if it[kind].max() >= FILLS]
    holds = np.reshape(covers, (-1, PLACES)) > HOLDS
    return holds[:, holds.sum(axis=0).argmax()]
