from itertools import islice

import pytest
from support.cli import refusal
from support.maps import place

from toddle.sensors.maps.osm import Map
from toddle.sim.campus import neighbourhood


def test_the_world_has_the_maps_paths_and_its_building_stands_back_from_them(town):
    campus = neighbourhood.build(Map.read(town), place(0, 0))
    assert max(campus.distance_to_path_m(spot) for spot in [(20, 0), (45, -60), (-70, 90)]) < 0.5
    assert campus.distance_to_path_m((-22, -22)) > 15  # the private short cut
    (building,) = campus.buildings
    assert building.outline.min(axis=0) == pytest.approx((5, 2.5), abs=0.6)
    assert len({landmark.kind for landmark in campus.landmarks}) >= 4
    assert all(
        route.length_m > 100 and len(route.turns) > 1 for route in islice(campus.routes(), 5)
    )


def test_a_place_that_cannot_be_a_campus_says_why(town, tmp_path):
    teach = "sim", "teach", tmp_path / "a.brain", "--campus"
    assert "off the map" in refusal(*teach, town, "--at=47,11")
    assert "no junction" in refusal(*teach, town, f"--at={place(420, 0)}")
    assert "--campus nowhere.osm" in refusal(*teach, "nowhere.osm")
