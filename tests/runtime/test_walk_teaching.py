"""Teaching from a video and its track."""

import json
import shutil
from contextlib import closing
from itertools import islice

import cv2
import numpy as np
import pytest
from support.cli import eventually, invoke, refusal, toddle
from support.live import running
from support.manual import commands, typed

from toddle.effectors.navigation import Heading
from toddle.runtime.brain import Brain
from toddle.runtime.research.bench import walks
from toddle.runtime.research.bench.walker import FPS, Lens, film, write_track, write_video
from toddle.sensors.files.video import video
from toddle.sim.campus.layout import generate
from toddle.sim.campus.light import LIGHTS
from toddle.sim.campus.world import World

RAW = "--config", "walk-raw"
LENS = Lens(size=(96, 72))


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    """One walk to teach, and views from another part of the campus."""
    folder, campus = tmp_path_factory.mktemp("walks"), generate(21)
    taught, other = islice(campus.routes(), 2)
    with closing(World(campus, LIGHTS["noon"])) as world:
        film(world, taught, folder / "Walk.avi", LENS, np.random.default_rng(0))
        spots = [at for at in range(5, 110, 5) if walks.is_straight(other, at)]
        views = {
            side: [
                LENS.look(world, other.point(at), other.heading_rad(at, at + 4) + 0.45 * side)
                for at in spots
            ]
            for side in (-1, 0, 1)
        }
    return folder, views


def test_a_walk_teaches_the_way_back_to_the_path_and_nothing_of_other_places(campus, tmp_path):
    folder, views = campus
    toddle("teach", tmp_path / "a.brain", folder / "Walk.gpx", folder / "Walk.avi", *RAW)
    brain = Brain.load(tmp_path / "a.brain")
    for side, back in ((-1, Heading.LEFT), (0, Heading.STRAIGHT), (1, Heading.RIGHT)):
        said = [walks.advised(brain, [view])[0] for view in views[side]]
        assert said.count(back) >= 0.8 * len(said) > 4
    noise = np.random.default_rng(0).integers(0, 256, (5, 72, 96, 3), np.uint8)
    assert walks.advised(brain, noise) == [None] * 5


def test_a_video_finds_its_track_and_its_place_in_it(campus, tmp_path):
    folder, _ = campus
    frames = [frame for _, frame in video(folder / "Walk.avi")]
    write_video(tmp_path / "late.avi", frames[12 * FPS :], LENS.size)
    shutil.copy(folder / "Walk.gpx", tmp_path / "LATE.GPX")
    (note, *_) = toddle("teach", tmp_path / "a.brain", tmp_path / "late.avi", "--part=0:9%", *RAW)[
        "notes"
    ]
    assert int(note.split()[-4]) == pytest.approx(12, abs=2), note


def test_where_the_walker_stops_it_learns_to_call_a_stop(tmp_path):
    """The camera closes in on a pattern for 10 s, and stands there for 6 s."""
    random = np.random.default_rng(0)
    wall = cv2.resize(random.integers(0, 256, (24, 32, 3), np.uint8), (640, 480))
    wall[220:260, 296:344] = np.where(np.arange(48) // 4 % 2, 250, 10)[:, None]

    def view(second):
        zoom = cv2.getRotationMatrix2D((320, 240), 0, 1.25 ** min(second, 10))
        return cv2.resize(cv2.warpAffine(wall, zoom, (640, 480)), (160, 120), None, 0, 0, 3)

    write_video(tmp_path / "a.avi", map(view, np.arange(0, 16, 1 / FPS)), (160, 120))
    write_track(tmp_path / "b.gpx", [(1.4 * min(second, 10), 0) for second in range(17)])
    taught = toddle("teach", brain := tmp_path / "a.brain", tmp_path, *RAW)
    assert "The walker stops at 0:08 in a.avi" in taught["notes"][0]
    write_track(far := tmp_path / "far.gpx", [(0, 0), (100, 0)])
    options = "--video", tmp_path / "a.avi", "--track", tmp_path / "b.gpx", "--map", far
    lines = [*map(json.loads, invoke("navigate", brain, *options).stdout.splitlines())]
    assert {line["heading"] for line in lines[:60]} == {"straight"}
    assert {line["reason"] for line in lines[92:]} == {"it would stop here"}


def test_a_video_or_a_track_alone_says_what_is_missing(duck_video, campus, tmp_path):
    assert "give its GPX track" in refusal("teach", tmp_path / "a.brain", duck_video)
    assert "beside its video" in refusal("teach", tmp_path / "a.brain", campus[0] / "Walk.gpx")


def test_half_of_a_real_walk_teaches_the_rest(shared, tmp_path):
    toddle("teach", brain := tmp_path / "a.brain", shared / "walk", "--part=0:50%", *RAW)
    files = "--video", shared / "walk/video.mp4", "--track", shared / "walk/track.gpx"
    lines = invoke("navigate", brain, *files).stdout.splitlines()
    later = [json.loads(line)["heading"] for line in lines[len(lines) // 2 :]]
    assert later.count("straight") >= 0.9 * len(later)


def test_the_tutorial_plans_guides_and_teaches(campus, town, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(town, "town.osm")
    frames = [frame for _, frame in islice(video(campus[0] / "Walk.avi"), 6 * FPS)]
    write_video(tmp_path / "walk.avi", frames, LENS.size)
    (tmp_path / "walk.avi").rename("walk.mp4")
    write_track(tmp_path / "walk.gpx", [(1.4 * second, 0) for second in range(7)])
    route, navigate, teach, replay = commands("tutorials/walk.md")
    assert "Mill Lane" in typed(route)
    with running(*(it for it in navigate if it != "--lan")) as server:
        assert eventually(lambda: server.state().get("instruction"))["text"] == "Choose a goal"
        server.end()
    typed(teach)
    assert json.loads(typed(replay))["guidance"][0]["camera"] in ("left", "straight", "right")
