"""`toddle route` and `toddle navigate`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option
from typer.core import TyperCommand

from .options import BrainPath, ConfigName, Json, Lan, Models, NoBrowser, Port, Publish, Record

if TYPE_CHECKING:
    from ...sensors.maps.gazetteer import Named
    from ...sensors.maps.geo import Place
    from ...sensors.maps.planning import Planner

MOST_PIECES = 8  # N 60° 10' 12" E 24° 56' 24"


class GoogleApi(StrEnum):
    routes = "routes"
    directions = "directions"


class Pasted(TyperCommand):
    """Joins the pieces that a shell makes of coordinates pasted without quotes."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for at, word in reversed([*enumerate(args)]):
            option, equals, first = word.partition("=")
            if option in ("--from", "--to"):
                from ...sensors.maps.geo import Place

                for stop in range(at + 1 + MOST_PIECES, at + 1, -1):
                    text = " ".join([first] * bool(equals) + args[at + 1 : stop])
                    if stop <= len(args) and Place.typed(text):
                        args = [*args[:at], f"{option}={text}", *args[stop:]]
                        break
        return super().parse_args(ctx, args)


From = Annotated[
    str | None, Option("--from", metavar="PLACE", help="The start: LAT,LON, or a name on the map.")
]
To = Annotated[str | None, Option("--to", metavar="PLACE", help="The goal, in the same way.")]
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
    out: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write it as .gpx, .geojson, .png or .svg. May be repeated."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Plan a walk."""
    from ...sensors.maps import exports
    from ...sensors.maps.planning import MapPlanner
    from ...sensors.senses import SourceError
    from .session import session

    with session(as_json, interruptible=True) as run:
        if out and google:
            raise SourceError("--out: Google's terms forbid saving its routes. Plan with --map")
        for path in out or ():
            exports.check(path)
        planner, here, there = _planned(chart, api if google else None, start, goal)
        if here is None or there is None:
            option, end = ("--from", "start") if there else ("--to", "goal")
            raise SourceError(f"{option} is missing. Give the {end} as LAT,LON, or by name")
        walk = planner.plan(here, there.place)
        for path in out or ():
            exports.write(path, walk, planner.chart if isinstance(planner, MapPlanner) else None)
        run.report(
            exports.facts(walk),
            *(f"{step.at_m:>7,.0f} m  {step}" for step in walk.steps),
            *filter(None, [walk.notice]),
            *(f"Wrote {path}." for path in out or ()),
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
        str | None,
        Option(metavar="PORT", help="An NMEA receiver, or gpsd[://HOST:PORT], not the phone's."),
    ] = None,
    baud: Annotated[int, Option(min=300, help="The receiver's speed.")] = 9600,
    port: Port = None,
    lan: Lan = False,
    no_browser: NoBrowser = False,
    config: ConfigName = None,
    models: Models = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Guide a walk, as JSON lines and on a phone. It is not a mobility aid."""
    from ... import config as configs
    from ...sensors.senses import SourceError
    from ..brain import Brain
    from ..console.opening import ServerOptions
    from ..walk import SKILLS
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
            if there is None:
                raise SourceError("--to is missing. Give the goal as LAT,LON, or by name")
            timed, guide = TimedTrack(track, offset), Brain.load(brain)
            guide.equip(SKILLS, chosen)
            tracker = RouteTracker(
                planner, here or timed.at(0) or timed.places[0], there, live=False
            )
            guide_filmed(run, guide, tracker, FilmedWalk(video, timed), timed.notice)
            return
        with run.kept() as pupil:
            pupil.equip(SKILLS, chosen)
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
) -> "tuple[Planner, Place | None, Named | None]":
    """The planner, and the start and goal if they are known. A track has ends of its own."""
    from ...sensors.maps import tracks
    from ...sensors.maps.gazetteer import Named
    from ...sensors.maps.google import GooglePlanner
    from ...sensors.maps.osm import Map
    from ...sensors.maps.planning import MapPlanner, TrackPlanner
    from ...sensors.senses import SourceError

    if bool(chart) == bool(api):
        raise SourceError("give either --map FILE or --google, to plan with")
    planner: Planner
    here, there = None, None
    if not chart:
        planner = GooglePlanner(legacy=api is GoogleApi.directions)
    elif chart.is_file() and tracks.is_track(chart):
        planner = line = TrackPlanner(chart)
        here, there = line.first, Named("the end of the track", line.last)
    else:
        planner = MapPlanner(Map.read(chart))
    there = planner.locate(goal, "--to") if goal else there
    return planner, planner.locate(start, "--from").place if start else here, there
