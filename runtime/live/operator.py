"""The live teacher: people's and scripts' commands, turned into each tick's guidance."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from ...config import load, tables_of
from ...dn_core import BrainError, InputError
from ...effectors.actions import Value, Values, is_moving, limited
from ...effectors.drive import CAR, Drive
from ...effectors.gate import STRANGE, Halt
from ...effectors.guidance import Guidance
from ...sensors.channels import WEBCAM
from ...sensors.maps.route import Direction
from ...sensors.senses import Senses
from ..agent import Agent, Tick
from ..agent.codec import check_any_touch
from ..loop import Teacher
from .body import LiveBody
from .brake import Brake, Sender
from .checked import checked
from .commands import DRIVE_S, HOLD_S, Command, Edit, Impose, Inbox, Mode, Refusal, Teach, Urge
from .orders import Orders
from .pointing import Pointing

log = logging.getLogger(__name__)

IDLE_S = 3.0  # after which control is free for another teacher
SAME_LESSON_S = 1.0  # a shorter break, as between two taps of a key, does not end a lesson
REPEAT_S = 10.0  # the same warning is not given again sooner
FROZEN = "learning is frozen. Switch it on again first"


@dataclass(frozen=True)
class Hold:
    """What a teacher is showing, and until when."""

    values: Values
    wheel: Values  # those of them that are the body's actions
    source: str
    until: float


class Operator:
    """A teacher, and an observer of the words that are heard.

    An `assistant`, such as a user's own teacher, guides whenever nobody else does. The gate holds
    for it too.
    """

    def __init__(
        self,
        agent: Agent,
        body: LiveBody,
        assistant: Teacher | None = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.inbox, self.gate, self.frozen = Inbox(self.obey), body.gate, False
        self.mode: str | None = None  # "practise" or "dream"
        self.strange = False
        self._agent, self._body, self._assistant, self._now = agent, body, assistant, now
        self._brake, self._orders = Brake(body.gate), Orders(agent, body.gate)
        self._pointing = Pointing(agent)
        self._usual: dict[str, Value] = (
            {"direction": int(Direction.STRAIGHT)} if "direction" in agent.imposable else {}
        )
        self._imposed = self._usual
        self._holder, self._held_until, self._hand_until = "", -math.inf, -math.inf
        self._hold: Hold | None = None
        self._lesson, self._lesson_until = "", -math.inf
        self._named_lesson: str | None = None  # one that the assistant has begun
        self._edit: dict[str, int | str] = {}
        self._reward, self._warned = 0.0, dict[str, float]()

    @property
    def holder(self) -> str | None:
        """Who has control."""
        return self._holder if self._hold or self._now() < self._held_until else None

    @property
    def stopped(self) -> str | None:
        """Why the robot stands, and what to do about it."""
        return self.gate.why or (STRANGE if self.strange else None)

    def guide(self, senses: Senses) -> Guidance:
        self._edit = {}
        self.inbox.serve()
        now, given, self._reward = self._now(), self._reward, 0.0
        if self._hold and now > self._hold.until:
            self._let_go(Halt.LINK)
        told = self._assisted(senses)
        self._check(senses)
        halted = bool(self._body.motors and self.gate.why)
        top_speed = 0.0 if self.gate.why else max(min(self.gate.top_speed, told.top_speed), 0.0)

        told = self._orders.steer(replace(told, impose={**self._imposed, **told.impose}), now)
        if halted and (told.teach or told.glances or told.reward):
            self._warn("The rig's teacher waits for Go. Until then it teaches nothing.")
            told = told.untaught()
        source = self._named_lesson or "the rig's teacher"
        if hold := self._hold:
            source = hold.source
            told = replace(told, teach=hold.values, glances=(), mirrored=False, skills=None)
            told = self._at_the_wheel(told, hold.wheel) if hold.wheel else told
        if touch := self._pointing.touch:
            source = source if hold else f"{self._holder}: a word for the type “{touch['type']}”"
            told = replace(told, teach={**told.teach, **touch})
        told = replace(
            told,
            teach=self._as_the_motors_get_it(told, top_speed),
            top_speed=top_speed,
            reward=given or told.reward,
            practice=(told.practice or self.mode == "practise") and bool(top_speed),
            dream=told.dream or self.mode == "dream",
            undo=told.undo and not self._edit,
            edit=self._edit or told.edit,
            encoded=self._agent.encoded,
            reckless=False,
        )
        if given:
            source = f"{self._holder}: {'reward' if given > 0 else 'punishment'}"
        elif self.mode == "practise" and not told.teach:
            source = "practice"
        return self._with_hearing(self._in_a_lesson(told, source, now), senses)

    def __call__(self, tick: Tick) -> None:
        self._orders.hear(tick, self._now())
        self._pointing.hear(tick, self._now())
        self.strange = bool(self._body.motors) and tick.strange and not tick.guidance.wheel
        if self.strange and not self.gate.why:
            self._warn(STRANGE, again_s=6 * REPEAT_S)
        if tick.edited:
            log.warning("%s", tick.edited, extra={"passing": True})

    def obey(self, command: Command, by_console: bool = False) -> str | None:
        """Carry out a command, or raise a Refusal. An edit returns what the next tick will do."""
        sender = Sender(command.who, by_console)
        if command.do == "stop":  # anybody may
            self._brake.stop(sender)
            self._hold, self._held_until = None, -math.inf
            return None
        if command.do == "take":
            self._let_go(Halt.LINK if command.who != self._holder else None)
        elif self.holder not in (None, command.who) and not (
            command.do == "go" and sender.is_page and not self._hold
        ):
            raise Refusal(f"{self._holder} has control. Wait, or take over")
        done = self._carry_out(command, sender)
        self._holder, self._held_until = command.who, self._now() + IDLE_S
        return done

    def _carry_out(self, command: Command, sender: Sender) -> str | None:
        if isinstance(command, Teach):
            self._teach(command)
        elif isinstance(command, Impose):
            merged = self._usual | {
                z: v for z, v in (self._imposed | command.values).items() if v is not None
            }
            self._agent.check(merged, self._agent.imposable)
            self._imposed = merged
            if command.values.get("place") is not None:
                self._pointing.begin(self._now())
        elif isinstance(command, Urge | Mode):
            self._motivate(command, sender)
        elif isinstance(command, Edit):
            edit = command.model_dump(exclude={"who"}, exclude_none=True)
            edit["do"] = "forget" if command.do == "undo" else command.do
            done = self._agent.brain.edit(**edit, trial=True)
            if self._hold and self._hold.wheel:
                self._brake.stop(sender)
            self._hold, self._edit, self._lesson, self.mode = None, edit, "", None
            return done
        elif command.do == "release":
            self._hold, self._hand_until = None, -math.inf
        elif command.do == "go":
            self._brake.go(sender)
            self._wake()
        elif command.do in ("freeze", "thaw"):
            self.frozen = command.do == "freeze"
        return None

    def _teach(self, command: Teach) -> None:
        values, actions, now = command.values, self._agent.actions, self._now()
        self._agent.check(values, self._agent.teachable)
        if "place" in self._agent.teachable:
            check_any_touch(values)
        wheel = {name: values[name] for name in actions if name in values}
        if wheel:
            if lacking := [name for name, it in actions.items() if it.span and name not in wheel]:
                raise Refusal(f"to drive, give {' and '.join(lacking)} too")
            motors = any(it.span and it.capped for it in actions.values())
            if not motors or is_moving(
                limited(wheel, actions, 1), actions
            ):  # braking starts nothing
                fresh, self._hand_until = now > self._hand_until, now + HOLD_S
                self._brake.take_wheel(fresh=fresh)
        elif self.frozen:
            raise Refusal(FROZEN)
        elif self._hold and self._hold.wheel:
            raise Refusal("release the wheel first, or teach both in one command")
        else:
            self._agent.brain.check_room()
        eye = WEBCAM if WEBCAM in self._body.devices else "camera"
        for zone, device in (("thing", eye), ("word", "microphone")):
            watched = self._body.devices.get(device)
            if zone in values and watched and watched.fault not in (None, "starting"):
                raise Refusal(f"there is nothing to learn from. {watched.name}: {watched.fault}")
        what = [f"the {zone} “{value}”" for zone, value in values.items() if zone not in wheel]
        source = f"{command.who}: {', '.join(['driving', *what] if wheel else what)}"
        self._wake()
        self._hold = Hold(
            values, wheel, source, now + min(command.seconds, DRIVE_S if wheel else math.inf)
        )

    def _motivate(self, command: Urge | Mode, sender: Sender) -> None:
        if not self._agent.actions:
            raise Refusal(f"only a robot that drives can take {command.do!r}")
        if self.frozen and command.do != "dream" and getattr(command, "on", True):
            raise Refusal(FROZEN)
        if isinstance(command, Urge):
            if self.mode == "dream":
                raise Refusal("its senses are cut, so it has done nothing. Press Go first")
            self._reward = 1.0 if command.do == "reward" else -1.0
        elif command.on:
            self.mode = command.do
            if command.do == "dream":  # so that it does not drive off on waking
                self._hold = None
                self._brake.stop(sender)
        elif self.mode == command.do:
            self.mode = None

    def _check(self, senses: Senses) -> None:
        body = self._body
        if body.complaint:
            self._warn(f"The body gave a reading that cannot be used: {body.complaint}.")
        if body.motors:
            pictures = {} if body.simulated else body.pictures(senses)
            self.gate.check(pictures, complete=body.is_complete(senses))

    def _assisted(self, senses: Senses) -> Guidance:
        try:
            told = (
                checked(self._assistant.guide(senses), self._agent)
                if self._assistant
                else Guidance()
            )
        except (InputError, BrainError) as error:
            self._warn(f"The rig's teacher gave what cannot be used: {error}.")
            self.gate.halt(Halt.VALUE)
            return Guidance()
        if told.lesson:
            self._named_lesson, self._lesson = told.lesson, ""
        return told

    def _at_the_wheel(self, told: Guidance, wheel: Values) -> Guidance:
        if wheel.keys() == CAR.keys():
            return replace(told, drive=Drive.of(wheel), actions={})
        return replace(told, drive=None, actions=wheel)

    def _as_the_motors_get_it(self, told: Guidance, top_speed: float) -> Values:
        """A driver's lesson is what the robot really does, so one that stands learns nothing."""
        if not told.wheel.keys() & told.teach.keys():
            return told.teach
        sent = limited(told.wheel, self._agent.actions, top_speed)
        return (
            {zone: sent[zone] if zone in told.wheel else it for zone, it in told.teach.items()}
            if top_speed
            else {}
        )

    def _in_a_lesson(self, told: Guidance, source: str, now: float) -> Guidance:
        if self.frozen or told.undo or told.edit:
            self._lesson = "" if told.undo or told.edit else self._lesson
            return replace(told.untaught(), lesson=None)
        if not (told.teach or told.glances or told.reward or told.practice):
            return replace(told, lesson=None)
        unbroken = source == self._lesson and now < self._lesson_until
        self._lesson, self._lesson_until = source, now + SAME_LESSON_S
        try:
            self._agent.brain.check_room()
        except BrainError as error:
            self._warn(f"It is not learning: {error}.")
            told = told.untaught()
        return replace(told, lesson=None if unbroken else source)

    def _with_hearing(self, told: Guidance, senses: Senses) -> Guidance:
        """A body that gives sound without declaring it gets its ear with the first sound."""
        deaf = not any(skill.cochlea for skill in self._agent.skills.values())
        if senses.sound is None or self._body.microphone or not deaf:
            return told
        tables = tables_of(load("words")) | tables_of(self._agent.brain.config)
        return replace(told, config=tables, skills=[*self._agent.skills, "words"])

    def _wake(self) -> None:
        if self.mode == "dream":
            self.mode = None

    def _let_go(self, halt: Halt | None) -> None:
        if halt and self._hold and self._hold.wheel:
            self.gate.halt(halt)
        self._hold = None

    def _warn(self, text: str, again_s: float = REPEAT_S) -> None:
        kind, now = text.partition(":")[0], self._now()
        if now >= self._warned.get(kind, -math.inf):
            log.warning("%s", text, extra={"passing": True})
            self._warned[kind] = now + again_s
