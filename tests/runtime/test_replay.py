import json

import pytest
from mcap.reader import make_reader
from mcap_protobuf.decoder import DecoderFactory
from support.cli import invoke, refusal, toddle
from support.tubs import write_tub

from toddle.runtime.recording import Recording, format


@pytest.fixture
def lesson(tmp_path, tub):
    """A brain, and the recording of its only lesson."""
    brain, recording = tmp_path / "a.brain", tmp_path / "a.mcap"
    toddle("teach", brain, tub, "--part", "0:25%", "--record", recording)
    return brain, recording


def test_nothing_but_the_brain_is_written_unless_asked(tmp_path, tub):
    toddle("teach", tmp_path / "a.brain", tub)
    assert {path.name for path in tmp_path.iterdir() if path.stat().st_size} == {"a.brain"}


def test_a_replay_rebuilds_the_brain_and_never_replaces_another(lesson, tmp_path):
    brain, recording = lesson
    assert toddle("replay", recording, "--into", tmp_path / "b.brain")["same"]
    assert toddle("inspect", tmp_path / "b.brain")["digest"] == toddle("inspect", brain)["digest"]
    assert "a different brain" in refusal("replay", recording, "--into", brain)


def test_a_replay_finds_its_brain_even_after_more_lessons(lesson, tmp_path, tub):
    brain, second = lesson[0], tmp_path / "second.mcap"
    digest = toddle("teach", brain, tub, "--part", "25:50%", "--record", second)["digest"]
    toddle("teach", brain, tub, "--part", "50:75%")
    assert toddle("replay", second)["digest"] == digest
    brain.unlink()
    assert "a.brain" in refusal("replay", second)


def test_a_brain_that_acts_differently_fails_at_the_first_such_tick(lesson, tmp_path, tub):
    brain, drive = lesson[0], tmp_path / "drive.mcap"
    toddle("test", brain, tub, "--record", drive)
    toddle("teach", brain, write_tub(tmp_path / "contrary", sign=-1))

    result = invoke("replay", drive, "--brain", brain, "--json")

    assert result.exit_code == 1
    assert "a different brain" in result.stderr
    assert json.loads(result.stdout)["first_difference"]["tick"] == 1  # at 0 both steer straight
    assert toddle("replay", drive)["same"]


def test_a_recording_teaches_and_tests_a_new_genome(lesson, tmp_path):
    (small := tmp_path / "small.toml").write_text('[tub]\nbase = "tub"\nretina.width = 12\n')
    toddle("teach", tmp_path / "b.brain", lesson[1], "--config", small)
    steering = toddle("test", tmp_path / "b.brain", lesson[1])["scores"]["steering"]
    assert steering["rmse"] < 0.5 * steering["constant_rmse"]


def test_a_recording_cut_at_any_byte_has_its_whole_ticks_and_says_so(tmp_path):
    toddle(
        "teach",
        tmp_path / "a",
        write_tub(tmp_path / "tub", 3, size=(4, 3)),
        "--record",
        whole := tmp_path / "whole.mcap",
    )
    data, cut = whole.read_bytes(), tmp_path / "cut.mcap"
    ends = [
        data.index(b"}", at) + 1 for at in range(len(data)) if data.startswith(b'{"crc32":', at)
    ]
    ends = [end for end in ends if data[end - 2 : end - 1].isdigit()]
    assert len(ends) == 3
    for length in range(len(data)):
        cut.write_bytes(data[:length])
        recording = Recording(cut)
        assert len(list(recording.ticks())) == sum(end <= length for end in ends), length
        assert recording.cut, length
    cut.write_bytes(data[: ends[1] + 9])
    assert "cut short" in invoke("replay", cut).stderr
    assert toddle("replay", cut)["ticks"] == 2


def test_one_bad_frame_costs_one_tick(lesson, tmp_path):
    data = bytearray(lesson[1].read_bytes())
    data[data.rindex(b"IDAT") + 20] ^= 0xFF
    lesson[1].write_bytes(data)
    result = toddle("teach", tmp_path / "b.brain", lesson[1])
    assert (result["steps"], result["skipped_by_cause"]) == (29, {"damaged tick": 1})


def test_a_stock_reader_decodes_it_with_foxgloves_schemas(lesson):
    with lesson[1].open("rb") as file:
        reader = make_reader(file, decoder_factories=[DecoderFactory()])
        assert reader.get_summary().chunk_indexes  # Foxglove needs the index in a large file
        images = list(reader.iter_decoded_messages(topics=["/camera"]))
    assert len(images) == 30
    assert (images[0].schema.name, images[0].decoded_message.format) == (
        "foxglove.CompressedImage",
        "png",
    )


def test_a_newer_or_foreign_recording_is_refused(tmp_path, tub, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(format, "VERSION", format.VERSION + 1)
        toddle("teach", tmp_path / "a", tub, "--part", "0:2%", "--record", tmp_path / "new.mcap")
    assert "newer Toddle" in refusal("replay", tmp_path / "new.mcap")
    assert "not an MCAP recording" in refusal("replay", tmp_path / "a")
