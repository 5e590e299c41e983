"""A map's places by name: streets, buildings, shops, parks and addresses."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from ..senses import SourceError
from .geo import Frame, Place

NAME_KEY = re.compile(r"(alt_|short_|official_|loc_)?name(:[a-z]{2,3})?")
SAME_M = 150.0  # things of one name that are this near each other are one place
MOST_POINTS, SHOWN = 1_000, 6


class Named(NamedTuple):
    name: str
    place: Place


class Gazetteer:
    """Case, accents, punctuation and the order of the words do not matter."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: defaultdict[str, list[Named]] = defaultdict(list)

    def add(self, tags: Mapping[str, str], nodes: Iterable[Place]) -> None:
        names = [value for key, value in tags.items() if NAME_KEY.fullmatch(key)]
        if "addr:street" in tags and "addr:housenumber" in tags:
            names.append(f"{tags['addr:street']} {tags['addr:housenumber']}")
        places = [*nodes] if names else []
        if len(places) > 3 and places[0] == places[-1]:  # an area is at its middle
            places = [Place(*np.mean(places[1:], axis=0).tolist())]
        for words, name in {_words(name): name for name in reversed(names)}.items():
            self._known[words] += [Named(name, place) for place in places]

    def search(self, text: str) -> list[Named]:
        """The places of that name, or else those whose names have words that begin so."""
        if not (wanted := _words(text)):
            return []
        # A number must be whole, since house 1 is not house 12.
        starts = [f" {word} " if word.isdigit() else f" {word}" for word in wanted.split()]
        alike = (it for it in self._known if all(start in f" {it} " for start in starts))
        names = [wanted] if self._known.get(wanted) else sorted(alike, key=len)[: 3 * SHOWN]
        found = (it for name in names for it in _apart(self._known[name]))
        return [*{it.place: it for it in reversed([*found])}.values()][::-1]

    def find(self, text: str, option: str) -> Named:
        """The one place that is meant."""
        if len(found := self.search(text)) == 1:
            return found[0]
        if found:
            listed = "; ".join(f"{name} at {place}" for name, place in found[:SHOWN])
            raise SourceError(
                f"{option} {text}: {len(found)} places match, such as {listed}. "
                "Give the whole name of one, or its LAT,LON"
            )
        close = difflib.get_close_matches(
            _words(text), filter(self._known.get, self._known), 3, 0.75
        )
        hint = " or ".join(f"“{self._known[it][0].name}”" for it in close)
        raise SourceError(
            f"{option} {text}: {self._path} has no place of that name. "
            f"Give {hint or 'another name'}, or LAT,LON"
        )


def _words(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(it for it in letters if not unicodedata.combining(it) and it not in "'’")
    return " ".join(sorted(re.findall(r"\w+", bare)))


def _apart(alike: list[Named]) -> list[Named]:
    """One for each cluster, such as the pieces of a street: the one nearest to its middle."""
    if len(alike := alike[:: len(alike) // MOST_POINTS + 1]) < 2:
        return alike
    points = Frame(alike[0].place).metres([it.place for it in alike])
    clusters = fclusterdata(points, SAME_M, "distance")
    middles = []
    for cluster in np.unique(clusters):
        distances = np.linalg.norm(points - points[clusters == cluster].mean(axis=0), axis=1)
        middles.append(alike[np.where(clusters == cluster, distances, np.inf).argmin()])
    return middles
