"""Attention by colour, as the first release's campus brains have it."""

import numpy as np
import pytest

from toddle import config
from toddle.effectors.guidance import Guidance
from toddle.runtime.agent import Agent
from toddle.runtime.brain import Brain
from toddle.sensors.maps.route import Direction
from toddle.sensors.senses import Senses

LEFT, MIDDLE, RIGHT = 17, 28, 22
COLOURS = {"postbox": (200, 10, 10), "sign": (10, 30, 220), "barrel": (240, 100, 10)}


def scene(**places):
    picture = np.full((72, 96, 3), 120, np.uint8)
    picture[:20] = 140, 150, 170
    for name, place in places.items():
        picture[12 * (place // 8) :, 12 * (place % 8) :][:12, :12] = COLOURS[name]
    return Senses(picture)


@pytest.fixture(scope="module")
def look():
    brain = Brain()
    brain.equip(["campus"], config.load("campus-vivid"))
    agent, empty = (
        Agent(brain, ["campus"]),
        [{"place": p, "type": "nothing"} for p in (LEFT, MIDDLE, RIGHT)],
    )
    agent.tick(
        scene(), Guidance({"direction": 1}, {"steering": 0.0, "throttle": 0.8}, glances=empty)
    )
    for name in ("postbox", "sign"):
        for direction, place in ((Direction.LEFT, LEFT), (Direction.RIGHT, RIGHT)):
            agent.tick(
                scene(**{name: place}),
                Guidance({"direction": direction}, {"place": place, "type": name}),
            )
    dodge = {"pass_left": -0.4, "pass_right": 0.9, "brake": 0.5}
    agent.tick(
        scene(barrel=MIDDLE),
        Guidance({"direction": 1}, {"place": MIDDLE, "type": "barrel", **dodge}),
    )
    driver = Agent(brain, ["campus"], reckless=True)
    return lambda senses, **impose: driver.tick(senses, Guidance({"direction": 1} | impose))


def test_left_alone_it_attends_to_the_side_of_the_coming_turn(look):
    both = scene(postbox=LEFT, sign=RIGHT)
    assert look(both, direction=Direction.LEFT).predicted["type"] == "postbox"
    assert look(both, direction=Direction.RIGHT).predicted["type"] == "sign"
    assert "place" not in look(scene()).predicted


@pytest.mark.parametrize("first", [{"postbox": LEFT}, {"sign": RIGHT}])
def test_with_no_turn_coming_it_keeps_to_what_it_was_attending_to(look, first):
    look(scene(**first))
    assert look(scene(postbox=LEFT, sign=RIGHT)).predicted["type"] in first


def test_it_answers_an_imposed_type_or_place_and_says_when_the_type_is_not_there(look):
    both = scene(sign=LEFT, postbox=RIGHT)
    assert look(both, type="postbox").predicted["place"] == RIGHT
    assert look(both, place=LEFT).predicted["type"] == "sign"
    assert "place" not in look(both, type="barrel").predicted


def test_a_thing_in_the_way_is_dodged_wherever_it_is_told_to_look_unless_attention_is_off(look):
    blocked = scene(barrel=MIDDLE, sign=RIGHT)
    assert look(blocked).drive == pytest.approx((-0.4, 0.4), abs=1e-3)
    assert look(blocked, place=RIGHT).drive == pytest.approx((-0.4, 0.4), abs=1e-3)
    assert look(blocked, scale=0).drive == pytest.approx((0, 0.8), abs=1e-3)
