"""Getting a process ready to keep time."""

import gc
import sys

from ..dn_core.network import compile_kernels


def get_ready() -> None:
    """Do now what would otherwise make a tick late."""
    compile_kernels()
    gc.freeze()  # a full collection of what the libraries hold takes several ticks
    sys.setswitchinterval(0.001)
