import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from toddle.sensors.encoders.cochlea import Cochlea, HairCells
from toddle.sensors.senses import SOUND_HZ


def levels(*blocks):
    ear = HairCells(Cochlea())
    return np.array([frame for block in blocks for frame in ear.hear(block.astype(np.float32))])


@given(st.lists(st.integers(0, 3_000), max_size=12))
def test_how_the_sound_is_cut_into_blocks_makes_no_difference(cuts):
    sound = np.random.default_rng(0).normal(0, 0.1, 3_000)
    assert np.array_equal(levels(*np.split(sound, sorted(cuts))), levels(sound))


def test_a_tone_excites_its_own_band_and_tenfold_adds_twenty_decibels():
    for band, hz in enumerate(Cochlea().centres_hz):
        tone = np.sin(2 * np.pi * hz * np.arange(1_600) / SOUND_HZ)
        soft, loud = levels(0.05 * tone)[-1], levels(0.5 * tone)[-1]
        assert soft.argmax() == band
        assert round(loud[band] - soft[band]) == 20
