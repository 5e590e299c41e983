"""The `toddle` command, in this process or in one of its own."""

import json
import socket
import subprocess
import sys
import time

from typer.testing import CliRunner

from toddle.runtime.cli import app

COMMAND = [sys.executable, "-m", "toddle"]


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def toddle(*arguments, status=0):
    """The command's JSON result."""
    result = invoke(*arguments, "--json")
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def refusal(*arguments):
    """The message for bad input."""
    result = invoke(*arguments)
    assert (result.exit_code, result.stdout) == (2, ""), result.output
    return result.stderr


def spawn(*arguments, **keywords):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | keywords)


def eventually(condition, seconds=60):
    """The first true value of `condition`. The limit is only there to end a test that hangs."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
