"""Sound for a brain to hear, and what it makes of it."""

import numpy as np
import soundfile

from toddle.effectors.guidance import Guidance
from toddle.runtime.agent import Agent
from toddle.sensors.senses import SOUND_HZ, Senses

GLIDES_HZ = {"left": (300, 1_800), "right": (2_500, 500), "stop": (900, 900), "go": (400, 700)}


def say(word, seed=0, hz=SOUND_HZ):
    """A made-up word: a buzz through one gliding formant. No two seeds say it quite alike."""
    random = np.random.default_rng(seed)
    t = np.arange(round(random.uniform(0.35, 0.45) * hz)) / hz
    formant = np.linspace(*GLIDES_HZ[word], len(t)) * random.uniform(0.95, 1.05)
    harmonics = random.uniform(110, 150) * np.arange(1, 26)[:, None]
    buzz = np.exp(-(((harmonics - formant) / 220) ** 2)) * np.sin(2 * np.pi * harmonics * t)
    return (0.1 * buzz.sum(axis=0) * np.hanning(len(t)) ** 0.3).astype(np.float32)


def write_words(folder, takes=range(4), hz=SOUND_HZ, channels=1, subtype="PCM_16", suffix="wav"):
    for word in GLIDES_HZ:
        (folder / word).mkdir(parents=True)
        for take in takes:
            sound = np.tile(say(word, take, hz)[:, None], channels)
            soundfile.write(folder / word / f"{take}.{suffix}", sound, hz, subtype)
    return folder


def joined(sounds, noise, seed=0):
    """One stream with pauses and white noise, and the sample at which each sound starts."""
    random = np.random.default_rng(seed)
    pieces = []
    for sound in [*sounds, np.zeros(0)]:
        pieces += [np.zeros(round(random.uniform(0.5, 1.0) * SOUND_HZ)), sound]
    stream = np.concatenate(pieces)
    starts = np.cumsum([len(piece) for piece in pieces])[:-2:2]
    return (stream + random.normal(0, noise, len(stream))).astype(np.float32), starts


def hear(brain, stream, block=533):
    """Each word that it names, with the sample at which it does."""
    agent = Agent(brain, ["words"])
    ticks = (
        (start, agent.tick(Senses(sound=stream[start : start + block]), Guidance()))
        for start in range(0, len(stream), block)
    )
    return [(start, tick.predicted["word"]) for start, tick in ticks if tick.predicted]
