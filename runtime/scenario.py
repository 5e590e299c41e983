"""Runs on a campus: a taught course, or a frozen drive."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import islice

from ..sensors.maps.route import Route
from ..sim.campus.campus import Campus
from ..sim.campus.course import Course
from ..sim.campus.light import LIGHTS
from ..sim.campus.robot import Robot
from ..sim.campus.syllabus import syllabus
from ..sim.campus.teachers import Instructor, Navigator
from ..sim.campus.world import World
from . import loop
from .agent import Agent, Tick
from .brain import Brain
from .clock import FastClock

OBSTACLES = 2.0  # on a route, on average
IN_LESSONS = 3.5  # times as many


@dataclass
class Trip:
    """All that the loop needs."""

    agent: Agent
    course: Course
    teacher: loop.Teacher
    observers: list[loop.Observer] = field(default_factory=list)

    def run(self) -> Course:
        loop.run(self.agent, self.course, self.teacher, FastClock(), self.observers)
        return self.course


@dataclass(frozen=True)
class Scenario:
    """Where, how far and in what conditions the robot goes."""

    campus: Campus
    routes: int = 10
    light: str = "noon"
    obstacles: float = OBSTACLES
    blind: bool = False
    gui: bool = False

    def __str__(self) -> str:
        return f"{self.campus.name}, {'blind' if self.blind else self.light}"

    @contextmanager
    def lesson(self, brain: Brain) -> Iterator[Trip]:
        with self._course(
            syllabus(self.campus, self.routes), IN_LESSONS * self.obstacles
        ) as course:
            instructor = Instructor(course, brain.network.age, newborn=not brain.knows("campus"))

            def show_the_instructor(tick: Tick) -> None:
                place = tick.predicted.get("place")
                instructor.attended = None if place is None else int(place)

            agent = Agent(brain, ["campus"], f"sim teach on {self}")
            yield Trip(agent, course, instructor, [show_the_instructor])

    @contextmanager
    def drive(
        self,
        brain: Brain,
        *,
        reckless: bool = False,
        routes: Sequence[Route] = (),
        navigator: Callable[[Course], loop.Teacher] = Navigator,
    ) -> Iterator[Trip]:
        routes = routes or list(islice(self.campus.routes(), self.routes))
        with self._course(routes, self.obstacles) as course:
            agent = Agent(brain, ["campus"], f"sim drive on {self}", reckless=reckless)
            yield Trip(agent, course, navigator(course))

    @contextmanager
    def _course(self, routes: Sequence[Route], obstacles: float) -> Iterator[Course]:
        with closing(World(self.campus, LIGHTS[self.light], gui=self.gui)) as world:
            yield Course(self.campus, Robot(world, blind=self.blind), routes, obstacles)
