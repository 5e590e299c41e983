"""Words and gestures come to steer the campus robot, each with a meaning drawn at random."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ....effectors.drive import Drive
from ....sensors.files import clips
from ....sensors.files.video import decoded
from ....sensors.senses import SOUND_HZ, Sound
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.playground import Playground
from ....sim.campus.robot import TICK_S, Robot
from ....sim.campus.world import World
from ....sim.tasks import voice
from ...api import OpenBrain
from ..bench.speech import extent
from .lab import Result

AHEAD = Drive(0.0, 0.5)  # what it does when it is told nothing
MEANINGS = (Drive(-0.8, 0.5), Drive(0.8, 0.5), Drive(0.0, 0.0), Drive(0.0, -0.5))
PAIRINGS = 5
BLOCK = round(TICK_S * SOUND_HZ)
WORD_TICKS, ACTION_TICKS, JUDGED = 36, 15, slice(5, 10)  # the last, in ticks after the word
GESTURE_TICKS = 15

Takes = Mapping[str, Sequence[Sound]]


@contextmanager
def newborn(campus: str = "campus", words: str = "words") -> Iterator[OpenBrain]:
    """With these presets."""
    with TemporaryDirectory() as folder:
        config = Path(folder, "presets.toml")
        config.write_text(
            f'campus.base = "{campus}"\nwords.base = "{words}"\nthings.base = "things"'
        )
        with OpenBrain(Path(folder, "new.brain"), config) as brain:
            yield brain


def takes(folder: Path | None, part: str, random: np.random.Generator) -> Takes:
    """By word: a real voice's, or with no folder a made-up one's."""
    if folder is None:
        return {word: [voice.say(word, random) for _ in range(3)] for word in voice.WORDS[:4]}
    words = sorted(it for it in (folder / part).iterdir() if it.is_dir())
    return {it.name: [*map(clips.read, sorted(it.iterdir()))] for it in words}


def hush(samples: int, random: np.random.Generator) -> Sound:
    return np.asarray(random.normal(0, 1e-4, samples), np.float32)


def teach_words(brain: OpenBrain, spoken: Takes, random: np.random.Generator) -> None:
    for word, sounds in spoken.items():
        brain.lesson(word)
        for sound in sounds:
            pause = hush(SOUND_HZ // 2, random)
            brain.teach({"word": word}, sound=np.concatenate([pause, sound, pause]))
            brain.reset()


def cut(brain: OpenBrain, zone: str) -> None:
    """Take away every synapse from a cue's zone to the area that holds what it means."""
    network, area = brain.brain.network, f"campus_by_{zone}"
    patch = {k: v for k, v in deepcopy(network.whole()).items() if k.startswith(f"y/{area}/")}
    first = 0
    for source in network.genome.y[area].reads:
        size = network.genome.size(source)
        if source == zone:
            patch[f"y/{area}/weights"][:, first : first + size] = 0
        first += size
    network.apply([{k: v for k, v in patch.items() if "/replaced/" not in k}])


def by_word(folder: Path | None, seed: int) -> Result:
    """The teacher drives on, says a word, and does what it means up to 0.4 s later."""
    random = np.random.default_rng([seed, 11])
    taught, others = (takes(folder, part, random) for part in ("teach", "test"))
    meanings = dict(zip(taught, map(MEANINGS.__getitem__, random.permutation(4)), strict=False))

    def stream(sound: Sound) -> tuple[list[Sound], int]:
        whole = hush(WORD_TICKS * BLOCK, random)
        whole[3 * BLOCK : 3 * BLOCK + len(sound)] += sound
        return np.split(whole, WORD_TICKS), 3 + extent(sound).stop // BLOCK

    def obeyed(word: str, sound: Sound) -> bool:
        blocks, end = stream(sound)
        drives = [_tick(brain, lawn, None, sound=block) for block in blocks]
        return _is_nearest(np.mean(drives[end:][JUDGED], axis=0), meanings[word])

    with newborn(words="words" if folder else "words-raw") as brain, _campus(seed) as lawn:
        teach_words(brain, taught, random)
        for count in range(PAIRINGS):
            for word, meaning in meanings.items():
                blocks, end = stream(taught[word][count % len(taught[word])])
                start = end + random.integers(5)
                for tick, block in enumerate(blocks):
                    acting = start <= tick < start + ACTION_TICKS
                    _tick(brain, lawn, meaning if acting else AHEAD, sound=block)
        trials = [(word, sound) for word in meanings for sound in others[word]]
        whole = [obeyed(*trials[it]) for it in random.permutation(len(trials))]
        cut(brain, "word")
        return {"whole": whole, "cut": [obeyed(word, others[word][0]) for word in meanings]}


def by_gesture(folder: Path, seed: int) -> Result:
    """Each gesture follows another with no break, for half a second of the webcam's frames."""
    random = np.random.default_rng([seed, 12])
    names = sorted(it.name for it in (folder / "teach").iterdir() if it.name != "nothing")
    meanings = dict(zip(names, map(MEANINGS.__getitem__, random.permutation(4)), strict=False))

    def shows(part: str, most: int) -> list[tuple[str, list[Path]]]:
        frames = {name: sorted((folder / part / name).iterdir()) for name in meanings}
        starts = range(0, min(map(len, frames.values())) - GESTURE_TICKS + 1, GESTURE_TICKS)
        return [(it, frames[it][n : n + GESTURE_TICKS]) for n in starts[:most] for it in frames]

    def obeyed(name: str, paths: list[Path]) -> bool:
        drives = [_tick(brain, lawn, None, webcam=decoded(path.read_bytes())) for path in paths]
        return _is_nearest(np.mean(drives[-3:], axis=0), meanings[name])

    with newborn() as brain, _campus(seed) as lawn:
        for _ in range(50):
            _tick(brain, lawn, AHEAD)
        brain.teach_from(folder / "teach")
        for name, paths in shows("teach", PAIRINGS):
            brain.reset()
            for path in paths:
                _tick(brain, lawn, meanings[name], webcam=decoded(path.read_bytes()))
        whole = [obeyed(*show) for show in shows("test", 100)]
        cut(brain, "thing")
        return {"whole": whole, "cut": [obeyed(*show) for show in shows("test", 1)]}


@contextmanager
def _campus(seed: int) -> Iterator[Playground]:
    with closing(World(campus := generate(300 + seed), LIGHTS["noon"])) as world:
        yield Playground(campus, Robot(world))


def _tick(brain: OpenBrain, lawn: Playground, wheel: Drive | None, **cue: Any) -> Drive:
    given = {"camera": lawn.sense().camera, "impose": {"direction": 1}, **cue}
    if wheel:
        brain.teach(wheel._asdict(), **given)
    lawn.act(drive := wheel or Drive.of(brain.predict(**given)))
    return drive


def _is_nearest(done: np.ndarray, meant: Drive) -> bool:
    return min((AHEAD, *MEANINGS), key=lambda it: float(np.linalg.norm(done - it))) == meant
