import bz2
import json

import gpxpy
import numpy as np
import pytest
from support.cli import invoke, refusal, toddle
from support.maps import place, write_gpx

from toddle.sensors.maps.geo import Place
from toddle.sim.campus.gps import Gps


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
    "text",
    [
        "-33.5,-70.25",
        " (−33.5, −70.25)",
        "33.5° S, 70.25° W",
        "-33.5 -70.25",
        "-33,5, -70,25",
        "-33,5;-70,25",
        """33°30'00.0"S 70°15'00.0"W""",
        "70°15′W 33°30′S",
        "S 33° 30.000 W 070° 15.000",
        "geo:-33.5,-70.25?z=17",
        "https://www.openstreetmap.org/?mlat=-33.5&mlon=-70.25#map=17/-33.4/-70.2",
    ],
)
def test_a_place_may_be_typed_as_maps_show_it(text):
    assert Place.parse(text, "--to") == (-33.5, -70.25)


def test_coordinates_pasted_without_quotes_are_joined(town):
    pasted = "--from", "48,", "11", "--to", "48.0", "N,", "11.0006", "E", "--map", town
    assert toddle("route", *pasted)["metres"] == pytest.approx(45, abs=1)


def test_places_go_by_name_and_streets_are_named(town):
    said = invoke("route", "--map", town, f"--from={place(-60, -45)}", "--to=CAFE aalto").stdout
    assert [line.split("m  ")[1] for line in said.splitlines()[:3]] == [
        "head east along High Street",
        "turn left along Mill Lane",
        "arrive",
    ]
    assert "“Mill Lane”" in refusal("route", "--map", town, "--from=48,11", "--to=Mill Lame")


def test_a_walk_is_written_for_other_programs_but_never_over_another_file(town, tmp_path):
    asked = "route", "--map", town, f"--from={place(-60, -45)}", "--to=cafe"
    files = [tmp_path / name for name in ("a.gpx", "a.geojson", "a.png")]
    for _ in range(2):
        walk = toddle(*asked, *(f"--out={it}" for it in files))
    written = gpxpy.parse(files[0].read_text())
    assert [[it.latitude, it.longitude] for it in written.routes[0].points] == walk["points"]
    line = json.loads(files[1].read_text())["features"][0]["geometry"]["coordinates"]
    assert [it[::-1] for it in line] == walk["points"]
    assert toddle("route", "--map", files[0])["metres"] == pytest.approx(walk["metres"], abs=0.2)
    mine = write_gpx(tmp_path / "mine.gpx", [(0, (0, 0))])
    assert "something else" in refusal(*asked, "--out", mine)
    assert "terms" in refusal("route", "--google", "--from=48,11", "--to=48,12", "--out=a.gpx")


@pytest.mark.parametrize("seed", range(5))
def test_a_pause_adds_no_turn(tmp_path, seed):
    gps, east = Gps(np.random.default_rng(seed), 1), np.cumsum([1.4] * 70 + [0] * 120 + [1.4] * 70)
    fixes = [gps.fix(np.array([it, 0])) for it in east]
    walk = toddle("route", "--map", write_gpx(tmp_path / "a.gpx", enumerate(fixes)))
    assert (walk["turns"], walk["metres"]) == ([], pytest.approx(195, abs=10))


@pytest.mark.parametrize("wild", [0, 5, 11])
def test_a_lone_wild_fix_is_left_out_and_reported(tmp_path, wild):
    fixes = [(10 * n, 0) for n in range(11)]
    fixes.insert(wild, (900, 2_000))
    walk = toddle("route", "--map", write_gpx(tmp_path / "a.gpx", enumerate(fixes)))
    assert (round(walk["metres"]), walk["notice"][:16]) == (100, "Left out one fix")


def test_saved_places_are_no_path(tmp_path):
    points = "".join('<wpt lat="{}" lon="{}"/>'.format(*place(it, 0)) for it in (0, 200))
    (tmp_path / "a.gpx").write_text(f'<gpx version="1.1">{points}</gpx>')
    assert "straight lines" in toddle("route", "--map", tmp_path / "a.gpx")["notice"]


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
