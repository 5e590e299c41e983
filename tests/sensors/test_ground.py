"""The ground's cells see a path, and not the shadows on it."""

import cv2
import numpy as np
import pytest

from toddle.sensors.encoders.ground import Ground, Verges

LAWN, SNOW, PAVING = (75, 125, 50), (230, 235, 250), (150, 148, 142)
SHADES = {"noon": (0.43, 0.46, 0.53), "sunset": (0.51, 0.64, 0.86)}


def path(beside=LAWN, bend=0, shade=(1, 1, 1)):
    picture = np.full((72, 96, 3), beside, np.uint8)
    corners = [(45 + bend, 22), (51 + bend, 22), (110, 60), (110, 72), (-14, 72), (-14, 60)]
    cv2.fillPoly(picture, [np.array(corners)], PAVING)
    picture[28:50, 40:] = picture[28:50, 40:] * np.array(shade)
    return picture


def likeness(one, other, sense=Ground):
    a, b = sense().encode(one), sense().encode(other)
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize("shade", SHADES.values(), ids=SHADES)
def test_a_shadow_of_any_daylight_changes_less_than_a_slight_bend(shade):
    assert likeness(path(), path(shade=shade)) > max(0.95, likeness(path(), path(bend=6)))


def test_a_path_through_snow_looks_like_one_between_lawns():
    assert likeness(path(), path(SNOW)) > 0.95


def test_a_blank_picture_gives_zeros():
    assert not Ground().encode(np.zeros((72, 96, 3), np.uint8)).any()


def test_the_cells_beside_a_point_show_which_side_has_more_path():
    ground = Ground()
    left, middle, right = (ground.beside(ground.encode(path()), at) for at in (0.4, 0.5, 0.6))
    assert left == pytest.approx(-right, abs=0.1)
    assert left.sum() < -5 * abs(middle.sum())


def test_to_the_verges_a_near_turning_counts_for_more_and_a_far_one_for_less():
    near, far = path(), path()
    near[36:50, :48] = far[26:32, :48] = PAVING
    assert likeness(path(), near, Verges) < likeness(path(), near) - 0.1
    assert likeness(path(), far, Verges) > likeness(path(), far) + 0.1


def test_a_noon_shadow_hardly_shows_though_the_ground_beside_the_path_has_no_green():
    assert likeness(path(SNOW), path(SNOW, shade=SHADES["noon"]), Verges) > 0.9
