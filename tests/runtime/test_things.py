"""Things, from the files that people have."""

import csv
import io
import os
import shutil
import tarfile
import zipfile
from itertools import pairwise

import numpy as np
import PIL.Image
import pytest
import zmq
from support.cli import free_address, invoke, refusal, toddle
from support.live import write_video
from support.pictures import KINDS, shape, write_things
from support.tubs import write_tub

from toddle import open as open_brain
from toddle.effectors.decoders import Poll
from toddle.runtime.telemetry import unpack
from toddle.sensors.files.video import video

RAW = "--config", "things-raw"


@pytest.fixture(scope="module")
def brain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("things")
    toddle("teach", folder / "a.brain", write_things(folder / "teach"), *RAW)
    return folder / "a.brain"


def accuracy(brain, *sources):
    return toddle("test", brain, *sources)["scores"]["thing"]["accuracy"]


@pytest.mark.parametrize("preset", ["things", "things-raw"])
def test_shapes_of_one_colour_are_told_apart_and_noise_is_nothing(tmp_path, preset):
    brain, test = tmp_path / "a.brain", write_things(tmp_path / "test", range(10, 14))
    (test / "nothing").mkdir()
    PIL.Image.fromarray(np.random.default_rng(0).integers(0, 256, (12, 12, 3), np.uint8)).save(
        test / "nothing/0.png"
    )
    toddle("teach", brain, write_things(tmp_path / "teach"), "--config", preset)
    result = toddle("test", brain, test, "--predictions", tmp_path / "p.csv")
    assert result["scores"]["thing"] == {"count": 13, "accuracy": 1}
    assert next(csv.reader((tmp_path / "p.csv").read_text().splitlines()[1:])) == [
        "bar/10.jpg",
        "thing",
        "bar",
        "bar",
    ]


def test_a_picture_is_read_as_a_viewer_shows_it(brain, tmp_path):
    """On its side, the bar would lean the other way."""
    (folder := tmp_path / "bar").mkdir()
    upright, exif = PIL.Image.fromarray(shape("bar", 9)), PIL.Image.Exif()
    exif[0x0112] = 6
    upright.resize((4_000, 3_000)).rotate(90, expand=True).save(folder / "phone.JPG", exif=exif)
    upright.convert("RGBA").save(folder / "alpha.png")
    upright.save(folder / "web.webp")
    (folder / "._phone.JPG").write_bytes(b"macOS")
    assert toddle("test", brain, tmp_path)["scores"]["thing"] == {"count": 3, "accuracy": 1}


def test_a_phones_video_is_read_upright(tmp_path):
    plain = write_video(tmp_path / "plain.mov", [shape("bar")] * 2).read_bytes()
    at = plain.index(b"tkhd") + 44  # the track's matrix, which a phone held upright sets like this
    quarter_turn = np.array([0, 2**16, 0, -(2**16), 0, 0, 0, 0, 2**30], ">i4").tobytes()
    (tmp_path / "turned.mov").write_bytes(plain[:at] + quarter_turn + plain[at + 36 :])
    (_, before), (_, after) = (next(video(tmp_path / it)) for it in ("plain.mov", "turned.mov"))
    assert np.array_equal(after, np.rot90(before, -1))


def test_videos_and_teachable_machines_zips_teach(tmp_path):
    for kind in KINDS:
        (tmp_path / "films" / kind).mkdir(parents=True)
        write_video(tmp_path / "films" / kind / "a.avi", (shape(kind, n) for n in range(12)))
        with zipfile.ZipFile(tmp_path / f"{kind}-samples (1).zip", "w") as samples:
            for n in range(4):
                PIL.Image.fromarray(shape(kind, n)).save(file := io.BytesIO(), "JPEG")
                samples.writestr(f"{n}.jpg", file.getvalue())
    test = write_things(tmp_path / "test", range(20, 23))
    for name, sources in (("a", [tmp_path / "films"]), ("b", sorted(tmp_path.glob("*.zip")))):
        assert toddle("teach", tmp_path / name, *sources, *RAW)["steps"] == 12
        assert accuracy(tmp_path / name, test) == 1


def test_a_name_with_nothing_usable_is_named_with_the_cause(tmp_path):
    things = write_things(tmp_path / "things", range(1))
    for name in ("empty", "iphone"):
        (things / name).mkdir()
    (things / "iphone/IMG_1.HEIC").write_bytes(b"heic")
    said = invoke("teach", tmp_path / "a.brain", things, *RAW).stdout
    assert ("for: empty, iphone" in said, "exported as JPEG" in said) == (True, True)
    assert toddle("inspect", things)["things"] == list(KINDS)


def test_train_and_test_folders_are_not_names_even_beside_another(tmp_path):
    for split in ("train", "test"):
        write_things(tmp_path / "all" / split, range(1))
    shutil.copytree(tmp_path / "all/test/bar", tmp_path / "all/noise")
    assert "all/test" in refusal("teach", tmp_path / "a.brain", tmp_path / "all")


def test_a_latin_1_name_crashes_nothing(tmp_path):
    things = write_things(tmp_path / os.fsdecode(b"caf\xe9\x1b[2J"), range(1))
    (things / "bar/0.jpg").rename(things / "bar" / os.fsdecode(b"\xe9.jpg"))
    toddle("teach", brain := tmp_path / "a.brain", things, *RAW)
    toddle("test", brain, things, "--predictions", tmp_path / "p.csv")
    assert "caf\ufffd\\x1b[2J" in invoke("inspect", brain).stdout
    (things / "disc").rename(things / os.fsdecode(b"\xe9"))
    assert "not in UTF-8" in refusal("teach", brain, things)


def test_a_tub_may_be_zipped_or_hold_other_tubs_and_no_archive_writes_outside(tmp_path):
    write_tub(data := tmp_path / "data", 3)
    write_tub(data / "tub_1", 5)
    write_tub(data / "tub_2", 0)
    with tarfile.open(tmp_path / "data.tar.gz", "w:gz") as tar:
        tar.add(data, "data")
        tar.add(data / "manifest.json", str(tmp_path / "escaped").replace("/", "../../../", 1))
    for source in (
        data,
        shutil.make_archive(tmp_path / "z", "zip", tmp_path, "data"),
        tmp_path / "data.tar.gz",
    ):
        assert toddle("teach", tmp_path / "a.brain", source)["steps"] == 8
    assert not (tmp_path / "escaped").exists()
    (tmp_path / "cut.zip").write_bytes((tmp_path / "z.zip").read_bytes()[:999])
    assert "damaged" in refusal("teach", tmp_path / "a.brain", tmp_path / "cut.zip")


def test_a_wavering_name_holds_still_and_a_new_one_soon_takes_over():
    poll, random = Poll(2, 0.85), np.random.default_rng(0)
    shares = [1, *np.clip(random.normal(0.7, 0.25, 75), 0, 1), *[0] * 7]
    said = [poll(np.float32([it, 1 - it]), sure=n % 9 != 5)[0] for n, it in enumerate(shares)]
    assert (sum(a != b for a, b in pairwise(said)), said[-1]) == (1, 1)


def test_an_event_is_published_once_when_a_thing_appears(brain):
    with zmq.Context.instance().socket(zmq.SUB) as events:
        events.connect(address := free_address())
        events.subscribe("event")
        with open_brain(brain, publish=address, readonly=True) as opened:
            for n, kind in enumerate(["disc"] * 12 + ["bar"] * 12):
                opened.predict(camera=shape(kind, n))
            assert opened.why()[0].picture().shape == (32, 32, 3)
            names = []
            while events.poll(1_000):
                names.append(unpack(events.recv_multipart())[1]["name"])
    assert names == ["disc", "bar"]


def test_real_hands(shared, tmp_path):
    toddle("teach", tmp_path / "a.brain", shared / "things/hands-green/teach")
    assert accuracy(tmp_path / "a.brain", shared / "things/hands-green/test") >= 0.95
