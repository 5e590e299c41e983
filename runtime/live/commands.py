"""What a teacher can ask for, and the queue in which requests wait for the next tick."""

import queue
from collections.abc import Callable
from concurrent.futures import Future
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ...dn_core import BrainError, InputError

HOLD_S = 0.35  # how long a lesson lasts unless it is renewed; a driving one never lasts longer
MAX_HOLD_S = 60
MAX_BYTES = 10_000
ANSWER_S = 2.0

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
    do: Literal["release", "stop", "go", "undo", "freeze", "thaw", "take"]


class Urge(Request):
    do: Literal["reward", "punish"]


class Mode(Request):
    do: Literal["practise", "dream"]
    on: bool = True


Command = Teach | Impose | Plain | Urge | Mode
VERBS = [
    verb for kind in get_args(Command) for verb in get_args(kind.model_fields["do"].annotation)
]
_parser: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


class Refusal(ValueError):
    """A command that is well formed, but cannot be carried out now."""


class Inbox:
    """Any thread may `ask`. The loop `serve`s between ticks, so nothing else needs a lock."""

    def __init__(self) -> None:
        self._waiting = queue.SimpleQueue[tuple[Command, Future[Reply]]]()

    def ask(self, text: bytes) -> Reply:
        """Hand over a command in JSON, and wait for `ok`, or else an `error`."""
        if len(text) > MAX_BYTES:
            return _failure(f"a command is at most {MAX_BYTES:,} bytes")
        try:
            command = _parser.validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            if fault["type"].startswith("union_tag"):
                return _failure(f"`do` must be one of: {', '.join(VERBS)}")
            return _failure(": ".join([*map(str, fault["loc"][1:3]), fault["msg"]]))
        self._waiting.put((command, reply := Future[Reply]()))
        try:
            return reply.result(ANSWER_S)
        except TimeoutError:
            if command.do == "stop" or not reply.cancel():  # a stop stands, however late
                return {"ok": True}
            return _failure("the loop is not answering, so nothing was done")

    def serve(self, obey: Callable[[Command], None]) -> None:
        """Carry out what is waiting. A tick has room for one undo, so that ends the round."""
        for _ in range(self._waiting.qsize()):
            command, reply = self._waiting.get()
            if reply.set_running_or_notify_cancel():
                try:
                    obey(command)
                    reply.set_result({"ok": True})
                except (Refusal, InputError, BrainError) as error:
                    reply.set_result(_failure(str(error)))
                if command.do == "undo":
                    return


def _failure(cause: str) -> Reply:
    return {"ok": False, "error": cause}
