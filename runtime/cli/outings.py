"""Runs on a campus: a taught course, or a frozen drive."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from ...sensors.route import Route
from ...sim.campus import Campus, generate
from ...sim.course import Course
from ...sim.light import LIGHTS
from ...sim.robot import TICK_S, Robot
from ...sim.syllabus import syllabus
from ...sim.teachers import Instructor, Navigator
from ...sim.world import World
from ..agent import Agent
from ..brain import Brain
from ..clock import RealClock
from ..loop import Observer, Teacher
from .session import Session


@dataclass(frozen=True)
class Outing:
    """Where, how far and in what conditions the robot goes."""

    campus: int
    routes: int = 10
    light: str = "noon"
    blind: bool = False
    gui: bool = False

    def __str__(self) -> str:
        return f"campus {self.campus}, {'blind' if self.blind else self.light}"

    def teach(self, run: Session, brain: Brain, observers: Sequence[Observer] = ()) -> Course:
        def instructor(course: Course) -> Instructor:
            return Instructor(course, brain.network.age, newborn=not brain.knows("campus"))

        plan, agent = generate(self.campus), Agent(brain, ["campus"], f"sim teach on {self}")
        return self._go(
            run, "Teaching", agent, plan, syllabus(plan, self.routes), instructor, observers
        )

    def drive(
        self,
        run: Session,
        brain: Brain,
        observers: Sequence[Observer] = (),
        *,
        reckless: bool = False,
    ) -> Course:
        plan = generate(self.campus)
        agent = Agent(brain, ["campus"], f"sim drive on {self}", reckless=reckless)
        routes = list(islice(plan.routes(), self.routes))
        return self._go(run, "Driving", agent, plan, routes, Navigator, observers)

    def _go(
        self,
        run: Session,
        verb: str,
        agent: Agent,
        plan: Campus,
        routes: Sequence[Route],
        teacher: Callable[[Course], Teacher],
        observers: Sequence[Observer],
    ) -> Course:
        with closing(World(plan, LIGHTS[self.light], gui=self.gui)) as world:
            course = Course(plan, Robot(world, blind=self.blind), routes)
            clock = RealClock(TICK_S) if self.gui else None
            run.run(
                f"{verb} on {self}",
                agent,
                course,
                teacher(course),
                TICK_S,
                lambda: course.done,
                observers,
                clock,
            )
        return course


def verdict(course: Course) -> str:
    clean = sum(attempt.clean for attempt in course.attempts)
    return f"{clean} of {len(course.attempts)} routes finished with no intervention."


def route_lines(course: Course) -> list[str]:
    lines = []
    for number, attempt in enumerate(course.attempts, 1):
        causes = ", ".join(intervention.cause for intervention in attempt.interventions)
        outcome = "arrived" if attempt.arrived else "given up"
        lines.append(
            f"Route {number:>2}: {attempt.metres:3.0f} m in {attempt.seconds:3.0f} s, "
            f"{len(attempt.route.turns)} turns, {outcome}" + f" after: {causes}" * bool(causes)
        )
    return [*lines, verdict(course)]
