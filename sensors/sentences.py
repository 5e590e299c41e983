"""Sentences in pairs, one from each of two languages."""

import re
import unicodedata
from pathlib import Path

from .files.text import read_text
from .senses import SourceError

MAX_BYTES = 200_000_000
END = "⏎"
WORD = re.compile(r"['-]?\w+|[^\w\s]")

Sentence = tuple[str, ...]
Pair = tuple[Sentence, Sentence]


def words(text: str) -> Sentence:
    """Case is kept, "I'm" is two words, each mark is one, and the return key ends it."""
    return (*WORD.findall(unicodedata.normalize("NFC", text).replace("’", "'")), END)


def pairs(path: Path) -> list[Pair]:
    """The first two cells of each line that are not mere numbers, with tabs between.

    Lines with fewer are passed over. So is a heading: a first line of two bare words.
    """
    lines = (map(_unquoted, line.split("\t")) for line in read_text(path, MAX_BYTES).splitlines())
    rows = (
        [cell for cell in map(str.strip, line) if cell and not cell.isdecimal()] for line in lines
    )
    found = [row for row in rows if len(row) > 1]
    if len(found) > 1 and all(map(str.isidentifier, found[0])) and not found[1][0].isidentifier():
        del found[0]
    if not found:
        raise SourceError(
            f"{path}: no line has two sentences with a tab between. Save it as tab-separated"
        )
    return [(words(first), words(second)) for first, second, *_ in found]


def _unquoted(cell: str) -> str:
    """A spreadsheet wraps a cell in quotes, and doubles those inside it."""
    wrapped = re.fullmatch(r'"((?:[^"]|"")*)"', cell.strip())
    return wrapped[1].replace('""', '"') if wrapped else cell
