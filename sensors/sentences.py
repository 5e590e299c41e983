"""Sentences in pairs, one from each of two languages."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from .files.text import read_text
from .senses import SourceError

MAX_BYTES = 200_000_000
END = "⏎"
WORD = re.compile(r"['-]?\w+|[^\w\s]")
# As a spreadsheet saves it: wrapped in quotes, with those inside doubled. Other quotes are text.
CELL = re.compile(r' *(?:"((?:[^"]++|"")*+)" *|([^\t\n]*))(?=[\t\n])')
HEADING_WORDS = frozenset(
    """id source target src tgt original translation translated text word words sentence
    sentences phrase phrases language lang column front back en fr de es eng fra fre deu ger spa
    english french german spanish italian portuguese dutch russian polish czech swedish turkish
    greek arabic hindi chinese japanese korean anglais français francais allemand espagnol deutsch
    englisch französisch español inglés francés italiano português""".split()  # noqa: SIM905
)

Sentence = tuple[str, ...]
Pair = tuple[Sentence, Sentence]


def words(text: str) -> Sentence:
    """Case is kept, "I'm" is two words, each mark is one, and the return key ends it."""
    return (*WORD.findall(unicodedata.normalize("NFC", text).replace("’", "'")), END)


def pairs(path: Path) -> list[Pair]:
    """The first two cells of each line that are not mere numbers, with tabs between.

    Lines with fewer are passed over, and so is a heading. A quoted cell may run over lines.
    """
    rows = (
        [cell for cell in map(str.strip, row) if cell and not cell.isdecimal()]
        for row in _rows(read_text(path, MAX_BYTES) + "\n")
    )
    found = [row for row in rows if len(row) > 1]
    if len(found) > 1 and _is_heading(found[0][:2]):
        del found[0]
    if not found:
        raise SourceError(
            f"{path}: no line has two sentences with a tab between. Save it as tab-separated"
        )
    return [(words(first), words(second)) for first, second, *_ in found]


def _rows(text: str) -> Iterator[list[str]]:
    """A cell with both a tab and a line break is no cell: two stray quotes have met."""
    row, at = list[str](), 0
    while cell := CELL.match(text, at):
        quoted, plain = cell.groups()
        end = cell.end()
        if quoted is not None and "\t" in quoted and "\n" in quoted:
            end = min(text.index(it, at) for it in "\t\n")
            plain = text[at:end]
        row.append(quoted.replace('""', '"') if plain is None else plain)
        if text[end] == "\n":
            yield row
            row = []
        at = end + 1


def _is_heading(cells: list[str]) -> bool:
    """One cell only names a language or a column, and neither ends as a sentence does."""
    named = (re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", it).lower()) for it in cells)
    return any(it and HEADING_WORDS.issuperset(it) for it in named) and not any(
        it.endswith((".", "!", "?")) for it in cells
    )
