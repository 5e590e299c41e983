"""A live run: its teachers, its console, and the loop that they share."""

import gc
import json
import sys
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import NamedTuple

import segno
from starlette.routing import Route

from ...dn_core.network import compile_kernels
from ..agent import Agent
from ..brain import Brain
from ..clock import RealClock
from ..console import api
from ..console.monitor import Monitor
from ..console.server import serving
from ..live.body import PERIOD_S, LiveBody
from ..live.operator import Operator
from ..live.rig import Rig
from ..loop import Observer
from ..telemetry import Responder
from .session import Interrupted, Session, terminal


class ServerOptions(NamedTuple):
    """How a page is to be reached."""

    port: int | None
    lan: bool
    browser: bool

    @contextmanager
    def open(self, page: str, routes: Sequence[Route]) -> Iterator[None]:
        with serving(page, routes, self.port, lan=self.lan) as (here, *elsewhere):
            terminal.print(f"Open {here}")
            for address in elsewhere:
                terminal.print(f"On a phone: {address}")
            if elsewhere:
                segno.make(elsewhere[0]).terminal(sys.stderr, compact=True)
                terminal.print(
                    "The certificate is made for this run, so accept the browser's warning."
                )
            elif self.lan:
                terminal.print("This machine is on no network, so no phone can reach it.")
            if self.browser:  # on a thread, since some browsers do not return until they close
                threading.Thread(target=webbrowser.open, args=[here], daemon=True).start()
            yield


def get_ready() -> None:
    """Do now what would otherwise make a tick late."""
    compile_kernels()
    gc.freeze()  # a full collection of what the libraries hold takes several ticks
    sys.setswitchinterval(0.001)


def live_with(
    run: Session, brain: Brain, body: LiveBody, rig: Rig, server: ServerOptions
) -> RealClock:
    """Run until Ctrl-C or SIGTERM, or until the body has no more to sense."""
    # What it has learned from a real camera, it goes on using with any real camera.
    real = {"things", "tub"} & {*body.kinds}
    known = [kind for kind in ("things", "tub") if real and brain.knows(kind)]
    agent = Agent(brain, dict.fromkeys([*body.kinds, *known]), "live")
    operator = Operator(agent, body.top_speed, rig.teacher.make() if rig.teacher else body.teacher)
    clock = RealClock(PERIOD_S)
    monitor = Monitor(run.brain_path.name, agent, body, operator, clock)
    observers: list[Observer] = [operator, monitor, *(plugin.make() for plugin in rig.observers)]
    run.on_warning = monitor.notices.append

    def answer(parts: list[bytes]) -> list[bytes]:
        reply = operator.inbox.ask(b"".join(parts))
        return [json.dumps(reply | {"state": monitor.state()}).encode()]

    with ExitStack() as stack, suppress(Interrupted):
        if rig.commands:
            stack.enter_context(closing(Responder(rig.commands, "--commands", answer)))
        get_ready()
        stack.enter_context(server.open("console.html", api.routes(monitor, operator.inbox)))
        if body.microphone:
            body.microphone.start()
        run.run("Live", agent, body, operator, PERIOD_S, None, observers, clock)
    return clock
