"""The console's two calls."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..live.commands import MAX_BYTES, Inbox
from .monitor import Monitor
from .server import limited_body


def routes(monitor: Monitor, inbox: Inbox) -> list[Route]:
    """The browser asks for each state, so one that stalls costs nothing."""

    async def state(request: Request) -> Response:
        return JSONResponse(monitor.state(pictures="pictures" in request.query_params))

    async def command(request: Request) -> Response:
        reply = await run_in_threadpool(inbox.ask, await limited_body(request, MAX_BYTES))
        return JSONResponse(reply, 200 if reply["ok"] else 400)

    return [Route("/api/state", state), Route("/api/command", command, methods=["POST"])]
