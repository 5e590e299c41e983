import pytest
from support.tubs import write_manifest, write_tub

from toddle.sensors.files.tub import Tub
from toddle.sensors.senses import SourceError


def test_each_flaw_costs_only_its_own_record_and_is_counted(tmp_path):
    write_tub(tmp_path, 10, first=500, size=(160, 96))
    write_manifest(tmp_path, ["catalog_0.catalog", "catalog_1.catalog"], deleted=[501])
    catalog = tmp_path / "catalog_0.catalog"
    lines = catalog.read_text().splitlines()
    lines[2] = lines[2][:30]
    lines[5] = lines[5].replace('"user/throttle": 0.5', '"user/throttle": null')
    lines[6] = lines[6].replace('"user/mode": "user"', '"user/mode": "local"')
    catalog.write_bytes(b"\xef\xbb\xbf" + "\r\n".join(lines).encode())
    (tmp_path / "images/503_cam_image_array_.jpg").unlink()
    (tmp_path / "images/504_cam_image_array_.jpg").write_bytes(b"")
    (tmp_path / "catalog_7.catalog").write_text(lines[0])  # left from an earlier run
    (tmp_path / "._catalog_0.catalog").write_bytes(b"\0\5\x16\7")

    tub = Tub(tmp_path)

    assert [record.number for record in tub.records] == [500, 507, 508, 509]
    assert tub.picture(tub.records[0]).shape == (96, 160, 3)
    assert tub.skipped == dict.fromkeys(
        [
            "deleted",
            "torn line",
            "missing image",
            "empty image",
            "no steering or throttle",
            "steered by an autopilot",
            "missing catalog",
        ],
        1,
    )


def test_a_cut_picture_is_no_picture(tmp_path):
    tub = Tub(write_tub(tmp_path, 1))
    image = tmp_path / "images" / tub.records[0].image
    image.write_bytes(image.read_bytes()[:900])
    assert tub.picture(tub.records[0]) is None


def test_a_tub_in_degrees_is_refused_rather_than_clipped(tmp_path):
    with pytest.raises(SourceError, match="degrees or percent"):
        Tub(write_tub(tmp_path, 20, sign=30))


def test_a_damaged_manifest_is_named(tmp_path):
    (tmp_path / "manifest.json").write_text('["cam/image_array"]\n{"pat')
    with pytest.raises(SourceError, match=r"manifest\.json: damaged"):
        Tub(tmp_path)


def test_only_the_catalogs_in_a_real_manifest_are_read(shared):
    assert len(Tub(shared / "driving/carpet").records) == 5_854
