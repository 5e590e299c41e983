import numpy as np
import pytest
from support.cli import refusal, toddle
from support.listening import GLIDES_HZ, hear, joined, say, write_words

from toddle.runtime.brain import Brain
from toddle.sensors.files import clips
from toddle.sensors.senses import SOUND_HZ


@pytest.fixture(scope="module")
def brain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hearing")
    toddle("teach", folder / "a.brain", write_words(folder / "words"))
    return folder / "a.brain"


@pytest.mark.parametrize(
    "form",
    [
        {"hz": 8_000, "subtype": "PCM_U8"},
        {"hz": 44_100, "channels": 2, "subtype": "PCM_24", "suffix": "flac"},
        {"hz": 48_000, "channels": 6, "subtype": "FLOAT", "suffix": "WAV"},
    ],
)
def test_words_are_the_same_at_any_rate_depth_or_channel_count(brain, tmp_path, form):
    folder = write_words(tmp_path, range(10, 12), **form)
    (folder / "go/broken.wav").write_bytes(b"RIFF")
    result = toddle("test", brain, folder)
    assert (result["scores"]["word"], result["skipped"]) == ({"count": 8, "accuracy": 1}, 1)


def test_words_are_found_in_a_noisy_stream_and_none_in_noise_alone(brain):
    words = [*GLIDES_HZ] * 2
    stream, _ = joined([say(word, 20 + n) for n, word in enumerate(words)], 0.004)
    assert [word for _, word in hear(Brain.load(brain), stream)] == words
    noise = np.random.default_rng(0).normal(0, 0.02, 60 * SOUND_HZ)
    noise[: 20 * SOUND_HZ] /= 20  # then a fan is switched on
    assert hear(Brain.load(brain), noise.astype(np.float32)) == []


def test_a_word_that_looks_like_a_formula_stays_text_in_the_predictions(tmp_path):
    words = write_words(tmp_path / "words", range(1))
    (words / "go").rename(words / "=1+1")
    toddle("teach", tmp_path / "a.brain", words)
    toddle("test", tmp_path / "a.brain", words, "--predictions", tmp_path / "p.csv")
    assert "'=1+1/0.wav,word,'=1+1,'=1+1" in (tmp_path / "p.csv").read_text()


def test_a_folder_one_level_too_high_is_not_taken_for_words(tmp_path):
    write_words(tmp_path / "all/teach", range(1))
    assert "all/teach" in refusal("teach", tmp_path / "a.brain", tmp_path / "all")


def test_five_real_examples_a_word_are_enough(shared, tmp_path):
    for split, takes in (("teach", range(5, 10)), ("test", range(5))):
        for path, word in clips.clips(shared / "spoken-digits" / split):
            if path.stem in {f"jackson_{take}" for take in takes}:
                (tmp_path / split / word).mkdir(parents=True, exist_ok=True)
                (tmp_path / split / word / path.name).symlink_to(path)
    toddle("teach", tmp_path / "a.brain", tmp_path / "teach")
    assert (
        toddle("test", tmp_path / "a.brain", tmp_path / "test")["scores"]["word"]["accuracy"] >= 0.9
    )
