import shutil
import subprocess

import av
import numpy as np
import pytest
import soundfile
import soxr
from support.cli import eventually, refusal, toddle
from support.listening import GLIDES_HZ, hear, joined, say, write_words
from support.live import running

from toddle import open as open_brain
from toddle.runtime.brain import Brain
from toddle.sensors.files.folders import examples
from toddle.sensors.senses import SOUND_HZ


@pytest.fixture(scope="module")
def brain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hearing")
    toddle("teach", folder / "a.brain", write_words(folder / "words"), "--config", "words-raw")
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
        for path, word, _ in examples(shared / "spoken-digits" / split):
            if path.stem in {f"jackson_{take}" for take in takes}:
                (tmp_path / split / word).mkdir(parents=True, exist_ok=True)
                (tmp_path / split / word / path.name).symlink_to(path)
    toddle("teach", tmp_path / "a.brain", tmp_path / "teach")
    assert (
        toddle("test", tmp_path / "a.brain", tmp_path / "test")["scores"]["word"]["accuracy"] >= 0.9
    )


def spoken(text, seed=0):
    """eSpeak's voice, at a pace and pitch that depend on the seed."""
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng on PATH")
    options = "-s", str(140 + 7 * (seed % 5)), "-p", str(40 + 4 * seed)
    wav = subprocess.check_output(["espeak-ng", "--stdout", *options, text])
    samples = np.trim_zeros(np.frombuffer(wav[44:], "<i2")) / np.float32(2**16)
    return soxr.resample(samples, 22_050, SOUND_HZ)


def play(call, stream, *values, block=1_000):
    answers = (call(*values, sound=stream[at : at + block]) for at in range(0, len(stream), block))
    return [it["word"] for it in answers if "word" in it]


@pytest.fixture(scope="module")
def listener(tmp_path_factory):
    with open_brain(tmp_path_factory.mktemp("ear") / "a.brain") as brain:
        for word in ("stop", "go", "left"):
            brain.lesson(word)
            play(brain.teach, joined([spoken(word, n) for n in range(3)], 3e-4)[0], {"word": word})
        brain.reset()
        yield brain


@pytest.mark.parametrize("block", [160, 533, 20_000])
def test_the_pretrained_ear_names_taught_words_and_no_others_in_blocks_of_any_length(
    listener, block
):
    stream, _ = joined([spoken(word, 4) for word in ("left", "yes", "stop", "window", "go")], 3e-4)
    listener.reset()
    assert play(listener.predict, stream, block=block) == ["left", "stop", "go"]


def test_stop_is_heard_in_steady_noise_and_in_most_sentences(listener):
    def heard(text, noise=3e-4):
        listener.reset()
        return play(listener.predict, joined([spoken(text, 3)], noise)[0])

    assert heard("stop", 0.02) == ["stop"]
    sentences = (
        "would you stop over there",
        "now stop please",
        "okay stop now",
        "you must stop here",
    )
    assert sum(heard(text) == ["stop"] for text in sentences) >= 3


def test_a_word_just_taught_is_not_then_obeyed_and_a_breath_before_it_is_not_learned(tmp_path):
    breath = np.random.default_rng(0).normal(0, 0.003, 5_000).astype(np.float32)
    with open_brain(tmp_path / "a.brain", "words-raw") as brain:
        play(brain.teach, joined([breath, say("go")], 1e-4)[0][:-8_000], {"word": "go"})
        assert play(brain.predict, np.zeros(SOUND_HZ, np.float32)) == []
        assert play(brain.predict, joined([breath, say("go", 1)], 1e-4)[0]) == ["go"]


def test_teaching_says_when_it_heard_nothing(tmp_path):
    words = write_words(tmp_path / "words", range(1))
    soundfile.write(
        words / "go/0.wav", np.random.default_rng(0).normal(0, 0.01, SOUND_HZ), SOUND_HZ
    )
    result = toddle("teach", tmp_path / "a.brain", words, "--config", "words-raw")
    assert (result["nothing_usable"], result["skipped_by_cause"]) == (
        ["go"],
        {"no spoken word in the clip": 1},
    )


@pytest.mark.parametrize(("suffix", "codec"), [("m4a", "aac"), ("webm", "libopus"), ("mp4", "aac")])
def test_a_phones_voice_memos_are_read(brain, tmp_path, suffix, codec):
    for word in GLIDES_HZ:
        (tmp_path / word).mkdir()
        with av.open(tmp_path / word / f"memo.{suffix}", "w") as memo:
            stream = memo.add_stream(codec, 48_000, layout="mono")
            frame = av.AudioFrame.from_ndarray(
                np.pad(say(word, 9, 48_000), 24_000)[None], "flt", "mono"
            )
            frame.sample_rate = 48_000
            memo.mux([*stream.encode(frame), *stream.encode(None)])
    assert toddle("test", brain, tmp_path)["scores"]["word"] == {"count": 4, "accuracy": 1}


def test_a_live_run_with_eye_and_ear_beside_the_loop_replays_exactly(tmp_path, duck_video):
    soundfile.write(mic := tmp_path / "mic.wav", joined([spoken("go")], 3e-4)[0], SOUND_HZ)
    options = "--camera", duck_video, "--mic", mic, "--record", tmp_path / "a.mcap"
    with running("live", tmp_path / "a.brain", *options) as live:
        eventually(lambda: live.command("teach", values={"word": "go"}, seconds=60)["ok"])
        eventually(lambda: live.state()["takes"])
        eventually(
            lambda: (
                live.command("teach", values={"thing": "duck"})
                and live.state()["zones"]["thing"]["predicted"] == "duck"
            )
        )
        eventually(lambda: live.state()["zones"]["word"]["predicted"] == "go")
        digest = live.end()["digest"]
    assert toddle("replay", tmp_path / "a.mcap")["digest"] == digest
