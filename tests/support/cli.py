"""The `toddle` command, in this process or in one of its own."""

import json
import subprocess

from typer.testing import CliRunner

from toddle.runtime.cli import app
from toddle.runtime.research.bench.process import COMMAND, eventually, free_address

__all__ = ["COMMAND", "eventually", "free_address", "invoke", "refusal", "spawn", "toddle"]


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
