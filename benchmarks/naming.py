"""Five rendered objects, each shown for five seconds, then moved and turned in other rooms."""

import numpy as np
from support import showroom

scores = [showroom.accuracy(seed) for seed in range(1, 6)]
print(f"{np.mean(scores):.1%} named right over five seeds, and {min(scores):.1%} at worst")
