import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from toddle.dn_core import Area, BrainError, Genome, Network, Zone, load, log, patches, save

GENOME = Genome(
    {"eye": 140},
    {"act": Zone(4)},
    {"see": Area({"eye": 1.0, "act": 0.3, "see": 0.2}, ("act", "eye"), 330, 3, 0.9)},
)


def live(net, seed, steps):
    random = np.random.default_rng(seed)
    lessons = ((random.random(140) ** 4, np.eye(4)[random.integers(4)]) for _ in range(steps))
    return [net.step({"eye": eye}, {"act": act}).response["act"].tolist() for eye, act in lessons]


def test_a_reloaded_network_goes_on_exactly_as_one_that_never_stopped(tmp_path):
    net = Network(GENOME, seed=5)
    live(net, 0, 300)
    save(net, tmp_path / "a.brain", {"note": "kept"})
    again, notes, *_ = load(tmp_path / "a.brain")
    assert live(again, 1, 100) == live(net, 1, 100)
    assert (again.digest(), again.genome, notes) == (net.digest(), GENOME, {"note": "kept"})


@given(place=st.floats(0, 0.999), cut=st.booleans())
def test_any_damage_is_refused_by_name(tmp_path_factory, place, cut):
    path, net = tmp_path_factory.mktemp("store") / "hurt.brain", Network(GENOME)
    live(net, 0, 2)
    save(net, path)
    data = bytearray(path.read_bytes())
    data[at := int(place * len(data))] ^= 0x55
    path.write_bytes(data[:at] if cut else data)
    with pytest.raises(BrainError, match=r"hurt\.brain"):
        load(path)


def test_a_newer_format_and_a_foreign_file_are_told_apart(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(log, "VERSION", log.VERSION + 1)
        save(Network(GENOME), tmp_path / "new.brain")
    safetensors.numpy.save_file({"w": np.ones(3)}, tmp_path / "model.brain")
    with pytest.raises(BrainError, match="newer Toddle"):
        load(tmp_path / "new.brain")
    with pytest.raises(BrainError, match="another kind"):
        load(tmp_path / "model.brain")


def test_pieces_and_the_changes_between_them_add_up_to_the_network(monkeypatch):
    monkeypatch.setattr(patches, "PIECE_BYTES", 50_000)
    net, copy, written = Network(GENOME), Network(GENOME), []
    live(net, 0, 300)
    net.take_changes()
    for seed, piece in enumerate(net.pieces(), 1):
        live(net, seed, 5)
        written += [piece, net.take_changes()]
    copy.apply(written)
    assert (copy.digest(), len(written) > 10) == (net.digest(), True)
