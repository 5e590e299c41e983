"""OpenStreetMap's file formats: PBF, XML as JOSM and Overpass write it too, and Overpass's JSON."""

import bz2
import gzip
import json
import zlib
from array import array
from collections.abc import Iterator, Mapping
from io import BufferedIOBase
from pathlib import Path
from typing import Any, NamedTuple
from xml.parsers import expat

import numpy as np
import osmium

from ..senses import SourceError

SUFFIXES = (".osm", ".pbf", ".bz2", ".gz", ".xml", ".json")
# A large city, with room to spare.
MAX_BYTES = {".pbf": 200e6, ".bz2": 300e6, ".gz": 400e6, ".json": 300e6, "": 3e9}
WAY_KEYS = ("highway", "building", "landuse", "name", "addr:housenumber")
NODE_KEYS = ("barrier", "entrance", "access", "foot", "locked", "name", "addr:housenumber")
QUERY = 'In Overpass, end the query with "(._;>;); out;" and export the raw OSM data'

Node = tuple[int, float, float]  # its number, latitude and longitude


class Element(NamedTuple):
    """A way, or a node that has tags, which is a way of one node."""

    tags: Mapping[str, str]
    nodes: list[Node | None]  # None where the file lacks it: extracts cut ways at their edge


def elements(path: Path) -> Iterator[Element]:
    """Those that matter to a walker."""
    if not path.is_file():
        raise SourceError(f"{path}: no such map. Give an .osm, .osm.bz2 or .osm.pbf file")
    if path.stat().st_size > MAX_BYTES.get(path.suffix.lower(), MAX_BYTES[""]):
        raise _too_large(path)
    try:
        with unpacked(path) as file:
            start = file.read(2**16)
            if b"OSMHeader" in start[:32]:
                yield from _pbf(path)
            else:
                yield from _Export(path).read(start.removeprefix(b"\xef\xbb\xbf").lstrip(), file)
    except (SourceError, PermissionError):
        raise
    except (
        *(RuntimeError, ValueError, LookupError, TypeError, AttributeError, OverflowError),
        *(OSError, EOFError, zlib.error, expat.ExpatError, osmium.InvalidLocationError),
    ) as error:
        raise SourceError(
            f"{path}: not an OpenStreetMap file, or a damaged one ({error}). Export it again"
        ) from error


def unpacked(path: Path) -> BufferedIOBase:
    """Opens a file that may be compressed, whatever its name says."""
    with path.open("rb") as file:
        magic = file.read(3)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.open(path)
    return bz2.open(path) if magic == b"BZh" else path.open("rb")


def _pbf(path: Path) -> Iterator[Element]:
    file = osmium.io.File(str(path.resolve()), "pbf")
    locator = osmium.NodeLocationsForWays(places := osmium.index.create_map("flex_mem"))
    locator.ignore_errors()
    nodes = osmium.FileProcessor(file, osmium.osm.NODE).with_filter(locator)
    for node in nodes.with_filter(osmium.filter.KeyFilter(*NODE_KEYS)):
        assert isinstance(node, osmium.osm.Node)
        yield Element(dict(node.tags), [(node.id, node.lat, node.lon)])
    ways = osmium.FileProcessor(file, osmium.osm.WAY)
    for way in ways.with_filter(osmium.filter.KeyFilter(*WAY_KEYS)).with_filter(locator):
        assert isinstance(way, osmium.osm.Way)
        if any(it.ref < 0 for it in way.nodes):
            raise SourceError(f"{path}: it has nodes drawn in JOSM. Save it there as .osm")
        located = [(it.ref, it.lat, it.lon) if it.location.valid() else None for it in way.nodes]
        yield Element(dict(way.tags), located)
    del places  # only now, since the locator does not keep it alive


class _Export:
    """XML or JSON. Osmium cannot serve, since it drops JOSM's new nodes and keeps deleted ways."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._numbers, self._degrees = array("q"), array("d")
        self._found: list[tuple[Mapping[str, str], list[int]]] = []
        self._open: list[dict[str, Any]] = []  # the XML elements that have begun

    def read(self, start: bytes, rest: BufferedIOBase) -> Iterator[Element]:
        (self._json if start.startswith(b"{") else self._xml)(start, rest)
        if self._found and not self._numbers:
            raise SourceError(f"{self._path}: its ways came without their nodes. {QUERY}")
        numbers, first = np.unique(self._numbers, return_index=True)
        degrees = np.reshape(self._degrees, (-1, 2))[first]
        if not (abs(degrees) <= (90, 180)).all():
            raise ValueError("a node is not on the Earth")
        for tags, wanted in self._found:
            rows = numbers.searchsorted(wanted).clip(max=len(numbers) - 1)
            nearest = zip(wanted, numbers[rows].tolist(), degrees[rows].tolist(), strict=True)
            yield Element(tags, [(n, y, x) if n == had else None for n, had, (y, x) in nearest])

    def _json(self, start: bytes, rest: BufferedIOBase) -> None:
        text = start + rest.read(int(MAX_BYTES[".json"]))
        if rest.read(1):
            raise _too_large(self._path)
        if "elements" not in (export := json.loads(text)):
            raise SourceError(f"{self._path}: JSON, but not OpenStreetMap's own. {QUERY}")
        self._heed(export.get("remark", ""))
        for it in export["elements"]:
            numbers, places = it.get("nodes", []), it.get("geometry", [])
            nodes = [{"ref": n} for n in numbers] or [{} for _ in places]
            for node, place in zip(nodes, places, strict=False):
                node |= place or {}
            self._add(it["type"], it, it.get("tags", {}), nodes)

    def _xml(self, start: bytes, rest: BufferedIOBase) -> None:
        parser, size = expat.ParserCreate(), 0
        parser.StartElementHandler, parser.EndElementHandler = self._begin, self._end
        parser.CharacterDataHandler = self._heed
        parser.buffer_text = True
        while start:
            if (size := size + len(start)) > MAX_BYTES[""]:
                raise _too_large(self._path)
            parser.Parse(start)
            start = rest.read(2**20)
        parser.Parse(b"", True)

    def _begin(self, name: str, attributes: dict[str, Any]) -> None:
        if not self._open and name != "osm":
            raise ValueError(f"it holds <{name}>, and not <osm>")
        if name == "tag":
            self._open[-1].setdefault("<tag>", {})[attributes["k"]] = attributes["v"]
        elif name == "nd":
            self._open[-1].setdefault("<nd>", []).append(attributes)
        self._open.append(attributes)

    def _end(self, name: str) -> None:
        it = self._open.pop()
        if (
            name in ("node", "way")
            and it.get("action") != "delete"
            and it.get("visible") != "false"
        ):
            self._add(name, it, it.get("<tag>", {}), it.get("<nd>", []))

    def _heed(self, remark: str) -> None:
        if "runtime error" in remark:
            raise SourceError(f"{self._path}: Overpass gave up part way. Export a smaller area")

    def _add(
        self, kind: str, it: Mapping[str, Any], tags: Mapping[str, str], nodes: list[dict[str, Any]]
    ) -> None:
        if kind == "node":
            number = self._placed(it.get("id"), it)
            if not tags.keys().isdisjoint(NODE_KEYS):
                self._found.append((tags, [number]))
        elif kind == "way" and not tags.keys().isdisjoint(WAY_KEYS):
            self._found.append((tags, [self._placed(node.get("ref"), node) for node in nodes]))

    def _placed(self, number: int | str | None, node: Mapping[str, Any]) -> int:
        """Overpass's `out geom` puts places inside ways, and may give them no number."""
        if "lat" not in node:
            return int(number or 0)
        place = float(node["lat"]), float(node["lon"])
        self._numbers.append(hash(place) if number is None else int(number))
        self._degrees.extend(place)
        return self._numbers[-1]


def _too_large(path: Path) -> SourceError:
    return SourceError(f"{path}: larger than a city. Cut out a part with `osmium extract`")
