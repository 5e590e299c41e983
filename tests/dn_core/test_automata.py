"""The paper's central claim: one lesson for each transition, and then no error."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from toddle.dn_core import Area, Genome, Network, Zone


def codes(count, size, ones, random):
    chosen = set()
    while len(chosen) < count:
        chosen.add(tuple(np.sort(random.choice(size, ones, replace=False))))
    return np.array([np.isin(np.arange(size), code) for code in sorted(chosen)], np.float32)


@given(
    states=st.integers(1, 25),
    symbols=st.integers(1, 12),
    ones=st.sampled_from([1, 5]),
    seed=st.integers(0, 2**32),
)
def test_any_automaton_taught_once_in_any_order_runs_with_no_error(states, symbols, ones, seed):
    random = np.random.default_rng(seed)
    state, symbol = codes(states, 25, ones, random), codes(symbols, 12, ones, random)
    table = random.integers(states, size=(states, symbols))
    area = Area({"symbol": 1.0, "state": 1.0}, ("state",))
    net = Network(Genome({"symbol": 12}, {"state": Zone(25, ones)}, {"control": area}), seed)
    for q, s in random.permutation(list(np.ndindex(table.shape))):
        net.impose({"state": state[q]})
        net.step({"symbol": symbol[s]}, teach={"state": state[table[q, s]]})

    assert net.neurons["control"] == table.size
    q = 0
    net.impose({"state": state[q]})
    for s in random.integers(symbols, size=100):
        q = table[q, s]
        assert np.array_equal(net.step({"symbol": symbol[s]}).z["state"], state[q])
