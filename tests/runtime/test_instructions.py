"""What a walker with a noisy receiver is told, from the start to the goal."""

from itertools import groupby

import numpy as np
import pytest
from support.maps import place, write_gpx

from toddle.runtime.walk.instructions import Announcer
from toddle.runtime.walk.route_tracker import RouteTracker
from toddle.sensors.maps.gazetteer import Named
from toddle.sensors.maps.osm import Map
from toddle.sensors.maps.planning import MapPlanner, TrackPlanner
from toddle.sensors.maps.route import Route
from toddle.sensors.senses import Senses
from toddle.sim.campus.gps import Gps


def told(planner, goal, *corners, seed=None, rest_s=3):
    """Each instruction, as it is first given, to someone who walks through these corners."""
    way, tracker = (
        Route(np.array(corners, float)),
        RouteTracker(planner, None, Named("home", place(*goal)), live=False),
    )
    announcer, gps, said = Announcer(tracker), Gps(np.random.default_rng(seed), 1), []
    for second in range(round(way.length_m / 1.4) + rest_s):
        true_m = way.point(1.4 * second)
        senses = Senses(place=place(*(true_m if seed is None else gps.fix(true_m))))
        for _ in range(10):
            tracker.guide(senses)
            said.append(announcer.instruction())
    return [next(same) for _, same in groupby(said, lambda it: it.cue)]


def texts(instructions):
    return [it.text for it in instructions]


@pytest.fixture(scope="module")
def streets(town):
    return MapPlanner(Map.read(town))


def test_a_turn_is_announced_called_and_cleared(streets):
    said = told(streets, (0, -10), (-80, -45), (0, -45), (0, -10))
    assert texts(said) == [
        "Head east",
        "Keep on for 70 m",
        "Turn left in 50 m",
        "Turn left now",
        "Your goal is 30 m ahead",
        "Your goal is just ahead",
        "You have arrived",
    ]
    assert said[2].detail == "Along Mill Lane."


@pytest.mark.parametrize("seed", range(4))
def test_noise_adds_no_instruction_and_nor_does_a_rest(streets, seed):
    said = told(streets, (0, -10), (-80, -45), (0, -45), (0, -5), seed=seed, rest_s=60)
    kinds = [kind for kind, _ in groupby(it.kind for it in said)]
    assert kinds == ["start", "on", "left", "arrive", "arrived"]


@pytest.mark.parametrize("farthest", [-70, -30])
def test_walking_backwards_is_told_to_turn_round_until_they_do(streets, farthest):
    said = told(streets, (0, -10), (-70, -45), (farthest, -45), (farthest - 18, -45), (-20, -45))
    assert texts(said).count("Turn round") == 1
    assert said[-1].kind == "left"


def test_a_missed_turn_is_told_again_from_the_other_side(streets):
    said = texts(told(streets, (0, -10), (-40, -45), (18, -45), (0, -45), (0, -10)))
    assert said.index("Turn left now") < said.index("Turn round") < said.index("Turn right now")
    assert said[-1] == "You have arrived"


def test_far_from_the_route_there_is_a_new_one_that_begins_with_the_way_to_a_path(tmp_path):
    line = TrackPlanner(write_gpx(tmp_path / "a.gpx", enumerate([(0, 0), (200, 0)])))
    said = told(line, (200, 0), (0, 0), (40, 0), (40, 70))
    assert said[-1].text == "Turn round"
    assert said[-1].detail == "The new route is behind you."
    assert texts(told(line, (200, 0), (40, 70), (40, 0), (60, 0)))[:3] == [
        "Head south to the path",
        "Turn left in 20 m",
        "Turn left now",
    ]


def test_a_path_that_ends_short_says_so_and_arrival_clears(streets):
    said = told(streets, (-45, 126), (-45, 50), (-45, 90), (-45, 126), (-45, 40))
    ended = said[texts(said).index("The path ends here")]
    assert ended.detail.endswith(" m to the north.")
    assert texts(said).index("You have arrived") > said.index(ended)
    assert said[-1].kind != "arrived"


def test_a_sharp_bend_is_announced_though_it_is_no_junction(streets):
    assert "Follow the bend left now" in texts(
        told(streets, (90, -60), (60, -90), (90, -90), (90, -60))
    )


def test_a_route_that_goes_out_and_returns_is_not_the_wrong_way(tmp_path):
    track = write_gpx(tmp_path / "a.gpx", enumerate([(0, 0), (80, 0), (0, 0)]))
    said = texts(told(TrackPlanner(track), (0, 0), (0, 0), (75, 0), (0, 0)))
    assert ("Turn round now" in said, "Turn round" in said) == (True, False)
    assert said[-1] == "You have arrived"
