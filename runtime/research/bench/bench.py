"""What the parts of the benchmark share: its frames, and networks that are already grown."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from ....dn_core import Network
from ....dn_core.table import Arrays
from ....sensors.files.tub import Record, Tub
from ....sensors.senses import Image, SourceError
from ....sim.campus.layout import generate
from ...api import OpenBrain
from ...brain import Brain
from ...scenario import Scenario
from ..experiments.findings import Estimate, Progress

FRAMES = 11_500


@dataclass(frozen=True)
class Bench:
    tubs: Sequence[Path]
    folder: Path
    quick: bool
    progress: Progress
    data: Path | None = None  # the public data sets, laid out as docs/measurements.md says

    def public(self, name: str) -> Path:
        if not (self.data and (self.data / name).is_dir()):
            raise SourceError(
                f"this part needs --data, a folder that holds {name}. See docs/measurements.md"
            )
        return self.data / name

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.folder) as folder:
            yield Path(folder)

    @contextmanager
    def newborn(self, config: str | None = None) -> Iterator[OpenBrain]:
        with self.scratch() as folder, OpenBrain(folder / "bench.brain", config) as brain:
            yield brain

    @cached_property
    def frames(self) -> list[Image]:
        """In order of time: every picture of the largest tub, or with none, a campus lesson's."""
        wanted = 400 if self.quick else FRAMES
        frames = list(islice(self._of_a_tub() if self.tubs else self._of_a_campus(), wanted))
        if len(frames) < 100:
            raise SourceError(
                f"{self.tubs[0]}: it has only {len(frames)} pictures. Give a tub with 100 or more"
            )
        return frames

    def _of_a_tub(self) -> Iterator[Image]:
        names = {path: [it.name for it in path.glob("images/[0-9]*")] for path in self.tubs}
        tub = Tub(path := max(names, key=lambda path: len(names[path])))
        for name in sorted(names[path], key=lambda name: name.partition("_")[0].zfill(12)):
            if (picture := tub.picture(Record(0, name, 0, 0))) is not None:
                yield picture

    def _of_a_campus(self) -> list[Image]:
        (brain := Brain()).equip(["campus"])
        frames: list[Image | None] = []
        with Scenario(generate(1), 1 if self.quick else 10).lesson(brain) as trip:
            trip.observers.append(lambda tick: frames.append(tick.senses.camera))
            trip.run()
        return [frame for frame in frames if frame is not None]


def varied(frames: Sequence[Image]) -> Iterator[Image]:
    """The frames, and then endless copies of them, each shifted and in another light."""
    yield from frames
    random = np.random.default_rng(0)
    for n in count():
        yield shaken(frames[n % len(frames)], random)


def shaken(frame: Image, random: np.random.Generator) -> Image:
    top, left, bottom, right = random.integers(0, len(frame) // 12 + 1, 4)
    light = (random.uniform(0.7, 1.3) * random.uniform(0.93, 1.07, 3)).astype(np.float32)
    shifted = frame[top : len(frame) - bottom, left : frame.shape[1] - right]
    return np.asarray(np.minimum(shifted * light, 255), np.uint8)


def grow(network: Network, area: str, weights: NDArray[np.float32]) -> None:
    """Make an area hold these, as if each had borne a neuron with the first one's lesson."""
    whole, prefix = network.whole(), f"y/{area}/"
    patch = {
        name: np.broadcast_to(column[:1], (len(weights), *column.shape[1:]))
        for name, column in whole.items()
        if name.startswith(prefix) and column.ndim
    }
    own: Arrays = {
        "weights": weights,
        "rows": np.arange(len(weights)),
        "count": np.array(len(weights)),
    }
    network.apply([patch | {prefix + name: it for name, it in own.items()}])


def median(values: Sequence[float] | NDArray[np.float64]) -> Estimate:
    """With the lowest and the highest."""
    return Estimate(float(np.median(values)), (float(min(values)), float(max(values))))
