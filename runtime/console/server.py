"""Serves an app on a thread of its own, to whoever has the token and nobody else."""

import ipaddress
import json
import mimetypes
import secrets
import socket
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import ifaddr
import trustme
import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..telemetry import AddressError

PORT = 8642
STATIC = Path(__file__).with_name("static")
LOOPBACK = ("127.0.0.1", "localhost")
TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Checking Host stops DNS rebinding, and checking Origin stops other sites' pages.

    Any port will do, so that an SSH tunnel works. Scripts and styles hold no secret, and a
    browser fetches them with no token.
    """

    def __init__(self, app: ASGIApp, token: str, hosts: Collection[str]) -> None:
        self._app, self._token, self._hosts = app, token, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope))
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        with suppress(ClientDisconnect):
            await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> str | None:
        host, scheme = request.headers.get("host", ""), request.scope["scheme"]
        name, _, port = host.partition(":")
        if name not in self._hosts or not (port or "0").isdecimal():
            return "This address is not one that Toddle serves."
        if request.headers.get("origin", f"{scheme}://{host}") != f"{scheme}://{host}":
            return "Pages from other sites may not use Toddle."
        token = request.query_params.get("token", "").encode()
        if request.scope["path"].startswith("/static/") or secrets.compare_digest(
            token, self._token.encode()
        ):
            return None
        return "The token is missing or out of date. Open the address that Toddle printed."


@contextmanager
def serving(
    page: str, api: Sequence[BaseRoute], port: int | None, *, lan: bool
) -> Iterator[list[str]]:
    """Yields the page's addresses, this machine's first. With `lan`, they are HTTPS."""

    async def front(_: Request) -> Response:
        return FileResponse(STATIC / page)

    for suffix, kind in TYPES.items():  # Windows' registry may say otherwise
        mimetypes.add_type(kind, suffix)
    token, hosts = secrets.token_urlsafe(18), _lan_addresses() if lan else []
    app = Starlette(
        routes=[Route("/", front), Mount("/static", StaticFiles(directory=STATIC)), *api]
    )
    with ExitStack() as stack:
        listener = stack.enter_context(_listen("" if lan else LOOPBACK[0], port))
        config = uvicorn.Config(
            Guard(app, token, [*LOOPBACK, *hosts]),
            log_config=None,
            log_level="error",
            access_log=False,  # it would hold the token
            proxy_headers=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=3,  # longer than a command waits for the loop
            ssl_certfile=stack.enter_context(_certificate(hosts).tempfile()) if lan else None,
        )
        config.load()
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
        thread.start()
        scheme, port = "https" if lan else "http", listener.getsockname()[1]
        try:
            yield [f"{scheme}://{host}:{port}/?token={token}" for host in [LOOPBACK[0], *hosts]]
        finally:
            server.should_exit = True
            thread.join()


def as_json(facts: object, status: int = 200) -> Response:
    """In ASCII, so that a file's name that is not UTF-8 cannot break it."""
    return Response(json.dumps(facts), status, media_type="application/json")


async def limited_body(request: Request, most: int) -> bytes:
    """No more of a request's body than it takes to see that it is over the limit."""
    body = bytearray()
    async for chunk in request.stream():
        if len(body := body + chunk) > most:
            break
    return bytes(body)


def _listen(host: str, port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, PORT))
    try:
        return socket.create_server((host, port or 0))
    except OSError as error:
        raise AddressError(f"--port {port}: in use, or not allowed. Give another") from error


def _lan_addresses() -> list[str]:
    """Home networks first, since one of those is what a phone can reach."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    addresses = [ipaddress.ip_address(ip) for ip in found if isinstance(ip, str)]
    usable = [str(ip) for ip in addresses if not (ip.is_loopback or ip.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))


def _certificate(hosts: Sequence[str]) -> trustme.Blob:
    """Made for this run, by an authority that is then forgotten, so a browser will ask once."""
    now, days = datetime.now(UTC), timedelta(days=1)
    issued = trustme.CA(organization_name="Toddle").issue_cert(
        *LOOPBACK,
        *hosts,
        organization_name="Toddle",
        not_before=now - days,
        not_after=now + 30 * days,
    )
    return issued.private_key_and_cert_chain_pem
