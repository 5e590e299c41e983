"""How an announced turn sways the steering."""

import cv2
import numpy as np
import pytest

from toddle import open as open_brain
from toddle.effectors.guidance import Guidance
from toddle.runtime.agent import Agent
from toddle.runtime.agent.turns import gains
from toddle.runtime.brain import Brain
from toddle.sensors.maps.route import Direction
from toddle.sensors.senses import Senses

STEERINGS = np.linspace(-1, 1, 9)


def steering(votes, side):
    votes = np.array([votes.get(it, 0) for it in STEERINGS], np.float32)
    votes *= gains(votes, side, 10)
    return votes @ STEERINGS / votes.sum()


@pytest.mark.parametrize("side", [-1, 1])
def test_priming_settles_a_doubt_for_the_announced_turn_and_leaves_all_else(side):
    doubt = {0: 0.7, side: 0.3}
    assert steering(doubt, side) * side > 0.8
    assert steering(doubt, 0) == steering(doubt, -side) == pytest.approx(0.3 * side)
    assert steering({side / 2: 1}, side) == side / 2
    assert steering({-side: 0.7, side: 0.3}, side) == pytest.approx(-0.4 * side)


def view(shift=0, turning=False):
    picture = np.full((72, 96, 3), (75, 125, 50), np.uint8)
    corners = [(45 + shift, 22), (51 + shift, 22), (110 + shift, 72), (shift - 14, 72)]
    cv2.fillPoly(picture, [np.array(corners)], (150, 148, 142))
    if turning:
        picture[36:52, :48] = 150, 148, 142
    return picture


def test_an_announced_turn_waits_while_it_leaves_the_edge_as_it_was_taught_going_straight(tmp_path):
    edge, turning = view(shift=25), view(turning=True)
    with open_brain(tmp_path / "a.brain", "campus") as brain:

        def drive(picture, direction, steering=None):
            brain.reset()
            senses = {"camera": picture, "impose": {"direction": direction}}
            if steering is None:
                return brain.predict(**senses)["steering"]
            return brain.teach({"steering": steering, "throttle": 0.8}, **senses)

        drive(edge, Direction.STRAIGHT, 0.75)
        drive(turning, Direction.STRAIGHT, 0.0)
        drive(turning, Direction.LEFT, -1.0)

        assert drive(edge, Direction.LEFT) > 0.5
        assert drive(turning, Direction.LEFT) < -0.9

        brain.lesson("a short one, which only goes straight on")
        drive(midway := view(shift=12, turning=True), Direction.STRAIGHT, 0.5)
        assert drive(midway, Direction.LEFT) < -0.9


@pytest.mark.parametrize(
    ("told", "turns"),
    [({}, True), ({"practice": True}, True), ({"reward": 1}, True), ({"reward": -1}, False)],
)
def test_practice_and_rewards_reach_the_turn_that_it_took_and_not_its_commonest_vote(told, turns):
    (brain := Brain()).equip(["campus"])
    agent, senses = Agent(brain, ["campus"], reckless=True), Senses(camera=view(turning=True))
    left = {"direction": Direction.LEFT}
    for steering in (0, 0, 0, -1, 0, -1, 0, 0, -1):
        agent.tick(senses, Guidance(left, {"steering": steering, "throttle": 0.8}))
    agent.reset()
    agent.tick(senses, Guidance(left))
    for _ in range(3):
        agent.tick(senses, Guidance(left, **told))

    assert (agent.tick(senses, Guidance(left)).predicted["steering"] < -0.7) == turns
