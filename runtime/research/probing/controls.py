"""What else could have given the probe its answer."""

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA

from .samples import Array, Matrix, firing_matrix, shifted

HISTORY = 16  # ticks
COMPONENTS = 32  # of a dense input, for each tick of its history
MAX_UNTRAINED = 4_096


def history(inputs: Matrix, episode: Array) -> Matrix:
    """The latest inputs side by side, with zeros for those before the episode began."""
    if not sparse.issparse(inputs) and min(inputs.shape) > COMPONENTS:
        inputs = PCA(COMPONENTS, random_state=0).fit_transform(inputs)
    lags = (shifted(episode, -ago) for ago in range(HISTORY))
    parts = [inputs[earlier] * known[:, None] for earlier, known in lags]
    return sparse.hstack(parts, "csr") if sparse.issparse(inputs) else np.hstack(parts)


def untrained(inputs: Matrix, firing: Matrix) -> Matrix:
    """An area with random weights, and as many neurons and winners as the one that fired so."""
    neurons = min(firing.shape[1], MAX_UNTRAINED)
    winners = int(np.clip(round(firing.nnz / firing.shape[0]), 1, neurons))
    weights = np.random.default_rng(0).standard_normal((inputs.shape[1], neurons), np.float32)
    blocks = (inputs[start : start + 1_024] @ weights for start in range(0, inputs.shape[0], 1_024))
    best = np.vstack([np.argpartition(block, -winners)[:, -winners:].copy() for block in blocks])
    return firing_matrix(best.ravel(), np.ones(best.size), np.full(len(best), winners), neurons)
