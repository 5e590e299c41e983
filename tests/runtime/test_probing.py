"""Probes, on made-up activations with a known answer."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest
from scipy import sparse
from support.cli import free_address, refusal, toddle
from support.manual import blocks, commands, typed
from support.tubs import write_tub

from toddle.runtime.recording import Recording
from toddle.runtime.research.probing import arrays, controls, probes, runs
from toddle.runtime.research.probing.samples import Samples
from toddle.runtime.research.probing.study import HISTORY, MAJORITY, OURS, RAW, study

EPISODE = np.repeat(np.arange(40), 50)
TUTORIAL = "tutorials/probes.md"


def noise(columns, seed=0):
    return np.random.default_rng(seed).standard_normal((len(EPISODE), columns), np.float32)


def probed(tmp_path, **saved):
    np.savez(tmp_path / "a.npz", **{"episode": EPISODE} | saved)
    return toddle("probe", tmp_path / "a.npz", "--out", tmp_path)


def test_it_finds_a_planted_linear_signal(tmp_path):
    x = noise(30)
    names = np.array(["<b>a</b>", "$\\b$", "c"])[(x @ noise(3, 1)[:30]).argmax(axis=1)]
    found = probed(tmp_path, activations=x, target=names)
    assert found["linear"] > 0.9 > 0.5 > found["majority"]
    assert all(control["beaten"] for control in found["controls"].values())
    assert "data:image/png" in (tmp_path / "probe.html").read_text()


def test_only_three_layers_find_an_xor(tmp_path):
    x = noise(20)
    found = probed(tmp_path, activations=x, target=(x[:, 3] > 0) ^ (x[:, 7] > 0))
    assert found["nonlinear"] > 0.9
    assert found["linear"] < 0.6


def test_activations_that_only_name_the_episode_score_at_chance(tmp_path):
    target = np.random.default_rng(0).permutation(np.arange(40) % 4)[EPISODE]
    found = probed(tmp_path, activations=noise(64)[EPISODE] + 0.1 * noise(64, 1), target=target)
    assert max(found["linear"], found["nonlinear"]) < 0.4
    assert found["verdict"].startswith("Nothing was found")


def test_a_memory_of_the_input_beats_the_input_but_not_its_history():
    inputs = noise(2)
    earlier = np.roll(inputs, 3, axis=0)
    samples = Samples(
        earlier + 0.3 * noise(2, 1),
        earlier[:, :1] > 0,
        EPISODE,
        inputs,
        scored=np.arange(2_000) % 50 >= 3,
    )
    found = study(samples, tested=500)
    assert found.score(OURS).value > 0.85
    assert [found.beats(it) for it in (MAJORITY, RAW, HISTORY)] == [True, True, False]


def test_history_stays_within_an_episode_even_when_episodes_take_turns():
    past = controls.history(np.arange(1.0, 7)[:, None], np.array([0, 1, 0, 1, 0, 1]))
    assert past[:, :3].tolist() == [
        [1, 0, 0],
        [2, 0, 0],
        [3, 1, 0],
        [4, 2, 0],
        [5, 3, 1],
        [6, 4, 2],
    ]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("density", [0.01, 1])
def test_arrays_are_read_in_pieces_and_sparse_ones_stay_sparse(
    tmp_path, monkeypatch, order, density
):
    monkeypatch.setattr(arrays, "CHUNK", 5_000)
    x = noise(40) * (np.random.default_rng(0).random((2_000, 40)) < density)
    np.savez_compressed(
        tmp_path / "a.npz", activations=np.asarray(x, order=order), target=EPISODE, episode=EPISODE
    )
    read = arrays.read(tmp_path / "a.npz", "target").activations
    assert sparse.issparse(read) == (density < 1)
    assert (sparse.csr_array(read).toarray() == x).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"episode": EPISODE // 20}, "too few episodes"),
        ({"target": 0 * EPISODE}, "constant"),
        ({"target": EPISODE[1:]}, "differ in length"),
        ({"activations": np.full(2_000, np.nan)}, "NaN"),
        ({"activations": np.array([{}] * 2_000)}, "plain numbers"),
    ],
)
def test_what_cannot_be_probed_is_refused_with_its_cause(tmp_path, change, cause):
    np.savez(
        tmp_path / "a.npz",
        **{"activations": noise(3), "target": EPISODE % 2, "episode": EPISODE} | change,
    )
    assert cause in refusal("probe", tmp_path / "a.npz")


@pytest.fixture
def drive(tmp_path):
    """A brain, and a recording of six short lessons in following a line."""
    tubs = [write_tub(tmp_path / f"tub{n}", 60) for n in range(6)]
    toddle("teach", tmp_path / "a.brain", *tubs, "--record", tmp_path / "a.mcap")
    return tmp_path / "a.brain", tmp_path / "a.mcap", tubs


def test_a_recording_is_probed_and_its_brain_is_harmed_only_in_a_copy(drive, tmp_path, monkeypatch):
    monkeypatch.setattr(probes, "ROUNDS", 1)
    brain, recording, _ = drive
    assert "steering" in refusal("probe", recording)
    before = brain.read_bytes()
    found = toddle("probe", recording, "--target", "steering", "--brain", brain, "--out", tmp_path)
    assert found["linear"] > 2 * found["majority"]
    assert len(found["controls"]) == 5
    assert found["intervention"]["swapped"] > 0
    assert brain.read_bytes() == before


def test_a_stream_gives_the_firing_that_its_recording_does(drive, tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "SILENCE_S", 30)
    address = free_address()
    with ThreadPoolExecutor() as pool:
        heard = pool.submit(runs.gather, runs.streamed(address, 300), address, "steering", "tub")
        toddle("teach", tmp_path / "b.brain", *drive[2], "--publish", address)
    kept = runs.gather(islice(runs.recorded(Recording(drive[1])), 300), "", "steering", "tub")
    live, recorded = heard.result()[0], kept[0]
    assert (live.target == recorded.target).all()
    assert abs(live.activations - recorded.activations).max() < 1e-3


def test_the_tutorial_finds_the_robots_side_of_the_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(probes, "ROUNDS", 2)
    (teach, probe), [collect] = commands(TUTORIAL), blocks(TUTORIAL, "python")
    typed(teach)
    exec(collect, {})
    found = toddle(*probe)
    assert found["linear"] > 0.85 > 0.5 > found["majority"]
    assert found["controls"][RAW]["value"] > 0.85
