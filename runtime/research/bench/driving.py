"""An endless driving lesson from the benchmark's frames, for a brain that is kept on disk."""

import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from .... import config
from ....config import Skill
from ....dn_core.genome import Vector
from ....effectors.drive import Drive
from ....effectors.guidance import Guidance
from ....sensors.senses import Image, Senses
from ...brain import KeptBrain
from ...sources import Moment, Playback
from .bench import varied

LESSON_TICKS = 1_200


@cache
def tub_skill() -> Skill:
    return config.load("tub").skills["tub"]


def tub_fields(picture: Image) -> dict[str, Vector]:
    """What the tub preset's main area reads, in the order that it keeps its weights."""
    skill = tub_skill()
    assert skill.contours and skill.retina
    return {
        "tub_contours": skill.contours.encode(picture),
        "tub_view": skill.retina.encode(picture),
    }


@contextmanager
def kept_brain(capacity: int, folder: Path) -> Iterator[KeptBrain]:
    """The tub preset, with this capacity in its main area and at most a tenth in the others."""
    skill = tub_skill()
    areas = {
        name: replace(it, capacity=capacity if name == "tub" else min(it.capacity, capacity // 10))
        for name, it in skill.y.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=folder) as scratch,
        KeptBrain.open(Path(scratch, "bench.brain")) as brain,
    ):
        brain.equip(["tub"], config.Config().with_skill("tub", replace(skill, y=areas)))
        yield brain


def lesson(frames: Sequence[Image], ticks: int) -> Playback:
    def moments() -> Iterator[Moment]:
        for n, frame in enumerate(islice(varied(frames), ticks)):
            taught = Drive(math.sin(n / 20), 0.5)._asdict()
            guidance = Guidance(teach=taught, lesson=None if n % LESSON_TICKS else "bench")
            yield Moment(Senses(frame), guidance, "", {}, n / ticks)

    return Playback(moments(), teaching=True)
