"""The live teacher: people's and scripts' commands, turned into each tick's guidance."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ...effectors.drive import Drive
from ...effectors.guidance import Guidance, Value
from ...effectors.safety import capped
from ...sensors.maps.route import Direction
from ...sensors.senses import Senses
from ..agent import Agent, Tick
from ..agent.attender import Attender
from ..loop import Teacher
from .brake import Brake, Halt
from .commands import HOLD_S, Command, Impose, Inbox, Mode, Refusal, Teach, Urge
from .orders import Orders

IDLE_S = 3.0  # after which control is free for another teacher
SAME_LESSON_S = 1.0  # a shorter break, as between two taps of a key, does not end a lesson


@dataclass(frozen=True)
class Hold:
    """What a teacher is showing, and until when."""

    values: Mapping[str, Value]
    source: str
    until: float

    @property
    def drive(self) -> Drive | None:
        if "steering" not in self.values:
            return None
        return Drive(float(self.values["steering"]), float(self.values["throttle"]))


class Operator:
    """A teacher, and an observer of the words that are heard.

    An `assistant`, such as a user's own teacher, guides whenever nobody else does. The brake and
    the speed cap hold for it too.
    """

    def __init__(
        self,
        agent: Agent,
        top_speed: float,
        assistant: Teacher | None = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.inbox, self.brake = (
            Inbox(),
            Brake(needs_picture=bool(agent.skills.keys() & {"campus", "tub"})),
        )
        self.top_speed, self.frozen = top_speed, False
        self._agent, self._assistant, self._now = agent, assistant, now
        self._orders = Orders(agent, self.brake)
        self._usual: dict[str, Value] = (
            {"direction": int(Direction.STRAIGHT)} if "direction" in agent.imposable else {}
        )
        self._imposed = self._usual
        self._holder, self._held_until = "", -math.inf
        self._hold: Hold | None = None
        self._lesson, self._lesson_until = "", -math.inf
        self._undo, self._reward = False, 0.0
        self.mode: str | None = None  # "practise" or "dream"

    @property
    def holder(self) -> str | None:
        """Who has control."""
        return self._holder if self._hold or self._now() < self._held_until else None

    def guide(self, senses: Senses) -> Guidance:
        self._undo = False
        self.inbox.serve(self.obey)
        now, given, self._reward = self._now(), self._reward, 0.0
        if self._hold and now > self._hold.until:
            if self._hold.drive:
                self.brake.pull(Halt.LINK)
            self._hold = None
        top_speed = 0.0 if self.brake.holds(senses, now) else self.top_speed

        base = self._assistant.guide(senses) if self._assistant else Guidance()
        base = self._orders.steer(replace(base, impose={**self._imposed, **base.impose}), now)
        taught, drive, source = dict(base.teach), base.drive, "the rig's teacher"
        if self._hold:
            taught, drive, source = (
                dict(self._hold.values),
                self._hold.drive or drive,
                self._hold.source,
            )
        if drive and "steering" in taught:  # it learns what the motors really get
            taught = taught | capped(drive, top_speed)._asdict() if top_speed else {}
        reward, practice = given or base.reward, self.mode == "practise" and bool(top_speed)
        if self.frozen or self._undo:
            taught, reward, practice = {}, 0.0, False
        if given:
            source = f"{self._holder}: {'reward' if reward > 0 else 'punishment'}"
        elif practice and not taught:
            source = "practice"
        lesson = self._new_lesson(source, now) if taught or reward or practice else None
        return Guidance(
            base.impose,
            taught,
            drive,
            lesson,
            self._undo,
            top_speed=top_speed,
            reward=reward,
            practice=practice,
            dream=self.mode == "dream",
            truth=base.truth,
        )

    def __call__(self, tick: Tick) -> None:
        self._orders.hear(tick, self._now())

    def obey(self, command: Command) -> None:
        if command.do == "stop":  # anybody may
            self.brake.pull(Halt.BUTTON)
            self._hold = None
            return
        if command.do == "take":
            self._let_go(Halt.LINK if command.who != self._holder else None)
        elif self.holder not in (None, command.who):
            raise Refusal(f"{self._holder} has control. Wait, or take over")
        self._holder, self._held_until = command.who, self._now() + IDLE_S

        if isinstance(command, Teach):
            self._teach(command)
        elif isinstance(command, Impose):
            merged = self._usual | {
                z: v for z, v in (self._imposed | command.values).items() if v is not None
            }
            self._agent.check(merged, self._agent.imposable)
            self._imposed = merged
        elif isinstance(command, Urge | Mode):
            self._motivate(command)
        elif command.do == "release":
            self._let_go()
        elif command.do == "go":
            self.brake.release(*Halt)
            self._wake()
        elif command.do == "undo":
            self._agent.brain.check_undo()
            self._let_go(Halt.BUTTON)
            self._undo, self._lesson, self.mode = True, "", None
        elif command.do in ("freeze", "thaw"):
            self.frozen = command.do == "freeze"

    def _teach(self, command: Teach) -> None:
        values = command.values
        self._agent.check(values, self._agent.teachable)
        if values.keys() & Attender.zones and not values.keys() >= {"place", "type"}:
            raise Refusal("to teach attention, give both a place and a type")
        if driving := values.keys() & Drive._fields:
            if len(driving) < len(Drive._fields):
                raise Refusal("to drive, give both steering and throttle")
            if values["throttle"]:  # braking never starts a robot
                self.brake.release(Halt.WAITING, Halt.LINK, Halt.CAMERA)
                if self.brake.halt:
                    raise Refusal("the robot was told to stop. Press Go first")
        elif self.frozen:
            raise Refusal("learning is frozen. Thaw it first")
        elif self._hold and self._hold.drive:
            raise Refusal("release the wheel first, or teach both in one command")
        what = [f"the {zone} “{v}”" for zone, v in values.items() if zone not in driving]
        source = f"{command.who}: {', '.join(['driving'] * bool(driving) + what)}"
        seconds = min(command.seconds, HOLD_S if driving else math.inf)
        self._wake()
        self._hold = Hold(values, source, self._now() + seconds)

    def _motivate(self, command: Urge | Mode) -> None:
        if "steering" not in self._agent.teachable:
            raise Refusal(f"only a robot that drives can take {command.do!r}")
        if self.frozen and command.do != "dream" and getattr(command, "on", True):
            raise Refusal("learning is frozen. Thaw it first")
        if isinstance(command, Urge):
            if self.mode == "dream":
                raise Refusal("its senses are cut, so it has done nothing. Press Go first")
            self._reward = 1.0 if command.do == "reward" else -1.0
        elif command.on:
            self.mode = command.do
            if command.do == "dream":  # so that it does not drive off on waking
                self._hold = None
                self.brake.pull(Halt.BUTTON)
        elif self.mode == command.do:
            self.mode = None

    def _wake(self) -> None:
        if self.mode == "dream":
            self.mode = None

    def _let_go(self, halt: Halt | None = None) -> None:
        if halt and self._hold and self._hold.drive:
            self.brake.pull(halt)
        self._hold = None

    def _new_lesson(self, source: str, now: float) -> str | None:
        unbroken = source == self._lesson and now < self._lesson_until
        self._lesson, self._lesson_until = source, now + SAME_LESSON_S
        return None if unbroken else source
