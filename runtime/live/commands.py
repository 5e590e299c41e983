"""What a teacher can ask for, and the queue in which requests wait for the next tick."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator

from ...dn_core import BrainError, InputError

HOLD_S = 0.35  # how long a lesson lasts unless it is renewed
DRIVE_S = 0.31  # a driving one never lasts longer, so that its stop comes within 0.35 s
MAX_HOLD_S = 60
MAX_BYTES = 10_000
ANSWER_S = 2.0

EDITS: dict[str, list[set[str]]] = {
    "undo": [set()],
    "forget": [{"lesson"}, {"name"}],
    "restore": [{"lesson"}, set()],
    "purge": [set()],
    "rename": [{"old", "new"}],
}

Reply = dict[str, Any]


class Request(BaseModel, extra="forbid", strict=True, allow_inf_nan=False):
    who: str = Field("script", pattern=r"^[\w .-]{1,40}$")


class Teach(Request):
    do: Literal["teach"]
    values: dict[str, int | float | str] = Field(min_length=1)
    seconds: float = Field(HOLD_S, gt=0, le=MAX_HOLD_S)


class Impose(Request):
    do: Literal["impose"]
    values: dict[str, int | float | str | None]  # None lets a zone go


class Plain(Request):
    do: Literal["release", "stop", "go", "freeze", "thaw", "take"]


class Urge(Request):
    do: Literal["reward", "punish"]


class Mode(Request):
    do: Literal["practise", "dream"]
    on: bool = True


class Edit(Request):
    """A change to its lessons."""

    do: Literal["undo", "forget", "restore", "purge", "rename"]
    lesson: int | None = None
    name: str | None = None
    old: str | None = None
    new: str | None = None

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        forms = EDITS[self.do]
        if self.model_dump(exclude={"do", "who"}, exclude_none=True).keys() not in forms:
            takes = " or ".join(" and ".join(sorted(form)) or "nothing" for form in forms)
            raise ValueError(f"{self.do} takes {takes}")
        return self


Command = Teach | Impose | Plain | Urge | Mode | Edit
VERBS = [
    verb for kind in get_args(Command) for verb in get_args(kind.model_fields["do"].annotation)
]
_parser: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


class Refusal(ValueError):
    """A command that is well formed, but cannot be carried out now."""


class Inbox:
    """Any thread may `ask`. The loop `serve`s between ticks, so nothing else needs a lock."""

    def __init__(self, obey: Callable[[Command, bool], str | None]) -> None:
        self._obey, self._arrived = obey, threading.Event()
        self._waiting = deque[tuple[Command, bool, Future[Reply]]]()

    def ask(self, text: bytes, *, by_console: bool = False) -> Reply:
        """Hand over a command in JSON, and wait for `ok`, or else an `error`."""
        if len(text) > MAX_BYTES:
            return _failure(f"a command is at most {MAX_BYTES:,} bytes")
        try:
            command = _parser.validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            if fault["type"].startswith("union_tag"):
                return _failure(f"`do` must be one of: {', '.join(VERBS)}")
            cause = fault["msg"].removeprefix("Value error, ")
            return _failure(": ".join([*map(str, fault["loc"][1:3]), cause]))
        self._waiting.append((command, by_console, reply := Future[Reply]()))
        self._arrived.set()
        try:
            return reply.result(ANSWER_S)
        except TimeoutError:
            if command.do == "stop" or not reply.cancel():  # a stop stands, however late
                return {"ok": True}
            return _failure("the loop is not answering, so nothing was done")

    def serve(self) -> None:
        """Carry out what is waiting. A tick has room for one edit, and then only for stops."""
        for _ in range(len(self._waiting)):
            if isinstance(self._serve_one(), Edit):
                for command, by_console, _ in list(self._waiting):
                    if command.do == "stop":
                        self._obey(command, by_console)
                return

    def sleep(self, seconds: float) -> None:
        """Wait for the next tick, and take its lesson early. A script that teaches and then sends a
        frame would otherwise wait a tick for each.
        """
        deadline = time.monotonic() + seconds
        self._arrived.clear()
        if self._waiting or self._arrived.wait(seconds):
            if self._waiting and self._waiting[0][0].do == "teach":
                self._serve_one()
            time.sleep(max(deadline - time.monotonic(), 0))

    def _serve_one(self) -> Command:
        command, by_console, reply = self._waiting.popleft()
        if reply.set_running_or_notify_cancel():
            try:
                done = self._obey(command, by_console)
                reply.set_result({"ok": True, **({"done": done} if done else {})})
            except (Refusal, InputError, BrainError) as error:
                reply.set_result(_failure(str(error)))
        return command


def _failure(cause: str) -> Reply:
    return {"ok": False, "error": cause}
