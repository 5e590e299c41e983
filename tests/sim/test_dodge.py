"""Path following and a thing in the way, joined from tick to tick."""

import pytest

from toddle.effectors.dodge import Dodge, Dodger
from toddle.effectors.drive import Drive

FAR, NEAR = Dodge(-0.5, 0.5, 0.2), Dodge(-0.9, 0.9, 0.2)


def steered(dodger, path, thing, ticks=1, alarmed=True):
    return [dodger(Drive(path, 0.8), thing, alarmed=alarmed).steering for _ in range(ticks)]


@pytest.mark.parametrize("side", [-1, 1])
def test_it_passes_where_the_path_runs_even_if_the_other_side_is_less_of_a_swerve(side):
    on_the_bend = Dodge(*sorted((-0.1 * side, 0.9 * side)))
    assert steered(Dodger(), 0.35 * side, on_the_bend) == [0.9 * side]


def test_it_changes_sides_for_a_far_thing_and_not_for_a_near_one():
    for thing, ends in ((FAR, FAR.pass_left), (NEAR, NEAR.pass_right)):
        steered(dodger := Dodger(), 0.1, thing, 3)
        assert steered(dodger, -0.3, thing, 10)[-1] == ends


def test_it_does_not_dither():
    dodger = Dodger()
    sides = [steered(dodger, path, FAR, 8)[-1] for path in (0.3, -0.3, 0.3, -0.3)]
    assert sides == [0.5, -0.5, -0.5, -0.5]


def test_a_thing_long_in_sight_is_remembered_longer_than_a_glimpse():
    for seen, remembered in ((1, 2), (20, 8)):
        steered(dodger := Dodger(), 0.01, FAR, seen)
        unseen = steered(dodger, 0.01, Dodge(), 12, alarmed=False)
        assert sum(it > 0.1 for it in unseen) == remembered


def test_it_waits_for_a_person_and_goes_round_one_who_stays():
    dodger, person = Dodger(), Dodge(-0.7, 0.7, 1.0)
    drives = [dodger(Drive(0.1, 0.8), person, alarmed=False) for _ in range(30)]
    assert set(drives[:20]) == {Drive(0.1, 0.0)}
    assert drives[-1].steering == 0.7 and drives[-1].throttle > 0
