"""The calls of the phone's page: it sends what it sees and where it is, and gets advice."""

import logging
import math
import time
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import Base64Bytes, BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...config.errors import explained
from ...effectors.guidance import NOTHING
from ...effectors.navigation import Heading
from ...sensors.encoders.places import PLACES
from ...sensors.files.video import decoded
from ...sensors.maps.gazetteer import Named
from ...sensors.maps.geo import Frame, Place
from ...sensors.maps.planning import MapPlanner
from ..console.notices import Notices
from ..console.server import as_json, limited_body
from ..live.operator import IDLE_S
from .adviser import Advice
from .live import LiveWalk, Received
from .sketch import Sketch
from .teaching import Wish

MAX_BYTES = 2_000_000
VAGUE_M = 35.0  # a fix that claims no better than this came from Wi-Fi or a mast
STALLED_S = 3.0
FOUND = 8  # places, at most


class Message(BaseModel, extra="forbid", allow_inf_nan=False):
    pass


class Location(Message):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)
    accuracy_m: float
    age_s: float


class Touch(Message):
    place: int = Field(ge=0, lt=PLACES)
    type: str = Field(min_length=1, max_length=200)


class Report(Message):
    who: str = Field(max_length=40)
    jpeg: Base64Bytes | None = None
    location: Location | None = None
    heading: Heading | None = None  # being taught
    pointing: Touch | None = None
    walking: bool = False  # teaching by walking
    press: int = 0


class Spot(Message):
    """On the page's map."""

    east_m: float = Field(0, gt=-1e7, lt=1e7)
    north_m: float = Field(0, gt=-1e7, lt=1e7)


class Goal(Spot):
    """A place as it is typed, or else that spot."""

    text: str = Field("", max_length=2_000)
    name: str = Field("", max_length=300)


class Phone:
    """What the loop's thread changes is copied once a tick, so that a reply is of one moment."""

    def __init__(self, live: LiveWalk) -> None:
        self._live, self._planner, self._who = live, live.tracker.planner, ""
        self._sketch, self.notices = Sketch(self._planner), Notices()
        self.notices.addFilter(_is_untold)
        self._latest: tuple[float, Advice] = -math.inf, {}
        self._route: dict[str, Any] = {"plan": None}
        self._lessons: dict[str, Any] = {"lessons": [], "edition": 0}
        gets = {"state": self._state, "map": self._map, "places": self._places}
        gets |= {"route": lambda _: self._route, "lessons": lambda _: self._lessons}
        posts = {"walk": self._hear, "goal": self._aim, "command": self._command}
        self.routes = [
            *(Route(f"/api/{name}", _endpoint(it)) for name, it in gets.items()),
            *(Route(f"/api/{name}", _endpoint(it), methods=["POST"]) for name, it in posts.items()),
        ]

    def advise(self, advice: Advice) -> None:
        live, tracker, brain = self._live, self._live.tracker, self._live.agent.brain
        walk, goal = tracker.walk, tracker.goal
        if (plan := f"{tracker.plans} {goal} {bool(walk)}") != self._route["plan"]:
            goal_m = self._sketch.spot(goal.place if goal else None)
            self._route = {"plan": plan, "line": self._sketch.line(walk), "goal": goal_m}
        lessons = [
            {"number": it.number, "source": it.source, "time": it.time, "gone": bool(it.forgotten)}
            for it in sorted([*brain.lessons, *brain.forgotten], key=lambda it: -it.number)
        ]
        if lessons != self._lessons["lessons"] or self._names() != self._lessons.get("names"):
            edition = self._lessons["edition"] + 1
            self._lessons = {"lessons": lessons, "names": self._names(), "edition": edition}
        faults = [brain.fault, *live.faults, *self.notices.current()]
        notice = walk.notice if walk else self._sketch.credit
        page = {
            "needs": {"camera": not live.camera, "location": not live.receiver},
            "restricted": self._planner.restricted,
            "here": self._sketch.spot(tracker.place),
            "progress_m": round(tracker.progress_m, 1),
            "goal": goal and goal.name,
            "plan": plan,
            "edition": self._lessons["edition"],
            "answer": live.tutor.answer._asdict(),
            "faults": [*dict.fromkeys(filter(None, faults))],
            "notice": f"No route: {tracker.failure}." if tracker.failure else notice,
        }
        self._latest = time.monotonic(), advice | page

    def _names(self) -> list[str]:
        return [it for it in self._live.agent.brain.names.get("type", ()) if it != NOTHING]

    def _state(self, _: object) -> dict[str, Any]:
        given, state = self._latest
        if (age_s := time.monotonic() - given) > STALLED_S:
            return {"heading": Heading.STOP, "reason": "the loop has stalled", "stalled": True}
        return state | {"age_s": round(age_s, 2)}

    def _map(self, query: dict[str, str]) -> dict[str, Any]:
        return self._sketch.around(**Spot.model_validate(query).model_dump())

    def _places(self, query: dict[str, str]) -> dict[str, Any]:
        """Those of that name, the nearest first."""
        text, planner = Goal.model_validate(query).text, self._planner
        if typed := Place.typed(text):
            found = [Named(str(typed), typed)] * typed.real
        elif isinstance(planner, MapPlanner):
            found = planner.chart.names.search(text)
        else:
            raise ValueError("names need a map. Give the goal as LAT,LON")
        here = self._live.tracker.place
        far_m = {it: math.hypot(*Frame(here).metres(it.place)) if here else 0 for it in found[:200]}
        nearest = sorted(far_m, key=far_m.__getitem__)[:FOUND]
        return {
            "places": [{"name": it.name, "at": str(it.place), "far_m": far_m[it]} for it in nearest]
        }

    def _aim(self, body: bytes) -> dict[str, Any]:
        """A goal that cannot be walked to is refused, and the old one stands."""
        asked, frame, here = (
            Goal.model_validate_json(body),
            self._sketch.frame,
            self._live.tracker.place,
        )
        text, name = asked.text, asked.name
        if not text and frame:
            text = str(Place(*frame.places([asked.east_m, asked.north_m]).tolist()))
            name = "the spot that you chose"
        goal = self._planner.locate(text, "the goal")
        if here and not self._planner.restricted:
            self._live.tracker.try_plan(here, goal.place)
        self._live.goals.append(goal._replace(name=name or goal.name))
        return {"ok": True}

    def _command(self, body: bytes) -> dict[str, Any]:
        return self._live.inbox.ask(body, by_console=True)

    def _hear(self, body: bytes) -> dict[str, Any]:
        report, live, now = Report.model_validate_json(body), self._live, time.monotonic()
        if report.who != self._who and now - live.heard.came < IDLE_S:
            raise ValueError("another phone is walking. Close its page, or wait for it")
        wish = Wish(report.heading, walking=report.walking, press=report.press)
        if report.pointing:
            wish = wish._replace(place=report.pointing.place, name=report.pointing.type)
        self._who = report.who
        live.heard = Received(now, wish, decoded(report.jpeg) if report.jpeg else None)
        if (fix := report.location) and fix.accuracy_m <= VAGUE_M:
            live.position.report(Place(fix.lat, fix.lon), max(fix.age_s, 0))
        return self._state(None)


def _endpoint(answer: Callable[[Any], dict[str, Any]]) -> Callable[[Request], Awaitable[Response]]:
    """`answer` gets a POST's body, or a GET's query. A ValueError is the caller's fault."""

    async def endpoint(request: Request) -> Response:
        query = {key: it for key, it in request.query_params.items() if key != "token"}
        asked = await limited_body(request, MAX_BYTES) if request.method == "POST" else query
        try:
            reply = await run_in_threadpool(answer, asked)
        except ValueError as error:
            cause = explained(error) if isinstance(error, ValidationError) else str(error)
            reply = {"ok": False, "error": cause}
        return as_json(reply, 200 if reply.get("ok", True) else 400)

    return endpoint


def _is_untold(record: logging.LogRecord) -> bool:
    """The page has a place of its own for the warnings that are marked as `told`."""
    return not hasattr(record, "told")
