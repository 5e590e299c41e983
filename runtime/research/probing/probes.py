"""The two probes: one linear layer, and three with ReLUs between."""

from copy import deepcopy

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from .samples import Array, Matrix

HIDDEN = {"linear": (), "nonlinear": (96, 96)}
BATCHES = 100  # in a round of training, at least
ROUNDS, PATIENCE = 50, 4
MOST_ROWS = 20_480  # that are copied out at once


def prepared(features: Matrix) -> tuple[Matrix, Array]:
    """Scaled, and the columns that are kept: in a sparse matrix, those that are ever active.

    No label is used, so the test learns nothing from this.
    """
    if not sparse.issparse(features):
        return StandardScaler().fit_transform(features), np.arange(features.shape[1])
    used = np.union1d(features.indices, [0])
    return sparse.csr_array(MaxAbsScaler().fit_transform(features[:, used])), used


def fit(kind: str, features: Matrix, labels: Array, train: Array, watch: Array) -> MLPClassifier:
    """Adam on the `train` rows, kept as it was at its best on the `watch` rows."""
    thin, batch = sparse.issparse(features), int(np.clip(len(train) // BATCHES, 32, 2_048))
    probe = MLPClassifier(
        HIDDEN[kind],
        alpha=0 if thin else 0.1,
        batch_size=batch,
        learning_rate_init=0.03 if thin and kind == "linear" else 0.005,
        shuffle=False,
        random_state=0,
    )
    piece = MOST_ROWS // batch * batch
    random, known = np.random.default_rng(0), np.arange(labels.max() + 1)
    best, best_score, best_loss, stale = probe, -1.0, np.inf, 0
    for _ in range(ROUNDS):
        rows = np.resize(
            random.permutation(train), max(len(train), BATCHES * batch) // batch * batch
        )
        for some in np.split(rows, range(piece, len(rows), piece)):
            probe.partial_fit(features[some], labels[some], classes=known)
        chances = probe.predict_proba(features[watch])
        score = np.mean(chances.argmax(axis=1) == labels[watch])
        loss = -np.log(chances[np.arange(len(watch)), labels[watch]] + 1e-9).mean()
        stale = 0 if score > best_score + 0.002 or loss < best_loss - 0.01 else stale + 1
        best_loss = min(best_loss, loss)
        if score > best_score:
            best, best_score = deepcopy(probe), score
        if stale == PATIENCE:
            break
    return best


def reliance(probe: MLPClassifier, features: Matrix) -> NDArray[np.float64]:
    """For each neuron, how far it moves a linear probe's scores, on average."""
    weights = probe.coefs_[0]
    reach = np.ptp(weights, axis=1) if weights.shape[1] > 1 else abs(weights[:, 0])
    return np.asarray(reach * abs(features).mean(axis=0), np.float64)
