"""A learning rule of one's own: does a neuron need to grow set in its ways?"""

import numpy as np


def steady(ages):
    """Each lesson counts for half, however old the neuron is. A newborn still copies its input."""
    return np.maximum(1 / ages, 0.5)
