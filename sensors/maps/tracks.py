"""GPS fixes from NMEA sentences, gpsd's reports and GPX files. A void fix is never a position."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import gpxpy
import pynmea2
from gpxpy.gpx import GPXException

from ..senses import SourceError
from .geo import Place
from .osm_files import unpacked

MAX_BYTES = 100e6  # over a day of fixes
DAY_S = 86_400
# With its checksum, since a line that is torn or garbled can still look like a place.
SENTENCE = re.compile(rb"\$[A-Z]{2}(?:RMC|GGA|GLL|GNS),[ -#%-)+-~]{0,120}\*[0-9A-Fa-f]{2}")
GUESSED = ("N", "E")  # the modes "no fix" and "dead reckoning"
SUFFIXES = (".gpx", ".nmea", ".gpx.gz", ".nmea.gz")
FOREIGN = {
    "KML": re.compile(rb"<kml\b"),
    "KMZ": re.compile(rb"\APK.{20,200}\.kml", re.S),
    "TCX": re.compile(rb"<TrainingCenterDatabase\b"),
    "FIT": re.compile(rb"\A.{8}\.FIT", re.S),
    "GeoJSON": re.compile(rb'"type"\s*:\s*"(FeatureCollection|Feature|LineString)"'),
}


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


def gpsd(lines: Iterable[bytes]) -> Iterator[Fix]:
    """One for each of its reports of time and position. Modes 2 and 3 are fixes."""
    for line in (line for line in lines if b'"TPV"' in line):
        try:
            report = json.loads(line)
            at = datetime.fromisoformat(report["time"]).timestamp() if "time" in report else None
            guessed = report.get("status") == 5  # dead reckoning
            good = report["mode"] >= 2 and not guessed and "lat" in report
            place = Place(float(report["lat"]), float(report["lon"])) if good else None
        except (ValueError, LookupError, TypeError):
            continue
        yield Fix(at, place if place and place.real else None)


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
    """Whether it is one, though perhaps in a format that `read` will refuse by name."""
    try:
        return path.name.lower().endswith(SUFFIXES) or bool(_format(_contents(path, 2**16)))
    except SourceError:
        return False


def read(path: Path) -> list[Fix]:
    """The fixes of a GPX file or a log, void ones too. At least one is good."""
    return read_with_form(path)[0]


def read_with_form(path: Path) -> tuple[list[Fix], str]:
    """And whether they are a "track" that was logged, a drawn "route", or only "waypoints"."""
    if not path.is_file():
        raise SourceError(f"{path}: no such track. Give a GPX file or an NMEA log")
    if path.stat().st_size > MAX_BYTES or len(data := _contents(path, MAX_BYTES + 1)) > MAX_BYTES:
        raise SourceError(f"{path}: over {MAX_BYTES / 1e6:.0f} MB. Cut out the part that you need")
    kind, form = _format(data[: 2**16]), "track"
    if kind in FOREIGN:
        or_map = ", or export a map as raw OSM data" if kind == "GeoJSON" else ""
        raise SourceError(
            f"{path}: a {kind} file, which Toddle does not read. "
            f"Convert a track to GPX, as GPSBabel does{or_map}"
        )
    if kind == "GPX" or (not kind and ".gpx" in path.name.lower()):
        fixes, form = _gpx(path, data)
    else:
        fixes = list((gpsd if kind == "gpsd" else _epochs)(data.splitlines()))
    if not any(fix.place for fix in fixes):
        cause = "every fix in it is void" if fixes else "it holds no GPX points or NMEA fixes"
        raise SourceError(f"{path}: {cause}. Record it again, under open sky")
    return fixes, form


def _contents(path: Path, most: float) -> bytes:
    """Unpacked, and in UTF-8 if Windows wrote it in UTF-16."""
    try:
        with unpacked(path) as file:
            data = file.read(int(most))
    except (EOFError, zlib.error, OSError) as error:
        raise SourceError(f"{path}: it cannot be read ({error}). Export it again") from error
    wide = data.startswith((b"\xff\xfe", b"\xfe\xff")) and len(data) <= MAX_BYTES
    return data.decode("utf-16", "replace").encode() if wide else data


def _format(start: bytes) -> str:
    if b"<gpx" in start:
        return "GPX"
    if re.search(rb'"class": ?"(TPV|VERSION)"', start) and not SENTENCE.search(start):
        return "gpsd"
    signs = {"NMEA": SENTENCE, **FOREIGN}
    return next((name for name, sign in signs.items() if sign.search(start)), "")


def _epochs(lines: Iterable[bytes]) -> Iterator[Fix]:
    """One fix for each moment, and a void one if any of its sentences says so."""
    days, before_s = 0, 0.0
    for time_s, moment in groupby(nmea(lines), lambda fix: fix.time_s):
        places = [fix.place for fix in moment]
        if time_s is not None:
            days += time_s < before_s - DAY_S / 2
            before_s, time_s = time_s, time_s + days * DAY_S
        yield Fix(time_s, places[0] if all(places) else None)


def _gpx(path: Path, data: bytes) -> tuple[list[Fix], str]:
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
    return fixes, "track" if walked else "route" if planned else "waypoints"
