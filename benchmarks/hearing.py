"""Spoken digits through the real loop, beside the nearest neighbour of a log-mel picture."""

import tempfile
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from support import SHARED
from support.cli import toddle
from support.listening import hear, joined

from toddle.runtime.brain import Brain
from toddle.sensors.files import clips
from toddle.sensors.senses import SOUND_HZ

TEACH, TEST = (clips.clips(SHARED / "spoken-digits" / split) for split in ("teach", "test"))
NOISE = 0.001  # −60 dB of full scale; the quietest speaker is at about −45
MEL_HZ = 700 * (np.geomspace(1 + 60 / 700, 1 + 3_800 / 700, 34) - 1)
MELS = np.array(
    [np.interp(np.arange(257) * 31.25, MEL_HZ[n : n + 3], (0, 1, 0)) for n in range(32)]
)


def speaker(clip):
    return clip.path.stem.split("_")[0]


def log_mel(sound):
    """The whole word, stretched to 24 frames. The peer is told where it begins and ends."""
    power = abs(np.fft.rfft(sliding_window_view(sound, 400)[::160] * np.hanning(400), 512)) ** 2
    bands = power @ MELS.T
    loud = np.flatnonzero(bands.sum(axis=1) > bands.sum(axis=1).max() / 1_000)
    picture = cv2.resize(np.log(bands[loud[0] : loud[-1] + 1] + bands.max() / 1e5), (32, 24))
    picture -= picture.mean()
    return picture.ravel() / np.linalg.norm(picture)


@cache
def clean(clip):
    return log_mel(clips.read(clip.path))


def nearest(taught, tested, pictures):
    best = (np.array(pictures) @ np.array(list(map(clean, taught))).T).argmax(axis=1)
    return np.mean([taught[n].word == clip.word for n, clip in zip(best, tested, strict=True)])


def trial(taught, tested):
    """The brain, its accuracy and the peer's."""
    with tempfile.TemporaryDirectory() as name:
        for split, chosen in (("teach", taught), ("test", tested)):
            for path, word in chosen:
                Path(name, split, word).mkdir(parents=True, exist_ok=True)
                Path(name, split, word, path.name).symlink_to(path.resolve())
        toddle("teach", brain := Path(name, "a.brain"), Path(name, "teach"))
        ours = toddle("test", brain, Path(name, "test"))["scores"]["word"]["accuracy"]
        return Brain.load(brain), ours, nearest(taught, tested, list(map(clean, tested)))


def show(title, ours, peer):
    print(f"{title:<34}{ours:7.1%}   log-mel nearest neighbour {peer:.1%}", flush=True)


brain, *scores = trial(TEACH, TEST)
show("The official test split", *scores)

order = [TEST[n] for n in np.random.default_rng(0).permutation(len(TEST))]
sounds = [clips.read(clip.path) for clip in order]
stream, starts = joined(sounds, NOISE)
said = [[] for _ in order]
for at, word in hear(brain, stream):
    said[np.searchsorted(starts, at) - 1].append(word)
cut = [log_mel(stream[at : at + len(sound)]) for at, sound in zip(starts, sounds, strict=True)]
named = np.mean([words == [clip.word] for words, clip in zip(said, order, strict=True)])
show("One stream, with noise", named, nearest(TEACH, order, cut))
noise = np.random.default_rng(1).normal(0, 10 * NOISE, 60 * SOUND_HZ).astype(np.float32)
print("Words in a minute of noise:", len(hear(brain, noise)))

speakers = sorted(set(map(speaker, TEST)))
five = [clip for clip in TEACH if int(clip.path.stem.split("_")[1]) < 10]
for title, lessons in (
    ("Five examples a word", lambda who: [clip for clip in five if speaker(clip) == who]),
    ("A speaker never heard", lambda who: [clip for clip in TEACH if speaker(clip) != who]),
):
    trials = [
        trial(lessons(who), [clip for clip in TEST if speaker(clip) == who])[1:] for who in speakers
    ]
    show(title, *np.mean(trials, axis=0))
