"""Measurements that are too slow, or too dependent on the machine, to be tests.

Run one from the root, as `python -m benchmarks.NAME`. They borrow the tests' stand-ins.
"""

import os
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
