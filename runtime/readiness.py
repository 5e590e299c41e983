"""Getting a process ready to keep time."""

import gc
import sys

from ..dn_core.network import compile_kernels
from .agent.agent import BLAS


def get_ready() -> None:
    """Do now what would otherwise make a tick late."""
    compile_kernels()
    BLAS.limit(limits=1)  # between ticks too, for the encoders' thread
    gc.freeze()  # a full collection of what the libraries hold takes several ticks
    sys.setswitchinterval(0.001)
