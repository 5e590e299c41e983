"""Opens a page to its user: prints its address, and starts their browser."""

import html
import sys
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import segno
from starlette.routing import Route

from .server import serving

BROWSER_START_S = 30


class ServerOptions(NamedTuple):
    port: int | None = None
    lan: bool = False
    browser: bool = True

    @contextmanager
    def open(self, page: str, routes: Sequence[Route]) -> Iterator[None]:
        with serving(page, routes, self.port, lan=self.lan) as (here, *elsewhere):
            lines = [f"Open {here}", *(f"On a phone: {address}" for address in elsewhere)]
            print(*lines, sep="\n", file=sys.stderr, flush=True)
            if elsewhere:
                segno.make(elsewhere[0]).terminal(sys.stderr, compact=True)
                print(
                    "The certificate is made for this run, so accept the browser's warning.",
                    file=sys.stderr,
                )
            elif self.lan:
                print("This machine is on no network, so no phone can reach it.", file=sys.stderr)
            ended = threading.Event()
            if self.browser:
                threading.Thread(target=_browse, args=[here, ended], name="browser").start()
            try:
                yield
            finally:
                ended.set()


def _browse(address: str, ended: threading.Event) -> None:
    """Through a private file, because other users can read a command line, and so its token.

    That is in the home folder, since a browser that is a snap can see no other.
    """
    with TemporaryDirectory(prefix="toddle-", dir=Path.home()) as folder:
        page = Path(folder, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">')
        # Some browsers do not return until they close.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        ended.wait(BROWSER_START_S)
