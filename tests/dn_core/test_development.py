"""Motivation, maintenance, the other fields, and a researcher's own rules."""

from copy import deepcopy

import numpy as np
import pytest

from toddle.dn_core import (
    Area,
    BrainError,
    Genome,
    Network,
    Rules,
    Zone,
    load,
    rules,
    save,
)

SIGHTS = np.eye(6)


def creature(zone=None, own=None, **genes):
    area = Area(genes.pop("reads", {"eye": 1.0}), genes.pop("writes", ("act",)), **genes)
    return Network(
        Genome({"eye": 6}, {"act": zone or Zone(3)}, {"y": area}), rules=own and {"y": own}
    )


def act(net, sight=0, **keywords):
    return int(net.step({"eye": SIGHTS[sight]}, **keywords).z["act"].argmax())


def test_pain_suppresses_a_habit_and_sweet_keeps_it():
    hurt, pleased = creature(), creature()
    for net, feeling in ((hurt, "pain"), (pleased, "sweet")):
        act(net, teach={"act": [0, 1, 0]})
        act(net, learn=True, **{feeling: 1.0})
    assert (act(hurt) != 1, act(pleased)) == (True, 1)


def test_pain_reaches_back_over_its_span_and_no_further():
    net = creature(pain_span=2)
    for sight in range(4):
        act(net, sight, teach={"act": [0, 1, 0]})
    net.feel(pain=1)
    assert [act(net, sight) == 1 for sight in range(4)] == [True, True, False, False]


def test_it_babbles_every_action_but_one_that_has_hurt():
    net = creature(Zone(3, babble=1.0), pain_span=1)
    act(net, teach={"act": [0, 1, 0]})
    net.feel(pain=1)
    act(net, teach={"act": [1, 0, 0]}, learn=True)
    assert {act(net, learn=True) for _ in range(40)} == {0, 2}


def test_pain_and_sweet_speed_learning():
    calm, aroused = (creature(recruit_below=0.5) for _ in range(2))
    for net, sweet in ((calm, 0), (aroused, 0.5)):
        net.step({"eye": SIGHTS[0]}, learn=True)
        net.step({"eye": SIGHTS[0] + SIGHTS[1]}, learn=True, sweet=sweet)
    assert (calm.weights("y", "eye")[0, 1], aroused.weights("y", "eye")[0, 1]) == (0.5, 0.75)


def test_with_its_senses_cut_it_runs_through_what_it_has_seen():
    net = creature(writes=("eye",))
    for sight in (0, 3, 1, 4, 2):
        act(net, sight, learn=True)
    net.reset()
    first = net.step({"eye": SIGHTS[0]})
    assert [out.x["eye"].argmax() for out in (first, *(net.dream() for _ in range(3)))] == [
        3,
        1,
        4,
        2,
    ]


def test_a_prior_settles_a_close_contest_for_what_is_common():
    between = SIGHTS[0] + 1.1 * SIGHTS[1]
    for prior, winner in ((0, 1), (0.05, 0)):
        net = creature(prior=prior)
        for sight in [0] * 10 + [1]:
            act(net, sight, learn=True)
        assert net.step({"eye": between}).winners["y"].tolist() == [winner]
        assert net.step({"eye": SIGHTS[0]}).match["y"] == pytest.approx(1)


def test_a_synapse_is_trimmed_while_it_is_unreliable_and_then_grows_back():
    net, random = creature(maintenance=True, recruit_below=-1), np.random.default_rng(0)
    for restless, steps in ((0, 60), (5, 600)):
        for _ in range(steps):
            net.step({"eye": 1 + SIGHTS[restless] * random.normal()}, learn=True)
        assert net.synapses("y", "eye").tolist() == [(1 - SIGHTS[restless]).tolist()]


def test_the_kernel_for_trimmed_synapses_ranks_as_its_twin_does():
    random = np.random.default_rng(0)
    net = creature(reads={"eye": 2.0, "act": 1.0}, maintenance=True, capacity=5, winners=5)
    for _ in range(400):
        net.step(
            {"eye": random.normal(size=6) * np.arange(1, 7)}, {"act": np.eye(3)[random.integers(3)]}
        )
    weights, factors = (
        np.hstack([of("y", it) for it in ("act", "eye")]) for of in (net.weights, net.synapses)
    )
    assert 0 < factors.mean() < 1
    for pattern in random.normal(size=(20, 9)).astype(np.float32):
        net.impose({"act": pattern[:3]})
        twin = rules.trimmed_match(
            weights, factors, pattern, np.array([0, 3, 9]), np.array([1, 2]) / 3
        )
        assert (
            net.step({"eye": pattern[3:]}).winners["y"].tolist() == rules.rank(twin, 5)[0].tolist()
        )


def test_rules_of_ones_own_take_the_place_of_the_usual(tmp_path):
    own = Rules(
        match=lambda weights, pattern, *_: 1 - abs(weights - pattern).sum(axis=1),
        recruit=lambda matches, _: matches[0] < 0,
        adapt=lambda weights, pattern, _: np.maximum(weights, pattern),
    )
    net = creature(own=own)
    for brightness in (1, 1.5, 5):  # all the same, to a cosine
        net.step({"eye": brightness * SIGHTS[0]}, learn=True)
    assert net.weights("y", "eye")[:, 0].tolist() == [1.5, 5]
    save(net, tmp_path / "a.brain")
    assert load(tmp_path / "a.brain", {"y": own}).network.digest() == net.digest()
    with pytest.raises(BrainError, match="rules of its own"):
        load(tmp_path / "a.brain")


def test_a_saved_a_copied_and_an_undone_network_all_go_on_as_the_first(tmp_path):
    def live(net, seed):
        random = np.random.default_rng(seed)
        for _ in range(60):
            net.step(
                {"eye": random.random(6) ** 4}, learn=True, pain=random.random() < 0.1, sweet=0.1
            )
        return net.digest()

    genes = {
        "reads": {"eye": 3.0, "y": 1.0},
        "writes": ("act", "eye"),
        "winners": 3,
        "recruit_below": 0.6,
    }
    net = creature(
        Zone(3, reads={"act": 0.1}, babble=0.2), **genes, pain_span=4, sweet_span=2, curiosity=0.5
    )
    before = live(net, 0)
    save(net, tmp_path / "a.brain")
    twins = deepcopy(net), load(tmp_path / "a.brain").network
    for each in (net, *twins):
        lesson = each.begin_lesson()
    after = live(net, 1)
    assert [live(twin, 1) for twin in twins] == [after, after]
    net.forget(lesson)
    assert net.digest() == before
