"""A turn is announced well before it can be taken."""

from collections.abc import Collection

from ...effectors.guidance import Guidance
from ...sensors.maps.route import Direction
from .learner import Learner, Ports

AWAY = 0.15  # steering, from the side of the turn
BETTER = 0.9  # times the mismatch of the turn's memories


def announced(guidance: Guidance) -> int:
    """The side of the coming turn: -1, 1, or 0 for none."""
    return next((it.side for it in Direction if it == guidance.impose.get("direction")), 0)


def can_wait(learner: Learner, x: Ports, areas: Collection[str], turn: int) -> bool:
    """Whether memories of going straight on fit the view better, and steer away from the turn.

    Few lessons show the path's edge while a turn is announced, so the turn's own memories may take
    the verge for a turning.
    """
    network, codec = learner.brain.network, learner.codec
    straight = network.suppose(x, codec.patterns({"direction": Direction.STRAIGHT}), areas)
    steering = codec.answer("steering", straight.response["steering"])
    if not steering or turn * float(steering.value) > -AWAY:
        return False
    turning = network.suppose(x, {}, areas)
    return any(1 - straight.match[it] < BETTER * (1 - turning.match[it]) for it in areas)
