"""A live walk: the body, the teacher and the clock of its loop."""

import logging
import math
import time
from dataclasses import replace
from typing import Any, NamedTuple

from ...effectors.drive import Drive
from ...effectors.guidance import Guidance
from ...sensors.devices.camera import Camera
from ...sensors.devices.receiver import Position, Receiver
from ...sensors.maps.gazetteer import Named
from ...sensors.senses import Image, Senses
from ..agent import Agent, Tick
from ..clock import RealClock
from ..live.commands import Command, Edit, Inbox, Refusal
from . import PERIOD_S, STALE_S
from .adviser import Adviser
from .route_tracker import RouteTracker
from .teaching import Tutor, Wish

log = logging.getLogger(__name__)

SPARE_S = 0.06  # of each period, in which waiting lessons are learned
SILENT_S = 5.0  # a phone that is silent for this long has stopped teaching by walking


class Received(NamedTuple):
    came: float = -math.inf
    wish: Wish = Wish()
    frame: Image | None = None


class LiveWalk(RealClock):
    """A camera or a receiver of the laptop's may stand in for the phone's.

    Lessons from walking come in hindsight, so they get ticks of their own, between the others.
    Any thread may set `heard`, `position` and `goals`, and ask the `inbox`.
    """

    def __init__(
        self,
        agent: Agent,
        tracker: RouteTracker,
        tutor: Tutor,
        camera: Camera | None,
        receiver: Receiver | None,
    ) -> None:
        super().__init__(PERIOD_S)
        self.agent, self.tracker, self.tutor = agent, tracker, tutor
        self.camera, self.receiver = camera, receiver
        self.adviser, self.inbox = Adviser(tracker, agent.brain), Inbox(self._obey)
        self.heard, self.position, self.goals = Received(), Position(), list[Named]()
        self.faults: list[str] = []
        self._edit: dict[str, Any] = {}
        self._wish, self._sensed = Wish(), -math.inf
        self._hindsight: tuple[Senses, Guidance] | None = None

    def sense(self) -> Senses:
        if self._hindsight:
            return self._hindsight[0]
        self._sensed, (came, wish, frame) = time.monotonic(), self.heard
        fresh = (age_s := self._sensed - came) < STALE_S
        self._wish = wish if fresh else Wish(walking=wish.walking and age_s < SILENT_S)
        self._note_faults()
        return Senses(
            self.camera.look() if self.camera else frame if fresh else None,
            place=(self.receiver.position if self.receiver else self.position).now(),
        )

    def act(self, drive: Drive) -> None:
        """The walker acts on the advice."""

    def guide(self, senses: Senses) -> Guidance:
        if self._hindsight:
            return self._hindsight[1]
        while self.goals:
            self.tracker.aim(self.goals.pop(0))
        self.inbox.serve()
        agent, told = self.agent, self.tracker.guide(senses)
        told = replace(told, skills=[*filter(agent.brain.knows, agent.skills)])
        if edit := self._edit:
            self._edit = {}
            return replace(told, edit=edit)
        return self.tutor.guide(self._wish, senses, told, self.tracker.trouble, self._sensed)

    def observe(self, tick: Tick) -> None:
        if not self._hindsight:
            self.adviser(tick)

    def wait(self) -> None:
        """Even a slow machine learns one lesson in each period, so that they do not pile up."""
        spare = not self._hindsight or time.monotonic() - self._sensed < SPARE_S
        self._hindsight = self.tutor.rehearse() if spare and self.tutor.rehearsal.lessons else None
        if not self._hindsight:
            super().wait()

    def finish(self) -> None:
        """Learn the rest of a walk that was still being taught."""
        self.tutor.rehearsal.end()
        while self.tutor.rehearsal.lessons:
            self.agent.tick(*self.tutor.rehearse())

    def _obey(self, command: Command, _: bool) -> str:
        if not isinstance(command, Edit):
            raise Refusal("a walk takes only undo, forget, restore, purge and rename")
        edit = command.model_dump(exclude={"who"}, exclude_none=True)
        edit["do"] = "forget" if command.do == "undo" else command.do
        done, self._edit = self.agent.brain.edit(**edit, trial=True), edit
        if edit["do"] == "forget" and not command.name:
            self.tutor.forgetting(command.lesson)
        return done

    def _note_faults(self) -> None:
        devices = {"The ": self.camera, "The GPS on ": self.receiver}
        faults = [
            f"{what}{it.name}: {fault}."
            for what, it in devices.items()
            if it and (fault := it.fault) not in (None, "starting", "stalled", "no fix")
        ]
        for fault in faults:
            if fault not in self.faults:
                log.warning("%s", fault, extra={"told": True})
        self.faults = faults
