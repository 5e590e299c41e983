import numpy as np
import pytest

from toddle.dn_core import rules


def test_winners_fire_by_their_lead_over_the_first_loser():
    ranked = np.array([0.9, 0.7, 0.5], np.float32)
    assert rules.fire(ranked, 2) == pytest.approx([1, 0.5])


def test_equal_matches_all_fire_and_the_elder_is_first():
    neurons, matches = rules.rank(np.full(5, 0.3), 3)
    assert neurons.tolist() == [0, 1, 2]
    assert rules.fire(matches, 2).tolist() == [1, 1]


def test_the_learning_rate_is_a_mean_and_then_forgets():
    rates = rules.learning_rate(np.array([1, 20, 110, 200, 2_200]))
    assert rates == pytest.approx([1, 1 / 20, 2 / 110, 3 / 200, 4 / 2_200])


def test_silence_matches_only_silence():
    weights, edges, shares = np.array([[0, 0], [1, 0]], np.float32), np.array([0, 2]), np.ones(1)
    assert rules.match(weights, np.zeros(2, np.float32), edges, shares).tolist() == [1, 0]
    assert rules.match(weights, weights[1], edges, shares).tolist() == [0, 1]
