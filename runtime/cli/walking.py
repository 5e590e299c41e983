"""`toddle route` and `toddle navigate`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from .options import BrainPath, ConfigName, Json, Lan, NoBrowser, Port, Publish, Record

if TYPE_CHECKING:
    from ...sensors.maps.geo import Place
    from ...sensors.maps.planning import Planner


class GoogleApi(StrEnum):
    routes = "routes"
    directions = "directions"


From = Annotated[str | None, Option("--from", metavar="LAT,LON", help="The start.")]
To = Annotated[str | None, Option("--to", metavar="LAT,LON", help="The goal.")]
MapFile = Annotated[
    Path | None,
    Option("--map", metavar="FILE", help="An OpenStreetMap file, or a GPX line to follow."),
]
Google = Annotated[
    bool, Option("--google", help="Ask Google, with the key in GOOGLE_MAPS_API_KEY.")
]
Api = Annotated[GoogleApi, Option("--google-api", help="Only older projects have `directions`.")]


def route(
    start: From = None,
    goal: To = None,
    chart: MapFile = None,
    google: Google = False,
    api: Api = GoogleApi.routes,
    as_json: Json = False,
) -> None:
    """Plan a walk."""
    from ...sensors.senses import SourceError
    from .session import session

    with session(as_json, interruptible=True) as run:
        planner, here, there = _planned(chart, api if google else None, start, goal)
        if here is None:
            raise SourceError("--from is missing. Give the start as LAT,LON")
        line, frame, notice = planner.plan(here, there)
        turns = [
            {
                "direction": turn.direction.name.lower(),
                "at_m": round(turn.at_m, 1),
                "point": frame.places(line.point(turn.at_m)).round(7).tolist(),
            }
            for turn in line.turns
        ]
        points = frame.places(line.points).round(7).tolist()
        run.report(
            {"metres": round(line.length_m, 1), "points": points, "turns": turns, "notice": notice},
            *(f"{turn['at_m']:>7,.0f} m  turn {turn['direction']}" for turn in turns),
            f"{line.length_m:>7,.0f} m  arrive",
            *[notice] * bool(notice),
        )


def navigate(
    brain: BrainPath,
    start: From = None,
    goal: To = None,
    chart: MapFile = None,
    google: Google = False,
    api: Api = GoogleApi.routes,
    video: Annotated[
        Path | None, Option(metavar="FILE", help="Run offline, on a filmed walk.")
    ] = None,
    track: Annotated[
        Path | None, Option(metavar="FILE", help="The video's GPX track or NMEA log.")
    ] = None,
    offset: Annotated[
        float, Option(metavar="SECONDS", help="From the first fix to the first frame.")
    ] = 0,
    camera: Annotated[
        int | None, Option(metavar="N", min=0, help="A webcam, not the phone's.")
    ] = None,
    gps: Annotated[
        str | None, Option(metavar="PORT", help="An NMEA receiver, not the phone's.")
    ] = None,
    baud: Annotated[int, Option(min=300, help="The receiver's speed.")] = 9600,
    port: Port = None,
    lan: Lan = False,
    no_browser: NoBrowser = False,
    config: ConfigName = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Guide a walk, as JSON lines and on a phone. It is not a mobility aid."""
    from ... import config as configs
    from ...sensors.senses import SourceError
    from ..brain import Brain
    from ..console.opening import ServerOptions
    from ..walk.replayed import FilmedWalk, TimedTrack
    from ..walk.route_tracker import RouteTracker
    from .guiding import guide_filmed, guide_live
    from .session import session

    with session(as_json, brain, record, publish) as run:
        if bool(video) != bool(track) or (video and (gps or camera is not None)):
            raise SourceError("--video and --track go together, with no --camera or --gps")
        chosen = configs.load(config) if config else None
        planner, here, there = _planned(
            chart or (None if google else track), api if google else None, start, goal
        )
        if video and track:
            timed, guide = TimedTrack(track, offset), Brain.load(brain)
            guide.equip(["campus"], chosen)
            tracker = RouteTracker(
                planner, here or timed.at(0) or timed.places[0], there, live=False
            )
            guide_filmed(run, guide, tracker, FilmedWalk(video, timed))
            return
        with run.kept() as pupil:
            pupil.equip(["campus"], chosen)
            tracker = RouteTracker(planner, here, there, live=True)
            guide_live(
                run,
                pupil,
                tracker,
                ServerOptions(port, lan, not (no_browser or lan)),
                camera,
                (gps, baud) if gps else None,
            )


def _planned(
    chart: Path | None, api: GoogleApi | None, start: str | None, goal: str | None
) -> "tuple[Planner, Place | None, Place]":
    """The planner, the start if it is known, and the goal. A track has ends of its own."""
    from ...sensors.maps import tracks
    from ...sensors.maps.geo import Place
    from ...sensors.maps.google import GooglePlanner
    from ...sensors.maps.osm import Map
    from ...sensors.maps.planning import MapPlanner, TrackPlanner
    from ...sensors.senses import SourceError

    here, there = (
        Place.parse(text, option) if text else None
        for text, option in ((start, "--from"), (goal, "--to"))
    )
    if bool(chart) == bool(api):
        raise SourceError("give either --map FILE or --google, to plan with")
    if chart and chart.is_file() and tracks.is_track(chart):
        line = TrackPlanner([fix.place for fix in tracks.read(chart) if fix.place], str(chart))
        return line, here or line.first, there or line.last
    if there is None:
        raise SourceError("--to is missing. Give the goal as LAT,LON")
    if not chart:
        return GooglePlanner(legacy=api is GoogleApi.directions), here, there
    streets = MapPlanner(Map.read(chart))
    streets.reach(there, "the goal")
    return streets, here, there
