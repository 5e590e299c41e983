"""Made-up sources and stand-ins, shared by the tests and the benchmarks."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
SHARED = Path(os.environ.get("TODDLE_DATA", ROOT.parent / "shared" / "data"))
