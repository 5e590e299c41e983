import numpy as np
import pytest
from support.tubs import frame

from toddle.sensors.encoders.retina import Retina


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_a_scene_in_other_light_looks_more_alike_than_another_scene():
    retina, scene = Retina(surround=4), frame(0.5)
    at_dusk = (scene * [0.7, 0.45, 0.35]).astype(np.uint8)
    assert cosine(retina.encode(scene), retina.encode(at_dusk)) > 0.97
    assert cosine(retina.encode(scene), retina.encode(frame(-0.5))) < 0.85


def test_the_size_of_the_picture_hardly_matters():
    assert cosine(Retina().encode(frame(0.2)), Retina().encode(frame(0.2, size=(640, 384)))) > 0.99


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_is_silence(level):
    assert not Retina().encode(np.full((96, 160, 3), level, np.uint8)).any()


@pytest.mark.parametrize("picture", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3))])
def test_what_is_not_an_rgb_picture_is_refused(picture):
    with pytest.raises(ValueError, match="height × width × 3 of uint8"):
        Retina().encode(picture)
