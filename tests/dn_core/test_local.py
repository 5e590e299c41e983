"""Local neurons, and attention in both directions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from toddle.dn_core import Area, Genome, Network, Zone, kernels, rules

ONE = np.eye(3, dtype=np.float32)
LOOKS = np.array([(1, 0.1, 0, 0), (0, 1, 0.2, 0), (0, 0, 0.1, 1)], np.float32)
QUIET = {"place": np.zeros(3), "type": np.zeros(3)}


@pytest.fixture
def net():
    """It is taught each of three things at each of three places."""
    area = Area({"eye": 1.0, "place": 1.0, "type": 1.0}, ("place", "type"), attends="place")
    net = Network(Genome({"eye": 12}, {"place": Zone(3), "type": Zone(3)}, {"parts": area}))
    for place, kind in np.ndindex(3, 3):
        net.impose(lesson := {"place": ONE[place], "type": ONE[kind]})
        net.step({"eye": np.outer(ONE[place], LOOKS[kind]).ravel()}, lesson)
    return net


def test_a_type_finds_its_place_and_a_place_names_its_type_in_a_new_scene(net):
    scene = {"eye": LOOKS[[2, 0, 1]].ravel()}
    for place, kind in enumerate([2, 0, 1]):
        net.impose(QUIET | {"type": ONE[kind]})
        assert net.step(scene).z["place"].argmax() == place
        net.impose(QUIET | {"place": ONE[place]})
        assert net.step(scene).z["type"].argmax() == kind


def test_a_neuron_sees_only_its_own_window_and_shares_no_weights(net):
    assert net.weights("parts", "eye").shape == (9, 4)
    for elsewhere in np.random.default_rng(0).random((5, 8)):
        net.impose(QUIET | {"place": ONE[0]})
        out = net.step({"eye": [*LOOKS[1], *elsewhere]})
        assert (out.winners["parts"].tolist(), out.match["parts"]) == ([1], pytest.approx(1))


@given(seed=st.integers(0, 2**32))
def test_the_kernel_ranks_each_window_as_the_plain_rule_does(seed):
    random = np.random.default_rng(seed)
    weights, windows = (
        random.random((n, 9), np.float32) * (random.random((n, 9)) < 0.6) for n in (40, 4)
    )
    seen, edges = random.integers(4, size=40, dtype=np.int32), np.array([0, 9])
    inverse = kernels.inverse_lengths(weights, edges).ravel()
    _, matches = kernels.scan_windows(weights, inverse, seen, 0, windows, -1, 3)
    for place, window in enumerate(windows):
        _, expected = rules.rank(rules.match(weights[seen == place], window, edges, np.ones(1)), 3)
        np.testing.assert_allclose(matches[place, : len(expected)], expected, atol=1e-6)


def test_a_mistake_in_one_window_bears_a_neuron_whatever_the_youngest_saw_in_another():
    area = Area({"eye": 1.0}, ("place", "type"), attends="place", recruit_below=0.9)
    net = Network(Genome({"eye": 12}, {"place": Zone(3), "type": Zone(3)}, {"parts": area}))
    for place, look, kind in [(0, (1, 0, 0, 0), 0), (1, (1, 0.4, 0, 0), 1), (0, (1, 0.1, 0, 0), 1)]:
        scene = np.outer(ONE[place], look).ravel()
        net.step({"eye": scene}, {"place": ONE[place], "type": ONE[kind]})
    assert net.links("parts", "type").tolist() == ONE[[0, 1, 1]].tolist()


@pytest.mark.parametrize("genes", [{"scans": "place"}, {"yields": False}], ids=str)
def test_a_long_touch_of_one_thing_does_not_rename_the_things_that_are_much_like_it(genes):
    area = Area({"x": 1}, ("type",), winners=8, inhibition=0.1, recruit_below=0.99, **genes)
    network = Network(Genome({"x": 2 * 200}, {"place": Zone(2), "type": Zone(2)}, {"y": area}))
    random, one = np.random.default_rng(0), np.eye(2, dtype=np.float32)
    things = 1 + 0.04 * random.standard_normal((2, 200))
    for kind in np.repeat([0, 1], 60):
        window = things[kind] + 0.25 * random.standard_normal(200)
        network.impose({"place": one[0]})
        network.step({"x": np.tile(window, 2)}, {"place": one[0], "type": one[kind]})
    assert network.links("y", "type").sum(axis=0) == pytest.approx([60, 60])
