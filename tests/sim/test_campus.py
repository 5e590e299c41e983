from itertools import islice

import numpy as np
import pytest

from toddle.sensors.maps.follower import Follower
from toddle.sensors.maps.route import Direction
from toddle.sim.campus.gps import Gps
from toddle.sim.campus.layout import generate


def test_a_seed_fixes_the_campus():
    assert np.array_equal(generate(3).segments, generate(3).segments)
    assert not np.array_equal(generate(3).segments[0], generate(4).segments[0])


@pytest.mark.parametrize("seed", [0, 2, 77_777])
def test_routes_are_long_and_turn_and_the_gps_announces_each_turn(seed):
    gps = Gps(np.random.default_rng(seed), 0.1)
    for route in islice(generate(seed).routes(), 5):
        assert route.length_m >= 100
        assert len(route.turns) >= 2
        follower, places = Follower(route), np.arange(0, route.length_m, 0.15)
        said = [follower.follow(gps.fix(route.point(at_m)), 0.1, 1.5) for at_m in places]
        for turn in route.turns:
            assert said[np.searchsorted(places, turn.at_m - 2)] == turn.direction
        assert Direction.ARRIVED not in said[:-60]


def test_the_gps_has_two_metres_of_noise():
    gps = Gps(np.random.default_rng(0), 1.0)
    assert np.std([gps.fix(np.zeros(2)) for _ in range(8_000)]) == pytest.approx(2, rel=0.07)
