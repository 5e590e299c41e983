"""What to do about a thing in view, learned from how a teacher drives while pointing at it."""

import math
from collections.abc import Collection

from ...config import Skill
from ...config.skills import FOCUSED, REACTIONS, WINDOW_OF
from ...effectors.actions import Values
from ...effectors.dodge import HALTED
from ...effectors.drive import CAR, Drive
from ...sensors.encoders.places import PLACES, where
from .learner import Learner, Ports
from .scanner import Found
from .tick import Thought, memories

TOWARD = 4.4  # the steering that heads for a point, for each picture's width from the middle
# A teacher who leaves the path by less than this, and that share of its turn, is not dodging.
SLIGHT, OF_A_TURN = 0.15, 0.25
# By zone: a thing has its full say if its pull is so many times what it takes to be found, and
# below that its say falls by this power.
FAINTNESS = {"alarm": (3.5, 1), "brake": (2.0, 2)}
SIDES = ("pass_left", "pass_right")


class Reactions:
    """Its areas read the attended window, as `focus`, and `where` that is.

    Some write what a `Dodge` holds, the `alarm` that says whether to heed it, and the side to
    take. Another writes steering and throttle, and drives to a thing that has been asked for. The
    steering past it is learned as seen from the gaze, so that one memory serves at every place.
    """

    def __init__(self, learner: Learner, name: str, skill: Skill) -> None:
        self._learner, self._name, self._ground = learner, name, skill.ground
        focused = {f"{name}_{sense}" for sense in FOCUSED}
        self._areas = [area for area, it in skill.y.items() if focused & it.reads.keys()]
        self._found_above = skill.found_above
        self._zones = {zone for area in self._areas for zone in skill.y[area].writes}
        self._ports = {port for area in self._areas for port in skill.y[area].reads}

    def dodge(self, x: Ports, thing: Found) -> Thought:
        """A faint thing may be only a shadow, so it alarms and slows the robot less."""
        thought = self._ask(x, thing.place, str(thing.kind.value), REACTIONS)
        answers, toward = thought.answers, self._toward(x, thing.place)
        for zone in answers.keys() & FAINTNESS.keys():
            times, power = FAINTNESS[zone]
            say = (thing.pull / max(thing.pull, times * self._found_above)) ** power
            answers[zone] = answers[zone]._replace(value=say * float(answers[zone].value))
        if known := {side: answers[side] for side in SIDES if side in answers}:
            for side, sign in zip(SIDES, (-1, 1), strict=True):
                berth = known.get(side) or next(iter(known.values()))
                answers[side] = berth._replace(value=toward + sign * abs(float(berth.value)))
        return thought

    def approach(self, x: Ports, place: int, kind: str) -> Thought:
        """Votes to go on and votes to stop make no throttle between them: the commoner wins."""
        return self._ask(x, place, kind, CAR, commonest={"throttle"})

    def learn(self, x: Ports, place: int, kind: str, lesson: Values) -> None:
        lesson = {zone: it for zone, it in lesson.items() if zone in self._zones}
        areas = self._learner.writers(lesson, self._areas)
        sides = {it: float(lesson[it]) - self._toward(x, place) for it in lesson.keys() & SIDES}
        self._learner.teach(self._focused(x, place, kind), {**lesson, **sides}, areas)

    def departure(self, x: Ports, place: int, own: Drive, teachers: Drive) -> dict[str, float]:
        """What a teacher's driving shows of a thing, beside its `own` way of following the path.

        One who steers away from it shows how to pass it on that side. A mirror shows the other.
        """
        brake = 1 - teachers.throttle / own.throttle if own.throttle > 0.1 else 0.0
        toward = self._toward(x, place)
        berth, swerve = teachers.steering - toward, teachers.steering - own.steering
        slight = SLIGHT + OF_A_TURN * abs(own.steering)
        dodging = abs(swerve) > slight and berth * swerve > 0 and brake <= HALTED
        lesson = {"alarm": float(dodging), "brake": min(max(brake, 0.0), 1.0)}
        if dodging:
            lesson["pass_right" if berth > 0 else "pass_left"] = teachers.steering
            lesson["pass_side"] = math.copysign(1, berth)
        return lesson

    def _toward(self, x: Ports, place: int) -> float:
        return TOWARD * (float(x[f"{self._name}_gaze"][place]) - 0.5)

    def _ask(
        self,
        x: Ports,
        place: int,
        kind: str,
        zones: Collection[str],
        commonest: Collection[str] = (),
    ) -> Thought:
        learner, areas = self._learner, self._learner.writers(zones, self._areas)
        out = learner.step(self._focused(x, place, kind), {}, areas)
        answers = {}
        for zone in filter(self._zones.__contains__, zones):
            decode = learner.codec.commonest if zone in commonest else learner.codec.answer
            if answer := decode(zone, out.response[zone]):
                answers[zone] = answer
        return Thought(answers=answers, because=memories(out, areas))

    def _focused(self, x: Ports, place: int, kind: str) -> Ports:
        name = self._name
        self._learner.impose({"type": kind})
        across = float(x[f"{name}_gaze"][place])
        focused = {f"{name}_where": where(across, place)}
        if self._ground and f"{name}_beside" in self._ports:
            focused[f"{name}_beside"] = self._ground.beside(x[f"{name}_ground"], across)
        for window, windows in WINDOW_OF.items():
            if f"{name}_{window}" in self._ports:
                focused[f"{name}_{window}"] = x[f"{name}_{windows}"].reshape(PLACES, -1)[place]
        return {port: x[port] for port in self._ports & x.keys()} | focused
