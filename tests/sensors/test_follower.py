from itertools import groupby

import numpy as np

from toddle.sensors.maps.follower import Follower
from toddle.sensors.maps.route import Direction, turning_at

L, S, R, A = Direction
# It crosses itself at (40, 0), and ends near its start.
LOOP = turning_at(
    np.array([(0, 0), (80, 0), (80, 40), (40, 40), (40, -30), (0, -30)], float), range(1, 5)
)


def walked(places_m, lost=lambda _: False):
    """Each direction once, for a walker whose noisy fixes come every half second."""
    follower, random = Follower(LOOP), np.random.default_rng(0)
    fixes = (None if lost(at) else LOOP.point(at) + random.normal(0, 2, 2) for at in places_m)
    return [direction for direction, _ in groupby(follower.follow(fix, 0.5) for fix in fixes)]


def test_turns_come_in_order_on_a_route_that_crosses_itself():
    assert walked(np.arange(0, 280, 0.7)) == [S, L, S, L, S, L, S, R, S, A]


def test_standing_still_where_a_turn_is_announced_does_not_flicker_or_advance():
    assert walked([*np.arange(0, 68, 0.7), *[68] * 400]) == [S, L]


def test_a_lost_fix_gives_no_direction_and_the_route_is_found_again():
    assert walked(np.arange(0, 160, 0.7), lambda at: 50 < at < 135) == [S, None, S, L]


def test_one_wild_fix_is_ignored_but_leaving_the_route_is_noticed():
    follower = Follower(LOOP)
    assert [follower.follow(fix, 1) for fix in [(5, 0), (5, 90), (6, 0)]] == [S, S, S]
    assert [follower.follow((6, 25), 1) for _ in range(6)][-1] is None
    assert follower.astray
