"""Lessons from the phone: a held button, a touched landmark, or just walking. Each is answered."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...dn_core import BrainError, InputError
from ...effectors.guidance import NOTHING, Guidance, Value
from ...effectors.navigation import Heading
from ...sensors.maps.geo import Frame, Place
from ...sensors.maps.route import Direction
from ...sensors.senses import Image, Senses
from ..agent import Agent
from . import CAMPUS
from .hindsight import FRAME_S, STANDING, Label, Seen, copies, labels
from .motion import MotionSensor

WALKED = "phone: a walk"
HINDSIGHT_S, BATCH_S, CONTEXT_S = 20, 5, 30  # a frame waits, is labelled in a batch, and is kept
GAP_S = 1.5  # after this long with no picture, how the camera turned is unknown
UNGUIDED = {
    "no goal": "it needs a route. Choose a goal first",
    "no fix": "it needs your position. Wait for that",
    "off the route": "you are off the route. Wait for a new one",
    "wrong way": "you are going the wrong way. Turn round first",
}


class Wish(NamedTuple):
    """What the walker is asking to teach at this moment."""

    heading: Heading | None = None
    place: int | None = None
    name: str = ""  # of what is at that place
    walking: bool = False
    press: int = 0  # which press or touch this is. One is one lesson, however the link stutters


class Answered(NamedTuple):
    text: str = ""
    learned: bool = True
    press: int = 0  # so that the same answer twice is still news


class Rehearsal:
    """Holds a walk's frames until it is known where the walker went, and then gives the lessons."""

    def __init__(self) -> None:
        self.lessons: deque[tuple[Image, Label]] = deque()
        self.frames, self.skipped = 0, ""  # how many were taught, and why the last was not
        self._random, self._sensor = np.random.default_rng(0), MotionSensor()
        self._frame: Frame | None = None
        self._seen: list[Seen] = []
        self._waiting: deque[Image] = deque()  # the pictures of the last of those

    def watch(self, senses: Senses, now_s: float) -> None:
        since_s = now_s - self._seen[-1].time_s if self._seen else FRAME_S
        if since_s > GAP_S:
            self.end()
        if senses.camera is None or since_s < 0.8 * FRAME_S:
            return
        here_m = None
        if senses.place:
            self._frame = self._frame or Frame(Place(*senses.place))
            here_m = self._frame.metres(senses.place)
        self._seen.append(Seen(now_s, self._sensor(senses.camera), here_m))
        self._waiting.append(senses.camera)
        if len(self._waiting) * FRAME_S > HINDSIGHT_S + BATCH_S:
            self._release(round(BATCH_S / FRAME_S))
            del self._seen[: -len(self._waiting) - round(CONTEXT_S / FRAME_S)]

    def end(self) -> None:
        self._release(len(self._waiting))
        self._seen, self._sensor = [], MotionSensor()

    def _release(self, count: int) -> None:
        first = len(self._seen) - len(self._waiting)
        for n, label in enumerate(labels(self._seen)[first : first + count]):
            picture = self._waiting.popleft()
            if isinstance(label, str):
                self.skipped = self.skipped or label
                continue
            self.frames += 1
            if label.due(n):
                self.lessons += copies(picture, label, self._random)


class Tutor:
    """`unable` is why headings cannot be learned in this run, if they cannot."""

    def __init__(self, agent: Agent, unable: str = "") -> None:
        self._agent, self._unable = agent, unable
        self.answer, self.rehearsal = Answered(), Rehearsal()
        self._wish, self._source, self._pictures = Wish(), "", 0

    def guide(
        self, wish: Wish, senses: Senses, told: Guidance, trouble: str, now_s: float
    ) -> Guidance:
        """`told` is the route's guidance, and `trouble` is why it has no direction."""
        before, self._wish = self._wish, wish
        if (wish.heading or wish.name) and wish.press != self.answer.press:
            self._pictures, self._source = 0, ""
            self.answer = self.answer._replace(press=wish.press)
        if wish.walking or before.walking:
            self._walk(senses, now_s, began=not before.walking, over=not wish.walking)
            return told
        if not (wish.heading or wish.name):
            return told
        taught: dict[str, Value] = {"place": wish.place or 0, "type": wish.name}
        if refusal := self._refusal(senses, wish, trouble, taught):
            self._say(f"Not learned: {refusal}.", learned=False)
            return told
        self._pictures += 1
        pictures = f"{self._pictures} picture{'s' * (self._pictures > 1)}"
        if not wish.heading:
            what = "that nothing is there" if wish.name == NOTHING else f"“{wish.name}”"
            self._say(f"Learned {what}, from {pictures}.")
            source = "phone: not here" if wish.name == NOTHING else f"phone: “{wish.name}”"
            return self._filed(replace(told, teach=taught, skills=[CAMPUS]), source)
        self._say(f"Learned “{wish.heading}” for this view, from {pictures}.")
        drive, direction = wish.heading.drive, Direction(int(told.impose["direction"]))
        lesson = Label(direction, drive.steering, wish.heading is Heading.STOP).guidance
        return self._filed(replace(lesson, drive=drive), f"phone: {wish.heading}")

    def rehearse(self) -> tuple[Senses, Guidance]:
        """The next of the lessons that are waiting."""
        picture, label = self.rehearsal.lessons.popleft()
        return Senses(picture), self._filed(label.guidance, WALKED)

    def forgetting(self, lesson: int | None) -> None:
        """If that is the walk that is being taught, the rest of it goes too. None is the latest."""
        if self._source == WALKED and lesson in (None, self._agent.brain.lessons[-1].number):
            self.rehearsal, self._source = Rehearsal(), ""

    def _walk(self, senses: Senses, now_s: float, *, began: bool, over: bool) -> None:
        rehearsal = self.rehearsal
        if began:
            rehearsal.frames, rehearsal.skipped, self._source = 0, "", ""
        refusal = self._refusal(senses, Wish(walking=True), "" if senses.place else "no fix", {})
        if over:
            rehearsal.end()
        elif not (self._unable or self._crowded()):
            rehearsal.watch(senses, now_s)
        so_far = f"{rehearsal.frames * FRAME_S:.0f} s of your walk"
        if over and rehearsal.frames:
            self._say(f"Learned from {so_far}.")
        elif over:
            why = "you were standing still" if rehearsal.skipped == STANDING else ""
            self._say(f"Not learned: {why or refusal or 'the walk was too short'}.", learned=False)
        elif refusal:
            self._say(f"Not learning: {refusal}.", learned=False)
        elif rehearsal.frames:
            self._say(f"Learning as you walk: {so_far} so far.")
        else:
            self._say("Watching where you go. Point the phone ahead, and stop only for obstacles.")

    def _refusal(self, senses: Senses, wish: Wish, trouble: str, touch: dict[str, Value]) -> str:
        if senses.camera is None:
            return "the camera gives no picture"
        if crowded := self._crowded():
            return crowded
        if wish.heading or wish.walking:
            return self._unable or UNGUIDED.get(trouble, "")
        try:
            self._agent.check(touch, self._agent.teachable)
        except InputError as error:
            return str(error)
        return ""

    def _crowded(self) -> str:
        try:
            self._agent.brain.check_room()
        except BrainError as error:
            return str(error)
        return ""

    def _filed(self, guidance: Guidance, source: str) -> Guidance:
        new, self._source = source != self._source, source
        return replace(guidance, lesson=source if new else None)

    def _say(self, text: str, *, learned: bool = True) -> None:
        self.answer = self.answer._replace(text=text, learned=learned)
