from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from toddle.dn_core import Area, Genome, InputError, Network, Zone, load, rules, save

AREAS = {
    "plain": Area({"eye": 1.0}, ("act", "eye"), winners=3, recruit_below=0.8, pain_span=3),
    "lateral": Area({"eye": 1.0, "lateral": 0.2}, ("act",), winners=2, recruit_below=0.8),
    "inhibited": Area({"eye": 1.0}, ("act",), winners=8, recruit_below=0.8, inhibition=0.1),
    "trimmed": Area({"eye": 1.0}, ("act",), recruit_below=0.8, maintenance=True),
    "local": Area({"eye": 1.0}, ("act",), recruit_below=0.8, attends="act"),
}


def newborn(*areas):
    return Network(Genome({"eye": 132}, {"act": Zone(4)}, {it: AREAS[it] for it in areas}))


def teach(net, seed, steps=12, *, harshly=False):
    random = np.random.default_rng(seed)
    net.begin_lesson()
    net.reset()
    for _ in range(steps):
        x, taught = {"eye": random.random(132) ** 2}, {"act": np.eye(4)[random.integers(4)]}
        if harshly:
            net.overrule(x, taught, least=0.6)
        net.step(x, taught, pain=harshly * 0.5)


@given(st.lists(st.booleans(), min_size=1, max_size=5), st.sampled_from([12, 300]))
def test_a_network_that_forgets_lessons_is_one_that_never_had_them(kept, steps):
    every, some = (newborn("plain", "inhibited", "trimmed", "local") for _ in range(2))
    for seed, keep in enumerate(kept):
        for net in (every, some)[: 1 + keep]:
            teach(net, seed, steps if seed < 2 else 12)
    gone = [n for n, keep in enumerate(kept, 1) if not keep]
    for lesson in gone:
        every.forget(lesson)
    x = {"eye": np.linspace(0, 1, 132)}
    for _ in ("hidden", "purged"):
        assert (every.digest(), every.neurons) == (some.digest(), some.neurons)
        assert every.step(x).response["act"] == pytest.approx(
            some.step(x).response["act"], abs=1e-5
        )
        every.purge(gone)


@given(st.permutations(range(1, 5)), st.permutations(range(1, 5)))
def test_corrections_and_pain_come_out_and_go_back_in_any_order(tmp_path_factory, out, back):
    net, digests = newborn("plain", "lateral"), []
    for seed in range(4):
        digests.append(net.digest())
        teach(net, seed, harshly=True)
    whole, twin = net.digest(), deepcopy(net)
    for lesson in (4, 3, 2, 1):
        twin.forget(lesson)
        assert twin.digest() == digests[lesson - 1]

    for lesson in out:
        net.forget(lesson)
    save(net, path := tmp_path_factory.mktemp("net") / "a")
    net = load(path).network
    for lesson in back:
        net.restore(lesson)
    assert net.links("plain", "act").tolist() == teach_again().links("plain", "act").tolist()
    net.forget(2)
    before = net.digest()
    net.purge([2])
    assert net.digest() == before != whole


def teach_again():
    net = newborn("plain", "lateral")
    for seed in range(4):
        teach(net, seed, harshly=True)
    return net


def test_a_lesson_leaves_older_neurons_as_they_were():
    net = newborn(*AREAS)
    teach(net, 0, 40)
    before = {
        area: (net.weights(area, "eye").copy(), net.links(area, "act").copy()) for area in AREAS
    }
    teach(net, 0, 40)
    for area, (weights, links) in before.items():
        assert net.weights(area, "eye")[: len(weights)].tolist() == weights.tolist()
        assert net.links(area, "act")[: len(links)].tolist() == links.tolist()
    with pytest.raises(InputError, match="no forgotten lesson 1"):
        net.restore(1)


def test_winners_that_are_alike_share_their_firing_by_how_much_each_was_taught():
    twins_and_another = np.float32([[1, 0], [1, 0], [0, 1]])
    rates = rules.settle(twins_and_another, np.float32([1, 1, 0]), np.float32([0.001, 0.1, 0.1]))
    assert rates == pytest.approx([0.99, 0.01, 0], abs=0.002)


def test_an_area_that_can_never_learn_from_its_calls_says_so(caplog):
    net = Network(Genome({"eye": 2}, {"act": Zone(2)}, {"idle": Area({"eye": 1.0})}))
    for _ in range(2):
        net.step({"eye": [1, 0]}, {"act": [1, 0]})
    assert caplog.text.count("learn=True") == 1


def test_a_network_takes_memory_for_what_it_holds_and_not_for_its_capacity(monkeypatch):
    """As on Windows, where a mapping counts from the start."""
    monkeypatch.setattr("toddle.dn_core.table.LENDS_PAGES", False)
    area = Area({"eye": 1.0}, ("act",), capacity=100_000_000)
    net = Network(Genome({"eye": 100_000}, {"act": Zone(1)}, {"see": area}))
    eyes = np.eye(9, 100_000)
    for eye in eyes:
        net.step({"eye": eye}, {"act": [1]})
    assert (net.weights("see", "eye") == eyes).all()
