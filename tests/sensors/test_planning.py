import bz2

import numpy as np
import pytest
from support.cli import refusal, toddle
from support.maps import place, write_gpx

from toddle.sensors.maps.geo import Place


def route(chart, start, goal):
    return toddle("route", "--map", chart, f"--from={start}", f"--to={goal}")


def test_a_walk_keeps_to_public_paths_and_names_its_turns(town, tmp_path):
    walk = route(town, place(-60, -44), place(1, -10))
    assert walk["metres"] == pytest.approx(60 + 35, abs=0.2)
    assert [(turn["direction"], round(turn["at_m"])) for turn in walk["turns"]] == [("left", 60)]
    np.testing.assert_allclose(walk["points"][0], place(-60, -45), atol=1e-6)

    (packed := tmp_path / "town.osm.bz2").write_bytes(bz2.compress(town.read_bytes()))
    assert route(packed, place(-60, -44), place(1, -10)) == walk


@pytest.mark.parametrize(("east", "metres"), [(30, 20), (10, 0)])
def test_a_walk_within_one_stretch_goes_straight_there(town, east, metres):
    assert route(town, place(10, 0), place(east, 0))["metres"] == pytest.approx(metres, abs=0.1)


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        (place(420, 0), "unreachable"),
        (place(5_000, 0), "off the map"),
        ("11.0,48.0", "swapped"),
        ("-122.3,37.8", "swapped"),
        ("48,0,11,0", "decimal points"),
    ],
)
def test_a_goal_that_cannot_be_walked_to_says_why(town, goal, cause):
    assert cause in refusal("route", "--map", town, "--from=48,11", f"--to={goal}")


@pytest.mark.parametrize(
    "text", ["-33.5,-70.25", " (−33.5, −70.25)", "33.5° S, 70.25° W", "-33.5 -70.25"]
)
def test_a_place_may_be_typed_as_maps_show_it(text):
    assert Place.parse(text, "--to") == (-33.5, -70.25)


def test_a_cut_map_is_named(town, tmp_path):
    (cut := tmp_path / "cut.osm").write_text(town.read_text()[:900])
    assert "cut.osm: not an OpenStreetMap" in refusal(
        "route", "--map", cut, "--from=48,11", "--to=48,11"
    )


def test_a_noisy_track_is_a_route_with_only_its_real_turns(tmp_path):
    line = [(n, 0) for n in range(0, 60, 2)] + [(60, -n) for n in range(0, 60, 2)]
    noisy = line + np.random.default_rng(0).normal(0, 0.8, (len(line), 2))
    track = write_gpx(tmp_path / "walk.gpx", enumerate(noisy))
    walk = toddle("route", "--map", track)
    assert walk["metres"] == pytest.approx(118, abs=5)
    assert [turn["direction"] for turn in walk["turns"]] == ["right"]
    assert [turn["direction"] for turn in route(track, place(60, -50), place(10, 0))["turns"]] == [
        "left"
    ]


@pytest.mark.parametrize(
    ("name", "start", "goal", "crow_m"),
    [
        ("helsinki.osm.pbf", "60.1699,24.9384", "60.1674,24.9519", 800),
        ("village.osm", "48.135126,10.070672", "48.1363799,10.0702067", 144),
        ("west-oakland.osm.bz2", "37.8065,-122.3020", "37.8080,-122.2990", 300),
    ],
)
def test_real_maps(shared, name, start, goal, crow_m):
    assert 0.9 * crow_m < route(shared / "maps" / name, start, goal)["metres"] < 1.7 * crow_m
