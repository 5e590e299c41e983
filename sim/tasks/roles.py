"""Sentences in two languages whose meaning has parts: who does what, to whom, and when."""

from collections.abc import Iterator
from itertools import product

from ...sensors.sentences import Sentence, words

_BEINGS = (
    ("the robot", "le robot"),
    ("the teacher", "le professeur"),
    ("my sister", "ma sœur"),
    ("Anna", "Anna"),
    ("a black cat", "un chat noir"),
)
PHRASES = {  # each role's, in English and French. One noun can fill two roles, so order matters
    "who": _BEINGS,
    "does": (("sees", "voit"), ("finds", "trouve"), ("draws", "dessine"), ("looks for", "cherche")),
    "whom": _BEINGS,
    "when": (
        ("today", "aujourd'hui"),
        ("every evening", "tous les soirs"),
        ("in the morning", "le matin"),
    ),
}

Meaning = tuple[int, ...]  # a phrase's number for each role
Said = tuple[Meaning, int]  # and the language


def every_sentence() -> list[Said]:
    return list(product(product(*(range(len(it)) for it in PHRASES.values())), (0, 1)))


def phrases(said: Said) -> Iterator[Sentence]:
    meaning, language = said
    for choices, number in zip(PHRASES.values(), meaning, strict=True):
        yield words(choices[number][language])[:-1]


def vocabulary() -> list[str]:
    return sorted({word for said in every_sentence() for it in phrases(said) for word in it})
