"""100 SIGKILLs at random moments of teaching. One that leaves a bad brain ends the run."""

import random
import tempfile
from pathlib import Path

from support import victim

moments = random.Random(1)
with tempfile.TemporaryDirectory() as folder:
    kills = [
        victim.kill(Path(folder, f"{n // 4}.brain"), moments.uniform(0, 1.5)) for n in range(100)
    ]
lost_s, saving = zip(*kills, strict=True)
print(
    f"{len(kills)} kills, {sum(saving)} of them in a save. The most lost was {max(lost_s):.2f} s."
)
