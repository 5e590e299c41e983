"""The code in the manual's pages, so that the tests run what a reader would type."""

import re
import shlex

from support import ROOT
from support.cli import invoke


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


def commands(page):
    """The arguments of each `toddle` command in its shell blocks."""
    lines = (shlex.split(it, comments=True) for it in "".join(blocks(page, "sh")).splitlines())
    return [words[1:] for words in lines if words[:1] == ["toddle"]]


def typed(arguments):
    """What a command prints."""
    result = invoke(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout
