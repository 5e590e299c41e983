"""What may be a name, and when two are the same."""

import unicodedata
from collections.abc import Iterable

from ...dn_core import InputError

MAX_NAME = 64
JOINERS = str.maketrans("", "", "\u200c\u200d")  # Persian, Indic scripts and emoji need them


def check_name(zone: str, name: object) -> str:
    fits = isinstance(name, str) and len(name) <= MAX_NAME
    if not (fits and (shown := str(name).translate(JOINERS)).strip() and shown.isprintable()):
        raise InputError(
            f"a {zone}'s name is 1 to {MAX_NAME} printable characters, not {name!r:.80}"
        )
    return str(name)


def known_as(name: str, names: Iterable[str]) -> str | None:
    """The one of these that differs from it at most in case, spacing or the coding of accents."""
    alike = [it for it in names if it and _plain(it) == _plain(name)]
    return name if name in alike else next(iter(alike), None)


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
