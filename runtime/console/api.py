"""The console's calls."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..live.commands import MAX_BYTES, Inbox
from .monitor import Monitor
from .server import as_json, limited_body


def routes(monitor: Monitor, inbox: Inbox) -> list[Route]:
    """The browser asks for each state, so one that stalls costs nothing."""

    async def state(request: Request) -> Response:
        return as_json(monitor.state(pictures="pictures" in request.query_params))

    def album(_: Request) -> Response:
        return as_json(monitor.album.pictures())

    async def command(request: Request) -> Response:
        reply = await run_in_threadpool(
            inbox.ask, await limited_body(request, MAX_BYTES), by_console=True
        )
        return as_json(reply, 200 if reply["ok"] else 400)

    return [
        Route("/api/state", state),
        Route("/api/album", album),
        Route("/api/command", command, methods=["POST"]),
    ]
