"""The robot and its referee, in real PyBullet."""

import math
from contextlib import closing
from itertools import islice, pairwise

import numpy as np
import pytest

from toddle.effectors.drive import STOP, Drive
from toddle.sim.campus import textures
from toddle.sim.campus.course import Course
from toddle.sim.campus.layout import generate
from toddle.sim.campus.light import LIGHTS
from toddle.sim.campus.robot import Pose, Robot
from toddle.sim.campus.teachers import Instructor
from toddle.sim.campus.world import World

CAMPUS = generate(5)


@pytest.fixture
def robot():
    with closing(World(CAMPUS, LIGHTS["noon"])) as world:
        yield Robot(world, blind=True)


def finish(course, driver):
    while senses := course.sense():
        course.act(driver(senses))
    return course.attempt


def test_the_instructor_finishes_a_route_with_obstacles_at_over_a_metre_a_second(robot):
    course = Course(CAMPUS, robot, [next(CAMPUS.routes())], obstacles=4)
    instructor = Instructor(course, 0, newborn=True)
    attempt = finish(course, lambda senses: instructor.guide(senses).drive)
    assert attempt.clean
    assert attempt.obstacles
    assert attempt.metres / attempt.seconds > 1


@pytest.mark.parametrize(("drive", "cause"), [(STOP, "stall"), (Drive(0.4, 0.8), "off the paving")])
def test_bad_driving_is_an_intervention_until_the_route_is_given_up(robot, drive, cause):
    attempt = finish(Course(CAMPUS, robot, [next(CAMPUS.routes())]), lambda _: drive)
    assert not attempt.arrived
    assert attempt.score()["causes"] == [cause] * 5


def test_obstacles_are_two_a_route_and_really_in_the_way(robot):
    course = Course(CAMPUS, robot, list(islice(CAMPUS.routes(), 12)), obstacles=2)
    instructor, kinds = Instructor(course, 0, newborn=True), set()

    def heedless(senses):
        kinds.update(thing.kind for thing in robot.world.things)
        arrived = course.attempt.progress_m > course.attempt.route.length_m - 2
        return STOP if arrived else instructor.drive()

    finish(course, heedless)
    laid, hit = (
        sum(score[count] for score in course.scores()) for count in ("obstacles", "collisions")
    )
    assert 16 <= laid <= 32
    assert hit > laid / 2
    assert {"barrel", "person"} < kinds


@pytest.mark.parametrize("thing", ["tree", "building"])
def test_trees_and_buildings_are_solid(robot, thing):
    if thing == "tree":
        target, heading = CAMPUS.trees[0].position_m, np.array([1.0, 0.0])
    else:
        first, second = max(
            pairwise(CAMPUS.buildings[0].outline), key=lambda wall: math.dist(*wall)
        )
        target, heading = (
            (first + second) / 2,
            (second - first)[::-1] * (-1, 1) / math.dist(first, second),
        )
    robot.place(Pose(target - 2 * heading, np.arctan2(*heading[::-1])))
    touches = []
    for _ in range(25):
        robot.act(Drive(0, 0.6))
        touches.append(robot.touching)
    assert not touches[0]
    assert any(touches)
    assert (robot.pose.position_m - target) @ heading < 0


def test_shadows_follow_the_sun():
    def shadowed(light):
        lit = textures.ground(type(CAMPUS)(CAMPUS.seed, CAMPUS.paths), LIGHTS[light])
        return np.mean(textures.ground(CAMPUS, LIGHTS[light]) < 0.9 * lit)

    assert shadowed("dusk") > 2 * shadowed("noon") > 0.02
