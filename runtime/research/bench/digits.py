"""Spoken digits, as `toddle teach` and `toddle test` take them."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..experiments.findings import Row, share
from .bench import Bench
from .speech import PEER, Templates, read

Trial = tuple[Sequence[Path], Sequence[Path]]  # the clips that are taught, and those tested


def run(bench: Bench) -> Iterator[Row]:
    folder = bench.public("spoken-digits")
    teach, test = (
        sorted(folder.glob(f"{it}/*/*"))[:: 25 if bench.quick else 1] for it in ("teach", "test")
    )
    speakers = sorted(set(map(_speaker, test)))
    first_five = [it for it in teach if int(it.stem.split("_")[1]) < 10]
    trials: dict[str, list[Trial]] = {"the official split": [(teach, test)]}
    if not bench.quick:
        trials["five takes of one's own"] = [
            (_by(first_five, who), _by(test, who)) for who in speakers
        ]
        trials["a speaker never heard"] = [
            ([it for it in teach if _speaker(it) != who], _by(test, who)) for who in speakers
        ]
    for name, some in trials.items():
        count = sum(len(tested) for _, tested in some)
        peer = share(sum(_peer(*trial) for trial in some), count)
        for preset in ("words", "words-raw"):
            right = sum(
                _toddle(bench, preset, *it)
                for it in bench.progress(f"{preset}: {name}", some, len(some))
            )
            yield Row(f"digits, {preset}: {name}", share(right, count), None, peer, PEER)


def _toddle(bench: Bench, config: str, taught: Sequence[Path], tested: Sequence[Path]) -> int:
    with bench.scratch() as folder, bench.newborn(config) as brain:
        for part, paths in (("teach", taught), ("test", tested)):
            for path in paths:
                (folder / part / path.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copy(path, folder / part / path.parent.name)
        brain.teach_from(folder / "teach")
        score = brain.test(folder / "test")["scores"]["word"]
    return round(float(score["accuracy"] * score["count"]))


def _peer(taught: Sequence[Path], tested: Sequence[Path]) -> int:
    templates = Templates(taught)
    return sum(templates.name(read(path)) == path.parent.name for path in tested)


def _speaker(path: Path) -> str:
    return path.stem.split("_")[0]


def _by(paths: Sequence[Path], speaker: str) -> list[Path]:
    return [path for path in paths if _speaker(path) == speaker]
