"""The walker's phone: it sends what it sees, where it is and what is taught, and gets advice."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pydantic import Base64Bytes, BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...config.errors import explained
from ...effectors.drive import Drive
from ...effectors.guidance import Guidance, Value
from ...effectors.navigation import Heading
from ...sensors.devices.receiver import Position
from ...sensors.encoders.places import PLACES
from ...sensors.files.video import decoded
from ...sensors.maps.geo import Place
from ...sensors.senses import Image, Senses
from ..agent import Agent
from ..console.server import limited_body
from ..live.operator import IDLE_S
from . import STALE_S
from .adviser import Advice
from .route_tracker import RouteTracker

MAX_BYTES = 2_000_000
VAGUE_M = 35.0  # a fix that claims no better than this came from Wi-Fi or a mast


class Location(BaseModel, extra="forbid", allow_inf_nan=False):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)
    accuracy_m: float
    age_s: float


class Pointing(BaseModel, extra="forbid"):
    place: int = Field(ge=0, lt=PLACES)
    type: str


class Report(BaseModel, extra="forbid"):
    who: str = Field(max_length=40)
    jpeg: Base64Bytes | None = None
    location: Location | None = None
    heading: Heading | None = None  # being taught
    pointing: Pointing | None = None
    undo: bool = False


class Heard(NamedTuple):
    came: float
    report: Report
    frame: Image | None


class Phone:
    """A body and a teacher. A camera or a receiver of the laptop's may stand in for the phone's."""

    def __init__(
        self,
        agent: Agent,
        tracker: RouteTracker,
        look: Callable[[], Image | None] | None = None,
        locate: Callable[[], Place | None] | None = None,
    ) -> None:
        self._agent, self._tracker, self._position = agent, tracker, Position()
        self._look, self._locate = look, locate or self._position.now
        self._needs = {"camera": not look, "location": not locate}
        self._heard = Heard(-math.inf, Report(who=""), None)
        self._teaching = self._heard.report
        self._undo, self._lesson = threading.Event(), ""
        self._advice: tuple[float, Advice] = -math.inf, {}
        self.routes = [
            Route("/api/state", self._state),
            Route("/api/walk", self._walk, methods=["POST"]),
        ]

    def sense(self) -> Senses:
        came, report, frame = self._heard
        fresh = time.monotonic() - came < STALE_S
        self._teaching = report if fresh else Report(who="")
        return Senses(
            self._look() if self._look else frame if fresh else None, place=self._locate()
        )

    def act(self, drive: Drive) -> None:
        """The walker acts on the advice."""

    def guide(self, senses: Senses) -> Guidance:
        guidance, report = self._tracker.guide(senses), self._teaching
        if self._undo.is_set():
            self._undo.clear()
            self._lesson = ""
            return replace(guidance, undo=bool(self._agent.brain.lessons))
        taught: dict[str, Value] = report.pointing.model_dump() if report.pointing else {}
        source = f"phone: {report.pointing.type}" if report.pointing else ""
        drive = report.heading.drive if report.heading and guidance.impose else None
        if drive:
            taught, source = taught | drive._asdict(), f"phone: {report.heading}"
        lesson, self._lesson = source if taught and source != self._lesson else None, source
        return replace(guidance, teach=taught, drive=drive, lesson=lesson)

    def advise(self, advice: Advice) -> None:
        self._advice = time.monotonic(), advice

    async def _state(self, _: Request) -> Response:
        given, advice = self._advice
        if time.monotonic() - given > STALE_S:
            advice = {"heading": Heading.STOP, "reason": "the loop has stalled"}
        brain = self._agent.brain
        latest = brain.lessons[-1:]
        extras = {"needs": self._needs, "notice": self._tracker.notice}
        return JSONResponse(advice | extras | {"lesson": latest[0].source if latest else None})

    async def _walk(self, request: Request) -> Response:
        try:
            self._hear(await limited_body(request, MAX_BYTES))
        except ValueError as error:
            cause = explained(error) if isinstance(error, ValidationError) else str(error)
            return JSONResponse({"heading": Heading.STOP, "reason": cause}, 400)
        return await self._state(request)

    def _hear(self, text: bytes) -> None:
        report, now = Report.model_validate_json(text), time.monotonic()
        if report.who != self._heard.report.who and now - self._heard.came < IDLE_S:
            raise ValueError("another phone is walking")
        if report.pointing:
            self._agent.check(report.pointing.model_dump(), self._agent.teachable)
        self._heard = Heard(now, report, decoded(report.jpeg) if report.jpeg else None)
        fix = report.location
        good = fix and fix.accuracy_m <= VAGUE_M
        self._position.report(
            Place(fix.lat, fix.lon) if fix and good else None, max(fix.age_s, 0) if fix else 0
        )
        if report.undo:
            self._undo.set()
