"""Places on the Earth, and flat metres around one of them."""

import math
import re
from typing import NamedTuple

import numpy as np
import pyproj
from numpy.typing import ArrayLike

from ..senses import SourceError
from .route import Points

NUMBER = r"\d{1,3}(?:\.\d*)?"
ANGLE = rf"([-+]?{NUMBER})(?: ?°(?: ?({NUMBER}) ?'?(?: ?({NUMBER}) ?\"?)?)?)?"
PAIRS = [  # with the sides after the angles, or before
    re.compile(rf"{ANGLE} ?([NSEW]?)(?:(?<=[NSEW\"])| ?[,; ]) ?{ANGLE} ?([NSEW]?)"),
    re.compile(rf"([NSEW]) ?{ANGLE} ?[,; ] ?([NSEW]) ?{ANGLE}"),
]
SIGNS = str.maketrans("−–º˚′’‘´″”“", "--°°''''\"\"\"")
# In a link to a map: its pin, or else the middle of its view.
PINS = (r"!3d(_)!4d(_)", r"mlat=(_)&mlon=(_)", r"(?:geo:|[?&](?:q|ll|query)=)(_)(?:,|%2C)(_)")
VIEWS = (r"@(_),(_)", r"#map=\d+/(_)/(_)")
COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")


class Place(NamedTuple):
    """In degrees, north and east, on WGS 84."""

    lat: float
    lon: float

    @classmethod
    def parse(cls, text: str, option: str) -> "Place":
        """As `typed`, but it must be a place on the Earth."""
        if (place := cls.typed(text)) is None:
            raise SourceError(f"{option} {text}: give LAT,LON with decimal points, as 60.17,24.94")
        lat, lon = place
        if not cls(lat, lon).real:
            cause = "they seem swapped" if cls(lon, lat).real else "there is no such place"
            raise SourceError(f"{option} {text}: {cause}. Latitude comes first, from −90 to 90")
        return cls(lat, lon)

    @classmethod
    def typed(cls, text: str) -> "Place | None":
        """From `60.17,24.94`, `60,17 24,94`, `60°10'12"N 24°56'24"E`, or a link to a map."""
        for link in PINS + VIEWS:
            if found := re.search(link.replace("_", rf"-?{NUMBER}"), text):
                return cls(*map(float, found.groups()))
        text = " ".join(text.translate(SIGNS).replace("''", '"').upper().split()).strip(" ()[]")
        if "." not in text and len(re.findall(r"\d,\d", text)) == 2:
            text = re.sub(r"(?<=\d),(?=\d)", ".", text)
        if after := PAIRS[0].fullmatch(text):
            angles = [after.group(4, 1, 2, 3), after.group(8, 5, 6, 7)]
        elif before := PAIRS[1].fullmatch(text):
            angles = [before.group(1, 2, 3, 4), before.group(5, 6, 7, 8)]
        else:
            return None
        if angles[0][0] in ("E", "W"):
            angles.reverse()
        if angles[0][0] in ("E", "W") or angles[1][0] in ("N", "S"):
            return None
        if any(float(part or 0) >= 60 for angle in angles for part in angle[2:]):
            return None
        return cls(*(_degrees(*angle) for angle in angles))

    @property
    def real(self) -> bool:
        return abs(self.lat) <= 90 and abs(self.lon) <= 180

    def __str__(self) -> str:
        return f"{self.lat:.6f},{self.lon:.6f}"


class Frame:
    """Metres east and north of an origin, true to a part in ten thousand for 150 km."""

    def __init__(self, origin: Place) -> None:
        self._project = pyproj.Proj(proj="aeqd", lat_0=origin.lat, lon_0=origin.lon, datum="WGS84")

    def metres(self, places: ArrayLike) -> Points:
        lat, lon = np.transpose(places)
        return np.transpose(self._project(lon, lat))

    def places(self, metres: ArrayLike) -> Points:
        east, north = np.transpose(metres)
        return np.transpose(self._project(east, north, inverse=True)[::-1])


def compass(heading_rad: float) -> str:
    """The nearest of eight points. The heading is anticlockwise from east."""
    return COMPASS[round(heading_rad / math.tau * len(COMPASS)) % len(COMPASS)]


def _degrees(side: str, whole: str, minutes: str | None, seconds: str | None) -> float:
    size = abs(float(whole)) + float(minutes or 0) / 60 + float(seconds or 0) / 3_600
    return -size if side in ("S", "W") or whole.startswith("-") else size
