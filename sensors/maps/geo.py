"""Places on the Earth, and flat metres around one of them."""

import re
from typing import NamedTuple

import numpy as np
import pyproj
from numpy.typing import ArrayLike

from ..senses import SourceError
from .route import Points

DEGREES = r"([-+]?\d{1,3}(?:\.\d*)?)\s*°?\s*"


class Place(NamedTuple):
    """In degrees, north and east, on WGS 84."""

    lat: float
    lon: float

    @classmethod
    def parse(cls, text: str, option: str) -> "Place":
        """From `60.17,24.94`, or as maps show it: `60.17° N, 24.94° E`."""
        typed = text.strip(" ()[]\t").replace("−", "-").upper()
        if not (match := re.fullmatch(rf"{DEGREES}([NS]?)\s*[,; ]\s*{DEGREES}([EW]?)", typed)):
            raise SourceError(f"{option} {text}: give LAT,LON with decimal points, as 60.17,24.94")
        lat, lon = (
            -abs(float(number)) if side in ("S", "W") else float(number)
            for number, side in (match.group(1, 2), match.group(3, 4))
        )
        if not cls(lat, lon).real:
            cause = "they seem swapped" if cls(lon, lat).real else "there is no such place"
            raise SourceError(f"{option} {text}: {cause}. Latitude comes first, from −90 to 90")
        return cls(lat, lon)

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
