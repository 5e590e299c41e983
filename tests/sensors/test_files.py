"""Pictures, sound and archives, as people really save them."""

import tarfile
import zipfile

import av
import numpy as np
import PIL.ExifTags
import PIL.Image
import pytest
import soundfile
from support.listening import say
from support.pictures import shape

from toddle.sensors.channels import sensed
from toddle.sensors.files import archives, clips, video
from toddle.sensors.senses import SOUND_HZ, SourceError

WORD = say("left")
LATIN_1_TAG = b"LIST\x10\0\0\0INFOINAM\4\0\0\0\xe9t\xe9\0"


@pytest.mark.parametrize(
    ("name", "container", "codec"),
    [("a.wav", "webm", "libopus"), ("a.ogg", "webm", "libopus"), ("a.mp3", "ipod", "aac")],
)
def test_sound_is_known_by_its_contents_and_not_by_its_name(tmp_path, name, container, codec):
    frame = av.AudioFrame.from_ndarray(WORD[None], format="flt", layout="mono")
    frame.sample_rate = SOUND_HZ
    with av.open(str(tmp_path / name), "w", format=container) as file:
        stream = file.add_stream(codec, rate=SOUND_HZ, layout="mono")
        file.mux([*stream.encode(frame), *stream.encode(None)])
    heard = clips.read(tmp_path / name)
    assert np.correlate(heard, WORD, "full").max() == pytest.approx(WORD @ WORD, rel=0.15)


@pytest.mark.parametrize(
    "harm",
    [
        pytest.param(lambda wav: wav[:4] + bytes(4) + wav[8:40] + bytes(4) + wav[44:], id="piped"),
        pytest.param(lambda wav: wav[:36] + LATIN_1_TAG + wav[36:], id="tagged in Latin-1"),
        pytest.param(lambda wav: wav[: 44 + 8_192 + 1], id="cut in a sample"),
    ],
)
def test_a_wav_is_read_as_its_recorder_left_it(tmp_path, harm):
    soundfile.write(path := tmp_path / "a.wav", WORD, SOUND_HZ)
    path.write_bytes(harm(path.read_bytes()))
    assert clips.read(path)[:4_096] == pytest.approx(WORD[:4_096], abs=1e-4)


def test_a_microphone_array_is_heard_as_one_channel(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.tile(WORD[:, None], 8), SOUND_HZ)
    assert clips.read(tmp_path / "a.wav") == pytest.approx(WORD, abs=1e-4)


def test_a_picture_is_read_as_a_viewer_shows_it_or_not_at_all(tmp_path):
    grey = shape("cross")[..., 1]
    forms = {"a.pgm": grey, "a.png": grey * np.uint16(257), "a.tif": grey / np.float32(255)}
    for name, values in forms.items():
        PIL.Image.fromarray(values).save(tmp_path / name)
    plain, deep, floats = (video.picture(tmp_path / name) for name in forms)
    assert (plain == grey[..., None]).all() and (deep == plain).all()
    assert floats is None


def test_a_pillow_image_is_sensed_upright_and_in_its_palettes_colours(tmp_path):
    upright, exif = PIL.Image.fromarray(shape("bar")).quantize(), PIL.Image.Exif()
    exif[PIL.ExifTags.Base.Orientation] = 6
    upright.rotate(90, expand=True).save(tmp_path / "a.png", exif=exif)
    with PIL.Image.open(tmp_path / "a.png") as image:
        seen = sensed({"camera": image}, {"camera": "picture"}).camera
    assert np.array_equal(seen, upright.convert("RGB"))


@pytest.mark.parametrize("name", ["a.tar.gz", "a.tar.xz", "a.zip"])
def test_an_archive_that_is_damaged_inside_is_refused(tmp_path, name):
    (noise := tmp_path / "noise").write_bytes(np.random.default_rng(0).bytes(50_000))
    if name == "a.zip":
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_LZMA) as archive:
            archive.write(noise, "noise")
    else:
        with tarfile.open(tmp_path / name, f"w:{name[-2:]}") as archive:
            archive.add(noise, "noise")
    whole = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(whole[:25_000] + bytes(99) + whole[25_099:])
    (tmp_path / "out").mkdir()
    with pytest.raises(SourceError, match=f"{name}: a damaged"):
        archives.unpack(tmp_path / name, tmp_path / "out")
