"""Path following and a thing in the way, joined from tick to tick."""

import pytest

from toddle.effectors.dodge import LEEWAY, Dodge, Dodger
from toddle.effectors.drive import Drive

FAR, NEAR = Dodge(-0.5, 0.5, 0.2), Dodge(-0.9, 0.9, 0.2)
BESIDE = Dodge(0.0, 1.8, 0.2)  # near, and just cleared by going straight


def steered(dodger, path, thing, ticks=1, alarm=1.0, **votes):
    return [dodger(Drive(path, 0.8), thing, alarm=alarm, **votes).steering for _ in range(ticks)]


@pytest.mark.parametrize("side", [-1, 1])
def test_it_passes_where_the_path_runs_even_if_the_other_side_is_less_of_a_swerve(side):
    on_the_bend = Dodge(*sorted((-0.1 * side, 0.9 * side)))
    assert steered(Dodger(), 0.35 * side, on_the_bend) == [(0.35 + LEEWAY) * side]


@pytest.mark.parametrize("side", [-1, 1])
def test_the_taught_side_outweighs_a_slight_lean_of_the_path(side):
    assert steered(Dodger(), -0.15 * side, FAR, side=side) == [(LEEWAY - 0.15) * side]


def test_it_changes_sides_for_a_far_thing_and_not_for_a_near_one():
    for thing, ends in ((Dodge(-0.4, 0.4), -0.4), (NEAR, NEAR.pass_right)):
        steered(dodger := Dodger(), 0.1, thing, 3)
        assert steered(dodger, -0.3, thing, 10)[-1] == pytest.approx(ends)


def test_votes_that_flicker_do_not_make_it_dither():
    dodger = Dodger()
    assert {steered(dodger, 0, FAR, side=side)[0] for side in (1, 1, -1, -1) * 5} == {LEEWAY}


def test_a_weak_alarm_counts_on_the_straight_and_not_in_a_turn_unless_the_dodge_has_begun():
    thing = Dodge(0.0, 1.0)
    assert steered(Dodger(), 0.1, thing, alarm=0.4) == pytest.approx([-0.175])
    assert steered(Dodger(), 0.8, thing, alarm=0.4) == [0.8]
    steered(dodger := Dodger(), 0.1, thing, 10)
    assert steered(dodger, 0.8, thing, 10, alarm=0.4)[-1] == pytest.approx(0.8 - LEEWAY)


def test_only_a_near_and_alarming_thing_takes_it_far_from_the_paths_steering():
    assert steered(Dodger(), 0.7, Dodge(0, 1.0), side=-1)[0] == pytest.approx(0.7 - LEEWAY)
    assert steered(Dodger(), 0.7, BESIDE, side=-1)[0] == pytest.approx(0.225)
    assert steered(Dodger(), 0.2, Dodge(-0.9, 0.3), alarm=0.5, side=-1)[0] > -0.5


def test_a_thing_is_not_forgotten_while_it_waits_for_another():
    steered(dodger := Dodger(), 0.4, BESIDE, 10, side=-1)
    assert max(steered(dodger, 0.4, Dodge(-2.0, -0.4, 1.0), 15, alarm=0)) < 0.01


def test_a_weak_alarm_counts_for_a_far_thing_and_not_for_one_that_pops_up_near():
    assert steered(Dodger(), 0.1, FAR, alarm=0.4) == [0.1 + LEEWAY]
    assert steered(Dodger(), 0.1, NEAR, alarm=0.4) == [0.1]


def test_a_plain_thing_is_dodged_however_near_it_pops_up():
    assert steered(Dodger(), 0.1, Dodge(-1.2, 2.4), alarm=0.9) == [-1]


def test_a_second_thing_is_taken_up_as_the_first_is_let_go():
    steered(dodger := Dodger(), 0.1, Dodge(-3.2, 0.0), 5, side=1)
    assert steered(dodger, 0.1, Dodge(-0.1, 1.6), 3, alarm=0.9, side=-1)[-1] == pytest.approx(-0.1)


@pytest.mark.parametrize("glitch", [Dodge(0.6, 1.8), Dodge(-1.8, -0.2), Dodge()])
def test_one_wrong_frame_does_not_turn_it_into_the_thing_that_it_is_passing(glitch):
    steered(dodger := Dodger(), 0.4, BESIDE, 5, side=-1)
    assert steered(dodger, 0.4, glitch)[0] < 0.051


def test_a_thing_long_in_sight_is_remembered_longer_than_a_glimpse():
    for seen, remembered in ((1, 2), (20, 8)):
        steered(dodger := Dodger(), 0.01, FAR, seen)
        unseen = steered(dodger, 0.01, Dodge(), 12, alarm=0)
        assert sum(it > 0.1 for it in unseen) == remembered


def test_it_waits_for_a_person_and_goes_round_one_who_stays():
    dodger, person = Dodger(), Dodge(-0.7, 0.7, 1.0)
    drives = [dodger(Drive(0.1, 0.8), person, alarm=0) for _ in range(30)]
    assert set(drives[:20]) == {Drive(0.1, 0.0)}
    assert drives[-1].steering == 0.7 and drives[-1].throttle > 0


@pytest.mark.parametrize("turn", [-1, 1])
def test_a_doubtful_thing_does_not_cost_an_announced_turn_and_a_certain_one_is_passed(turn):
    thing = Dodge(*sorted((-0.2 * turn, 1.3 * turn)))
    for alarm, steering in ((0.5, 0.5), (1.0, -0.125)):
        steered(dodger := Dodger(), 0, thing, 5, alarm, side=-turn, turn=turn)
        last = steered(dodger, 0.5 * turn, thing, 3, alarm, side=-turn, turn=turn)[-1]
        assert last == pytest.approx(steering * turn)


def test_it_passes_closer_where_the_path_pulls_back_hard():
    roomy, cramped = (steered(Dodger(), it, BESIDE, side=-1)[0] for it in (0.3, 0.7))
    assert (roomy, cramped) == pytest.approx((0, 0.225))


def test_it_does_not_turn_into_a_faint_thing_that_is_beside_it_and_looks_small():
    dodger = Dodger()
    for middle in (0.4, 0.5, 0.7, 0.9, 1.2, 1.8):
        said = steered(dodger, 0.3, Dodge(middle - 0.5, middle + 0.5), 2, alarm=0.5, side=-1)
    assert said + steered(dodger, 0.3, Dodge(), 4, alarm=0) == pytest.approx([0] * 6)


def test_it_creeps_where_it_keeps_to_its_turn_though_a_faint_thing_is_in_the_way():
    steered(dodger := Dodger(), 0, thing := Dodge(-0.5, 0.9, 0.2), 8, alarm=0.55)
    assert dodger(Drive(0.35, 0.8), thing, alarm=0.55, turn=1) == pytest.approx((0.35, 0.36))


def test_a_plain_thing_that_fades_in_a_turn_is_still_passed():
    steered(dodger := Dodger(), 0, Dodge(-0.5, 0.9), 20, alarm=0.9, side=-1)
    assert max(steered(dodger, 0.35, Dodge(), 8, alarm=0, turn=1)) < 0


def test_a_near_thing_is_dodged_at_once_though_a_far_one_is_plainer():
    steered(dodger := Dodger(), 0, Dodge(-1.1, -0.5), 5)
    assert steered(dodger, 0, Dodge(-0.5, 0.9), alarm=0.8) == pytest.approx([-0.5])


@pytest.mark.parametrize(("path", "person"), [(0.5, Dodge(0, 1.6, 1)), (0, Dodge(-0.3, 0.9, 1))])
def test_it_gives_one_who_stays_the_whole_berth_and_gets_by(path, person):
    dodger = Dodger()
    *_, last = (dodger(Drive(path, 0.8), person, alarm=0, side=-1) for _ in range(40))
    assert last == pytest.approx((person.pass_left, 0.36))


def test_it_goes_on_passing_a_thing_that_it_now_only_slows_for():
    steered(dodger := Dodger(), 0.2, Dodge(-0.1, 0.9, 0.2), 3, side=-1)
    assert max(steered(dodger, 0.2, Dodge(-0.1, 0.9, 0.6), 15, alarm=0)) < 0


def test_it_waits_as_long_for_a_person_whom_it_first_took_for_a_barrel():
    steered(dodger := Dodger(), 0, Dodge(-0.6, 0.6, 0.2))
    drives = [dodger(Drive(0, 0.8), Dodge(-0.6, 0.6, 1), alarm=0) for _ in range(20)]
    assert {it.throttle for it in drives} == {0}
