"""`toddle test`: each source's scores, a second brain, and the page of what went wrong."""

import base64
import csv
import io
import json
import re

import numpy as np
import PIL.Image
import pytest
import soundfile
from support.cli import refusal, toddle
from support.listening import write_words
from support.manual import commands, typed
from support.pictures import write_things
from support.tubs import write_tub

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def altered(tub, key, change):
    """The tub, with `change(index, value)` for each value of a key."""
    catalog = tub / "catalog_0.catalog"
    records = [json.loads(line) for line in catalog.read_text().splitlines()]
    lines = (json.dumps(it | {key: change(it["_index"], it[key])}) for it in records)
    catalog.write_text("\n".join(lines))
    return tub


def text_of(page):
    return " ".join(re.sub(r"<[^>]*>", "", page.read_text().partition("</style>")[2]).split())


def test_the_worst_stretch_is_found_and_blamed_on_its_lesson(tmp_path, tub):
    toddle("teach", "good.brain", tub)
    toddle("teach", "bad.brain", write_tub(tmp_path / "backwards", sign=-1))
    swerved = altered(
        write_tub(tmp_path / "swerved", first=1_000),
        "user/angle",
        lambda index, angle: angle - np.sign(angle) * (1_060 <= index < 1_080),
    )
    result = toddle("test", "good.brain", swerved, "--against", "bad.brain", "--report", "r.html")

    ours, theirs = (it["scores"]["steering"]["rmse"] for it in (result, result["against"]))
    assert theirs > 2 * ours
    text = text_of(tmp_path / "r.html")
    assert f"steeringRMSE over 120 {ours:.3f} {theirs:.3f}" in text
    good, bad = text.partition("The worst stretches")[2].split("1. From")[1:]
    assert float(re.match(r" 1060 to 1079: RMSE ([\d.]+)", good)[1]) == pytest.approx(1, abs=0.1)
    assert set(re.findall(r"Lesson 1: (\w+)", good)) == {tub.name}
    assert set(re.findall(r"Lesson 1: (\w+)", bad)) == {"backwards"}


def test_each_tub_is_scored_by_itself_and_a_useless_throttle_is_called_so(tmp_path):
    """Pooled, telling the two tubs apart would seem to be skill at the throttle."""
    noise = np.random.default_rng(0).normal(0, 0.05, 120)
    tubs = [
        altered(write_tub(tmp_path / name), "user/throttle", lambda n, _, at=at: at + noise[n])
        for name, at in (("slow", 0.2), ("fast", 0.8))
    ]
    for picture in (tubs[1] / "images").iterdir():
        with PIL.Image.open(picture) as image:
            image.rotate(180).save(picture)
    toddle("teach", "a.brain", *tubs, "--part", "0:60%")
    test = "test", "a.brain", *tubs, "--part", "60:100%"

    pooled = toddle(*test, "--predictions", "p.csv")["scores"]["throttle"]
    assert pooled["rmse"] < pooled["constant_rmse"] / 2
    said = typed([*test, "--report", "r.html"])
    assert re.findall(r"(\w+): RMSE.*no better than that constant", said) == ["throttle"] * 2
    assert text_of(tmp_path / "r.html").count("no better than that constant") == 2
    rows = list(csv.DictReader(io.StringIO((tmp_path / "p.csv").read_text())))
    assert len({(it["source"], it["item"], it["zone"]) for it in rows}) == len(rows) == 4 * 48


def test_a_missed_picture_is_shown_on_a_phone_and_names_stay_text(tmp_path, chromium):
    things = write_things(tmp_path / "teach")
    (things / "bar").rename(things / MARKUP)
    toddle("teach", "a.brain", things, "--config", "things-raw")
    new = write_things(tmp_path / "test", range(4, 6))
    (new / "bar/4.jpg").rename(new / "disc/odd.jpg")
    (new / "bar").rename(new / MARKUP)
    toddle("test", "a.brain", new, "--report", "r.html")

    page = chromium().new_page(viewport={"width": 360, "height": 700})
    page.goto((tmp_path / "r.html").as_uri())
    table = [row.locator("th, td").all_inner_texts() for row in page.locator(".confusion tr").all()]
    assert table[1:] == [[MARKUP, "1", "", ""], ["cross", "", "2", ""], ["disc", "1", "", "2"]]
    assert f"It took “disc” for “{MARKUP}”. disc/odd.jpg" in page.inner_text(".case")
    widths = page.evaluate("[...document.images].map(it => it.naturalWidth)")
    assert len(widths) > 1 and all(widths)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert (tmp_path / "r.html").stat().st_mode & 0o077 == 0


def test_a_missed_word_can_be_played(tmp_path):
    toddle("teach", "a.brain", write_words(tmp_path / "teach"), "--config", "words-raw")
    new = write_words(tmp_path / "test", range(9, 10))
    (new / "left/9.wav").rename(odd := new / "stop/odd.wav")
    toddle("test", "a.brain", new, "--report", "r.html")

    assert "It took “stop” for “left”. stop/odd.wav Says “left”" in text_of(tmp_path / "r.html")
    (clip,) = re.findall(r'data:audio/wav;base64,([^"]+)', (tmp_path / "r.html").read_text())
    played, spoken = (soundfile.read(it)[0] for it in (io.BytesIO(base64.b64decode(clip)), odd))
    assert np.trim_zeros(played) == pytest.approx(np.trim_zeros(spoken), abs=1e-3)


def test_a_report_replaces_an_earlier_one_and_no_other_file(tmp_path, tub):
    toddle("teach", "a.brain", tub, "--part", "0:10%")
    (tmp_path / "index.html").write_text("<!doctype html>\n<title>Mine</title>")
    before, test = (tmp_path / "a.brain").read_bytes(), ("test", "a.brain", tub, "--part", "0:3%")
    for name in ("a.brain", "index.html"):
        assert "holds something else" in refusal(*test, "--report", name)
    assert "a folder that exists" in refusal(*test, "--report", "nowhere/r.html")
    assert "another option" in refusal(*test, "--report", "r", "--predictions", "r")
    assert "b.brain: there is no brain" in refusal(*test, "--against", "b.brain")
    assert [toddle(*test, "--report", "r.html")["report"] for _ in range(2)] == ["r.html"] * 2
    assert (tmp_path / "a.brain").read_bytes() == before


def test_the_commands_of_the_donkeycar_tutorial(tmp_path):
    write_tub(tmp_path / "data")
    _, tested, _ = map(typed, commands("donkeycar.md"))
    assert re.search(r"steering: RMSE 0.[01]\d\d over 36 frames", tested)
    assert "steering against time" in text_of(tmp_path / "report.html")
    assert toddle("inspect", "car.brain")["age"] == 120
