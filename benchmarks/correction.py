"""One second of steering the other way, at twelve places of a real tub that was taught for minutes.

The corrected pictures are then shown again, a little shifted and in another light. The control
gets the same second as part of a demonstration, with no takeover.
"""

import copy
from itertools import islice

import numpy as np
from support import SHARED

from toddle.effectors.guidance import Guidance
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain
from toddle.runtime.research.bench.bench import varied
from toddle.sensors.files.tub import Tub
from toddle.sensors.senses import Senses

TICKS, PLACES, LOCK = 20, 12, 0.8


def drive(agent, pictures, steering=None):
    taught = {} if steering is None else {"steering": steering, "throttle": 0.5}
    return np.array(
        [agent.tick(Senses(it), Guidance(teach=taught)).drive.steering for it in pictures]
    )


for name in ("warehouse", "carpet"):
    usable = Tub(SHARED / "driving" / name).usable()
    (taught := Brain()).equip(["tub"])
    agent, cut = Agent(taught, ["tub"]), len(usable) * 7 // 10
    for picture, record in usable[:cut]:
        agent.tick(Senses(picture), Guidance(teach={"steering": record.steering, "throttle": 0.5}))
    later = [picture for picture, _ in usable[cut:]]

    shares = {True: [], False: []}
    for start in np.linspace(TICKS, len(later) - TICKS, PLACES, dtype=int):
        scene = later[start : start + TICKS]
        again = list(islice(varied(scene), TICKS, 2 * TICKS))
        habit = drive(Agent(taught, ["tub"]), again).mean()
        lesson = -np.copysign(LOCK, habit)
        for takeover, its in shares.items():
            agent = Agent(brain := copy.deepcopy(taught), ["tub"])
            drive(agent, later[start - TICKS * takeover : start])
            drive(agent, scene, lesson)
            its.append((drive(Agent(brain, ["tub"]), again).mean() - habit) / (lesson - habit))
    print(
        f"{name}: steering moves {np.mean(shares[True]):.0%} of the way to the lesson after a "
        f"takeover, and {np.mean(shares[False]):.0%} with none"
    )
