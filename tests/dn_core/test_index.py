"""The kernels, held to their NumPy twin."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from toddle.dn_core import kernels, rules
from toddle.dn_core.index import Index
from toddle.dn_core.matchers import Query


def vectors(random, count, size, kind):
    if kind == "smooth":  # like pictures, so that most neurons are skipped
        rows = random.standard_normal((count, 6)) @ random.standard_normal((6, size))
        return (rows + 0.2 * random.standard_normal((count, size))).astype(np.float32)
    if kind == "ties":
        return random.integers(0, 2, (7, size))[random.integers(7, size=count)].astype(np.float32)
    scales = 10.0 ** random.integers(-15, 15, (count, 1)) * (random.random((count, 1)) > 0.05)
    return (scales * random.standard_normal((count, size))).astype(np.float32)


@settings(max_examples=60)
@given(
    neurons=st.sampled_from([1, 9, 300, 900]),
    fields=st.lists(st.sampled_from([1, 4, 130, 300]), min_size=1, max_size=3),
    count=st.sampled_from([1, 2, 9, 33]),
    kind=st.sampled_from(["smooth", "ties", "wild"]),
    seed=st.integers(0, 2**32),
)
def test_the_search_finds_what_a_plain_scan_finds(neurons, fields, count, kind, seed):
    random = np.random.default_rng(seed)
    edges, shares = np.cumsum([0, *fields]), random.dirichlet(np.ones(len(fields)))
    weights, queries = np.split(vectors(random, neurons + 8, edges[-1], kind), [neurons])
    index = Index(edges, shares, neurons, seed)
    index.update(weights, np.arange(neurons))
    for query in queries:
        changed = random.integers(neurons, size=1)
        weights[changed] += query
        index.update(weights, changed)

        found, matches = index.rank(weights, Query(query, np.zeros(neurons), min(count, neurons)))

        expected, expected_matches = rules.rank(rules.match(weights, query, edges, shares), count)
        assert found.tolist() == expected.tolist()
        np.testing.assert_allclose(matches, expected_matches, atol=1e-6)


def test_the_compiled_learning_is_the_rule_at_every_age():
    random, ages = np.random.default_rng(0), np.arange(1, 3_000)
    weights, pattern = np.split(vectors(random, len(ages) + 1, 5, "smooth"), [-1])
    firing = 2 * random.random(len(ages), np.float32)
    rates = np.minimum(firing * rules.learning_rate(ages), 1)
    expected = rules.adapt(weights, pattern[0], rates)
    np.testing.assert_allclose(kernels.learn(weights, ages, ages - 1, pattern[0], firing), rates)
    np.testing.assert_allclose(weights, expected, atol=1e-6)


def test_it_stays_exact_while_neurons_come_and_go_and_the_basis_is_renewed():
    random, edges, shares = np.random.default_rng(0), np.array([0, 140]), np.ones(1)
    every, index = vectors(random, 1_100, 140, "smooth"), Index(edges, shares, 1_100, 0)
    before = 0
    for count in [*range(1, 516), 100, *range(101, 1_028), 1_000, *range(1_001, 1_100)]:
        every[changed := random.integers(count)] += 0.5 * every[random.integers(1_100)]
        index.update(weights := every[:count], np.array([changed, *range(before, count)]))
        query, before = every[random.integers(1_100)], count
        expected, _ = rules.rank(rules.match(weights, query, edges, shares), 3)
        assert (
            index.rank(weights, Query(query, np.zeros(0), min(3, len(weights))))[0].tolist()
            == expected.tolist()
        )


@given(first=st.integers(0, 899), floor=st.sampled_from([-np.inf, 0.8, 0.9, 1.1]))
def test_it_can_rank_only_the_younger_neurons_or_only_those_above_a_floor(first, floor):
    random, edges, shares = np.random.default_rng(first), np.array([0, 200]), np.ones(1)
    weights = (random.random((901, 6)) @ random.normal(size=(6, 200))).astype(np.float32)
    query, weights, count = weights[-1], weights[:-1], min(40, 900 - first)
    (index := Index(edges, shares, 900, 0)).update(weights, np.arange(900))
    expected, matches = rules.rank(rules.match(weights[first:], query, edges, shares), count)
    found, theirs = index.rank(weights, Query(query, np.zeros(0), count, first, floor))
    assert found[theirs > floor].tolist() == (first + expected[matches > floor]).tolist()
