"""Walking routes from Google. What it sends is kept in memory only.

Libraries put the key in their errors and debug logs, so their errors are never passed on, and
the logs are masked.
"""

import logging
import os
from typing import Any

import googlemaps
import numpy as np
import requests
from googlemaps import exceptions
from googlemaps.convert import decode_polyline

from ..senses import SourceError
from .geo import Frame, Place
from .planning import Planner
from .route import turning_at
from .walk import Walk

KEY = "GOOGLE_MAPS_API_KEY"
ROUTES_URL = "https://routes.googleapis.com/directions/v2:computeRoutes"
DIRECTIONS_URL = "https://maps.googleapis.com"
TIMEOUT_S = 10.0
NOTICE = (
    "Route from Google Maps. Walking routes are in beta, and may lack clear sidewalks or paths."
)

REFUSED = f"Google refused the key. Check {KEY}, and that this API and billing are on for it"
QUOTA = "the key's quota is used up. Wait, or raise it in the Google Cloud console"
SILENT = "Google did not answer in time. Check the connection, and try again"
UNREACHABLE = "Google cannot be reached. Check the connection"
NO_ROUTE = "Google knows no walking route between those places. Check for swapped coordinates"
STRANGE = "Google's reply was not a route. Try again later"
STATUSES = {
    "REQUEST_DENIED": f"{REFUSED}. New projects have the Routes API only",
    "OVER_QUERY_LIMIT": QUOTA,
    "OVER_DAILY_LIMIT": QUOTA,
    "NOT_FOUND": NO_ROUTE,
}

Steps = list[str]  # each an encoded polyline


class GooglePlanner(Planner):
    """Turns are worked out from the steps' shapes, since their maneuvers may be absent or new."""

    restricted = True

    def __init__(self, *, legacy: bool = False) -> None:
        self._ask = self._directions if legacy else self._routes
        if not (key := os.environ.get(KEY, "").strip()):
            raise SourceError(f"--google needs an API key. Put it in {KEY}")
        if not (key.isascii() and key.isprintable()) or (legacy and not key.startswith("AIza")):
            raise SourceError(f"--google: {KEY} does not hold an API key. Copy it again")
        self._key = key
        for name in ("urllib3.connectionpool", "urllib3.connection", "urllib3.util.retry"):
            logging.getLogger(name).addFilter(self._mask)

    def plan(self, start: Place, goal: Place) -> Walk:
        try:
            answer = self._ask(start, goal)
            if not isinstance(answer, str):
                return _walk(answer, Frame(goal))
        except (exceptions.Timeout, requests.Timeout):
            answer = SILENT
        except exceptions.ApiError as error:
            answer = STATUSES.get(error.status, STRANGE)
        except exceptions.HTTPError as error:
            answer = {403: REFUSED, 429: QUOTA}.get(error.status_code, STRANGE)
        except (ValueError, LookupError, TypeError, AttributeError):
            answer = STRANGE
        except (exceptions.TransportError, requests.RequestException):
            answer = UNREACHABLE
        raise SourceError(f"--google: {answer}")

    def _routes(self, start: Place, goal: Place) -> Steps | str:
        def waypoint(place: Place) -> dict[str, Any]:
            return {"location": {"latLng": {"latitude": place.lat, "longitude": place.lon}}}

        reply = requests.post(
            ROUTES_URL,
            json={"origin": waypoint(start), "destination": waypoint(goal), "travelMode": "WALK"},
            headers={"X-Goog-Api-Key": self._key, "X-Goog-FieldMask": "routes.legs.steps.polyline"},
            timeout=TIMEOUT_S,
            allow_redirects=False,  # the key's header would follow
        )
        if reply.status_code == 400 and "API key" in reply.text:
            return REFUSED
        if reply.status_code != 200:
            raise exceptions.HTTPError(reply.status_code)
        routes = reply.json().get("routes")
        return [step["polyline"]["encodedPolyline"] for step in _steps(routes)] or NO_ROUTE

    def _directions(self, start: Place, goal: Place) -> Steps | str:
        client = googlemaps.Client(
            self._key,
            timeout=TIMEOUT_S,
            retry_timeout=TIMEOUT_S,
            retry_over_query_limit=False,
            base_url=DIRECTIONS_URL,
        )
        routes = client.directions(tuple(start), tuple(goal), mode="walking")
        return [step["polyline"]["points"] for step in _steps(routes)] or NO_ROUTE

    def _mask(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = record.getMessage().replace(self._key, "…"), None
        return True


def _steps(routes: list[Any] | None) -> list[Any]:
    return [step for leg in routes[0]["legs"] for step in leg["steps"]] if routes else []


def _walk(steps: Steps, frame: Frame) -> Walk:
    lines = [[(point["lat"], point["lng"]) for point in decode_polyline(step)] for step in steps]
    joints = np.cumsum(list(map(len, lines)))[:-1]
    route = turning_at(frame.metres(np.vstack(lines)), joints.tolist())
    return Walk(route, frame, np.zeros(2), NOTICE)
