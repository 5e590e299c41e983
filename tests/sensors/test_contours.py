import numpy as np
import pytest
from support.tubs import frame

from toddle import config
from toddle.sensors.encoders.contours import Contours


def match(eye, one, other):
    a, b = eye.encode(one), eye.encode(other)
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_a_line_matches_itself_to_one_side_better_than_one_that_leans_the_other_way():
    line, retina = frame(0.5), config.load("tub").skills["tub"].retina
    beside = np.roll(frame(0.5, seed=1), 12, axis=1)
    assert match(Contours(), line, beside) > 0.9 > match(Contours(), line, frame(-0.5))
    assert match(Contours(), line, beside) > match(retina, line, beside)


@pytest.mark.parametrize("size", [(160, 96), (640, 480)])
def test_the_size_of_the_picture_matters_little(size):
    assert match(Contours(), frame(0.5), frame(0.5, size=size)) > 0.95


@pytest.mark.parametrize("shape", [(1, 1, 3), (96, 160, 3), (481, 643, 3)])
def test_a_blank_picture_gives_zeros(shape):
    assert Contours(2, 3).encode(np.full(shape, 77, np.uint8)).tolist() == [0] * 24
