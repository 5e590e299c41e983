"""Maps as people really export them, and what their tags forbid."""

import gzip
import json

import osmium
import pytest
from support.cli import refusal, toddle
from support.maps import place

CORNERS = {1: (0, 0), 2: (0, 100), 3: (100, 100), 4: (100, 0), 5: (50, 0)}
ENDS = f"--from={place(0, 0)}", f"--to={place(100, 0)}"
FOOTWAY = {"highway": "footway"}
SHORT, ROUND = 100, 300


def tagged(tags):
    return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())


def at(east, north):
    return 'lat="{:.7f}" lon="{:.7f}"'.format(*place(east, north))


def way(number, nodes, tags=FOOTWAY, more=""):
    refs = "".join(f'<nd ref="{it}"/>' for it in nodes)
    return f'<way id="{number}" {more}>{refs}{tagged(tags)}</way>'


def square(gate=None, short_cut=FOOTWAY, attributes="", more="", sign=1):
    """Three sides of a square, and a short cut along the fourth, through node 5."""
    nodes = (
        f'<node id="{sign * n}" {at(*spot)}>{tagged(gate or {}) if n == 5 else ""}</node>'
        for n, spot in CORNERS.items()
    )
    ways = way(10, [sign * n for n in (1, 2, 3, 4)])
    ways += way(11, [sign * n for n in (1, 5, 4)], short_cut, attributes)
    return f'<osm version="0.6">{"".join(nodes)}{ways}{more}</osm>'


@pytest.fixture
def metres(tmp_path):
    def planned(text, name="a.osm"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return round(toddle("route", "--map", tmp_path / name, *ENDS)["metres"])

    return planned


@pytest.mark.parametrize(
    ("gate", "length"),
    [
        ({"barrier": "gate"}, SHORT),
        ({"barrier": "lift_gate", "access": "private", "foot": "yes"}, SHORT),
        ({"barrier": "gate", "access": "no"}, ROUND),
        ({"barrier": "gate", "locked": "yes"}, ROUND),
        ({"barrier": "gate", "access:conditional": "no @ (22:00-06:00)"}, ROUND),
        ({"entrance": "main", "access": "private"}, ROUND),
        ({"barrier": "fence"}, ROUND),
    ],
)
def test_a_closed_gate_is_walked_round(metres, gate, length):
    assert metres(square(gate)) == length


@pytest.mark.parametrize(
    "tags",
    [
        {"highway": "construction", "foot": "designated"},
        {"highway": "razed"},
        {"highway": "trunk", "motorroad": "yes"},
        FOOTWAY | {"construction": "yes"},
        FOOTWAY | {"access": "private"},
    ],
)
def test_only_open_ways_of_listed_kinds_are_walked(metres, tags):
    assert metres(square(short_cut=tags)) == ROUND


def test_a_path_through_a_building_site_is_not_walked(metres):
    fence = {21: (10, -9), 22: (30, -9), 23: (30, 9), 24: (10, 9)}
    site = "".join(f'<node id="{n}" {at(*spot)}/>' for n, spot in fence.items())
    assert metres(square(more=site + way(20, [*fence, 21], {"landuse": "construction"}))) == ROUND


def test_a_pbf_file_has_its_gates_too(metres, tmp_path):
    assert metres(square({"barrier": "gate", "access": "private"})) == ROUND
    with osmium.SimpleWriter(tmp_path / "b.pbf") as writer:
        for element in osmium.FileProcessor(tmp_path / "a.osm"):
            writer.add(element)
    assert metres((tmp_path / "b.pbf").read_bytes(), "download") == ROUND


def test_edits_in_josm_count(metres):
    assert metres(square(attributes='action="delete"')) == ROUND
    assert metres(square(sign=-1)) == SHORT


def test_each_form_of_export_gives_the_same_walk(metres):
    spots = [CORNERS[n] for n in (1, 2, 3, 4)]
    inline = "".join(f"<nd {at(*it)}/>" for it in spots)
    member = f'<relation id="9"><member type="way" ref="10">{inline}</member></relation>'
    geometry = [place(*it)._asdict() for it in spots]
    nodes = [{"type": "node", "id": n, **it} for n, it in enumerate(geometry, 1)]
    line = {"type": "way", "id": 10, "nodes": [1, 2, 3, 4], "tags": FOOTWAY}
    for export in (
        f'<osm><way id="1">{inline}{tagged(FOOTWAY)}</way>{member}</osm>',
        json.dumps({"elements": [line, *nodes]}),
        json.dumps({"elements": [line | {"geometry": geometry}]}),
        gzip.compress(square(short_cut={}).encode()),
        square(short_cut={}).encode("utf-16"),
        "\ufeff\r\n<?xml version='1.0'?>" + square(short_cut={}),
    ):
        assert metres(export) == ROUND


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"<osm>{way(1, [1, 2])}</osm>", "(._;>;); out;"),
        ("<osm><remark> runtime error: Query timed out </remark></osm>", "smaller area"),
        ('{"type": "FeatureCollection", "features": []}', "a GeoJSON file"),
        ('{"elements": [{"type": "node", "lat": "x"}]}', "damaged"),
        ("<html></html>", "<html>"),
        ("", "not an OpenStreetMap"),
    ],
)
def test_an_export_that_cannot_serve_says_why(tmp_path, text, cause):
    (tmp_path / "a.osm").write_text(text)
    assert cause in refusal("route", "--map", tmp_path / "a.osm", *ENDS)
