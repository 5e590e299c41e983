"""GPS fixes from NMEA sentences and GPX files. A void fix is never a position."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import gpxpy
import pynmea2
from gpxpy.gpx import GPXException

from ..senses import SourceError
from .geo import Place

MAX_BYTES = 100e6  # over a day of fixes
DAY_S = 86_400
# With its checksum, since a line that is torn or garbled can still look like a place.
SENTENCE = re.compile(rb"\$[A-Z]{2}(?:RMC|GGA|GLL|GNS),[ -#%-)+-~]{0,120}\*[0-9A-Fa-f]{2}")
GUESSED = ("N", "E")  # the modes "no fix" and "dead reckoning"


class Fix(NamedTuple):
    time_s: float | None
    place: Place | None  # None if it is void


def nmea(lines: Iterable[bytes]) -> Iterator[Fix]:
    """One for each sentence that gives a position, from any talker. Times are of the day."""
    for line in lines:
        for text in () if line.lstrip().startswith(b"#") else SENTENCE.findall(line):
            try:
                sentence = pynmea2.parse(text.decode(), check=True)
                place = Place(sentence.latitude, sentence.longitude) if _valid(sentence) else None
                at = sentence.timestamp
                time_s = (
                    3_600 * at.hour + 60 * at.minute + at.second + at.microsecond / 1e6
                    if at
                    else None
                )
            except (ValueError, AttributeError):
                continue
            yield Fix(time_s, place if place and place.real else None)


def _valid(sentence: pynmea2.NMEASentence) -> bool:
    if not (sentence.lat and sentence.lon and sentence.lat_dir and sentence.lon_dir):
        return False
    match sentence.sentence_type:
        case "GGA":
            return sentence.gps_qual not in (None, 0, 6)
        case "GNS":
            return bool(set(sentence.mode_indicator) - set(GUESSED))
        case "GLL":
            return sentence.status == "A" and sentence.faa_mode not in GUESSED
    return sentence.status == "A" and sentence.mode_indicator not in GUESSED


def is_track(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(2**16)
    return (
        path.suffix.lower() in (".gpx", ".nmea") or b"<gpx" in start or bool(SENTENCE.search(start))
    )


def read(path: Path) -> list[Fix]:
    """The fixes of a GPX file or an NMEA log, void ones too. At least one is good."""
    if not path.is_file():
        raise SourceError(f"{path}: no such track. Give a GPX file or an NMEA log")
    if path.stat().st_size > MAX_BYTES:
        raise SourceError(f"{path}: over {MAX_BYTES / 1e6:.0f} MB. Cut out the part that you need")
    data = path.read_bytes()
    is_gpx = path.suffix.lower() == ".gpx" or b"<gpx" in data[: 2**16]
    fixes = _gpx(path, data) if is_gpx else list(_epochs(data.splitlines()))
    if not any(fix.place for fix in fixes):
        cause = "every fix in it is void" if fixes else "it holds no GPX points or NMEA fixes"
        raise SourceError(f"{path}: {cause}. Record it again, under open sky")
    return fixes


def _epochs(lines: Iterable[bytes]) -> Iterator[Fix]:
    """One fix for each moment, and a void one if any of its sentences says so."""
    days, before_s = 0, 0.0
    for time_s, moment in groupby(nmea(lines), lambda fix: fix.time_s):
        places = [fix.place for fix in moment]
        if time_s is not None:
            days += time_s < before_s - DAY_S / 2
            before_s, time_s = time_s, time_s + days * DAY_S
        yield Fix(time_s, places[0] if all(places) else None)


def _gpx(path: Path, data: bytes) -> list[Fix]:
    """Its tracks, or else its routes, or else its waypoints."""
    try:
        # Only names can be in another encoding, and they are of no use here.
        gpx = gpxpy.parse(data.decode("utf-8-sig", "replace").lstrip())
    except (GPXException, ValueError) as error:
        raise SourceError(
            f"{path}: not GPX in UTF-8, or damaged ({error}). Export it again"
        ) from error
    fixes = []
    walked = [point for track in gpx.tracks for part in track.segments for point in part.points]
    planned = [point for route in gpx.routes for point in route.points]
    for point in walked or planned or gpx.waypoints:
        place, at = Place(point.latitude, point.longitude), point.time
        void = getattr(point, "type_of_gpx_fix", None) == "none" or not place.real or not any(place)
        fixes.append(
            Fix(
                at.replace(tzinfo=at.tzinfo or UTC).timestamp() if at else None,
                None if void else place,
            )
        )
    return fixes
