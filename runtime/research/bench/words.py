"""Stop, go, left and right, as streams in ticks of 1/30 s, with one set of thresholds."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.signal import fftconvolve

from ....sensors.senses import SOUND_HZ, Sound
from ...api import OpenBrain
from ..experiments.findings import Estimate, Row, share
from .bench import Bench
from .speech import PEER, Templates, extent, heard, level, read

HARD = (
    "with an engine at 10 dB",
    "in the seminar room",
    "in mid-sentence",
    "said three times quickly",
)
IN_TIME = SOUND_HZ // 2
Tally = defaultdict[str, list[bool]]


class Sounds(NamedTuple):
    voices: Sequence[Path]
    strangers: Path
    talk: Sequence[Path]
    noise: Sequence[Path]
    room: Path

    @classmethod
    def under(cls, folder: Path, some: slice) -> "Sounds":
        voices, talk, noise = (
            sorted(folder.glob(it))[some] for it in ("voices/*", "talk/*", "noise/*/*")
        )
        return cls(voices, folder / "strangers", talk, noise, folder / "seminar-room.wav")


def run(bench: Bench) -> Iterator[Row]:
    """The even voices, talk and noise were used to choose the presets. The odd ones were not."""
    folder = bench.public("commands")
    halves = (
        {"all": slice(None, None, 64)}
        if bench.quick
        else {"unseen half": slice(1, None, 2), "all": slice(None)}
    )
    for preset in ("words", "words-raw"):
        for half, some in halves.items():
            for strangers in (False, True) if preset == "words" else (False,):
                title = f"{preset}, {'strangers' if strangers else 'own voice'}, {half}"
                yield from measure(
                    bench, title, Sounds.under(folder, some), preset, strangers=strangers
                )


def measure(
    bench: Bench, title: str, sounds: Sounds, config: str, *, strangers: bool
) -> Iterator[Row]:
    ours, peer, false, minutes = Tally(list), Tally(list), list[str](), 0.0
    lessons = (
        [(sounds.strangers, sounds.voices)]
        if strangers
        else [(it / "teach", [it]) for it in sounds.voices]
    )
    for number, (lesson, voices) in enumerate(bench.progress(title, lessons, len(lessons))):
        with bench.newborn(config) as brain:
            brain.teach_from(lesson)
            templates = Templates(sorted(lesson.glob("*/*")))
            for voice in voices:
                _examine(brain, templates, voice, sounds, ours, peer, strangers=strangers)
            # With a brain for each voice, each hears a quarter of the talk and noise.
            for path in [*sounds.talk, *sounds.noise][
                slice(None) if strangers else slice(number % 4, None, 4)
            ]:
                false += [word for _, word in heard(brain, read(path))]
                minutes += len(read(path)) / SOUND_HZ / 60
    for name, hits in ours.items():
        control = share(sum(peer[name]), len(peer[name])) if name in peer else None
        yield Row(f"{title}: {name}", share(sum(hits), len(hits)), None, control, control and PEER)
    yield Row(
        f"{title}: go, in {minutes:.0f} minutes of talk and noise", Estimate(false.count("go"))
    )
    yield Row(
        f"{title}: other orders in ten minutes",
        Estimate(10 * (len(false) - false.count("go")) / minutes),
    )


def _examine(
    brain: OpenBrain,
    templates: Templates,
    voice: Path,
    sounds: Sounds,
    ours: Tally,
    peer: Tally,
    *,
    strangers: bool,
) -> None:
    for path in sorted(voice.glob("*/*/*")):
        part, word = path.parts[-3:-1]
        if part == "teach" and not strangers:
            continue
        stream, spoken = _stream(path, "", sounds)
        said = [it for _, it in heard(brain, stream)]
        if part == "untaught":
            ours["untaught words taken for an order"].append(bool(said))
            ours["untaught words taken for go"].append("go" in said)
            continue
        ours["obeyed"].append({*said} == {word})
        peer["obeyed"].append(templates.name(stream[spoken]) == word)
        stream, spoken = _stream(path, HARD[0], sounds)
        ours[f"obeyed {HARD[0]}"].append({it for _, it in heard(brain, stream)} == {word})
        peer[f"obeyed {HARD[0]}"].append(templates.name(stream[spoken]) == word)
        for condition in HARD * 3 if word == "stop" else ():
            stream, spoken = _stream(
                path, condition, sounds, len(ours[f"stop within 0.5 s, {condition}"])
            )
            stops = [at for at, it in heard(brain, stream) if it == "stop"]
            ours[f"stop within 0.5 s, {condition}"].append(
                any(spoken.start < at <= spoken.stop + IN_TIME for at in stops)
            )


def _stream(path: Path, condition: str, sounds: Sounds, seed: int = 0) -> tuple[Sound, slice]:
    """A take in a longer stream, and where its word is."""
    random = np.random.default_rng([zlib.crc32(f"{path.parent.name}{path.name}".encode()), seed])
    take, lead, tail = (
        read(path),
        SOUND_HZ + int(random.integers(SOUND_HZ // 10)),
        SOUND_HZ * 2 // 3,
    )
    word = take[spoken := extent(take)]
    if condition in HARD[2:]:
        spoken = slice(0, len(word))
        take = word if condition == HARD[2] else np.tile(np.pad(word, (0, SOUND_HZ // 20)), 3)
    stream = np.pad(take, (lead, tail)).astype(np.float64)
    spoken = slice(lead + spoken.start, lead + min(spoken.stop, len(take)))
    if condition == HARD[0]:
        engines = [
            it for it in sounds.noise if it.parent.name in ("chainsaw", "helicopter")
        ] or sounds.noise
        engine = np.resize(read(engines[int(random.integers(len(engines)))]), len(stream))
        stream += engine * level(word) / level(engine) / 10**0.5
    elif condition == HARD[1]:
        echo = read(sounds.room)
        stream = fftconvolve(stream, echo[max(abs(echo).argmax() - 16, 0) :])[: len(stream)]
        stream *= level(word) / level(stream[spoken])
    elif condition == HARD[2]:  # somebody reads aloud, just as loud, up to the word and on from it
        talk = read(sounds.talk[int(random.integers(len(sounds.talk)))])[SOUND_HZ // 2 :]
        talk = np.resize(np.roll(talk, random.integers(len(talk))), lead + tail)
        stream[:lead], stream[-tail:] = np.split(talk * level(word) / level(talk), [lead])
    return np.asarray(stream + random.normal(0, 1e-4, len(stream)), np.float32), spoken
