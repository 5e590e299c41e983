"""The walking guide: its planner on a city, and its camera on real and simulated walks."""

import csv
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ....effectors.guidance import Guidance
from ....effectors.navigation import Heading
from ....sensors.files.video import picture
from ....sensors.maps.gazetteer import Named
from ....sensors.maps.geo import Place
from ....sensors.maps.osm import Map
from ....sensors.maps.osm_files import elements
from ....sensors.maps.planning import MapPlanner, Planner, TrackPlanner
from ....sensors.maps.route import Direction, Route
from ....sensors.maps.walk import Walk
from ....sensors.senses import Image, Senses, SourceError
from ....sim.campus.campus import Campus
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.world import World
from ... import loop
from ...agent import Agent
from ...brain import Brain
from ...clock import FastClock
from ...scenario import Scenario
from ...walk import CAMPUS, SKILL, SKILLS
from ...walk.adviser import Advice, Adviser
from ...walk.hindsight import Label
from ...walk.replayed import FilmedWalk, TimedTrack
from ...walk.route_tracker import RouteTracker
from ...walk.sight import Sight
from ..experiments.findings import Estimate, Row, share
from .bench import Bench
from .walker import FRAME, SPEED_M_S, Lens, film

PRESETS = ("walk", "walk-raw")
CITY_WALKS, SEEDS, TAUGHT, TESTED = 400, (1, 3, 5), 6, 8
LAST_M, EARLY_M = (
    4.0,
    (8.0, 12.0),
)  # before a junction: where it is judged, and where a turn is early
AIMED_RAD = math.radians(25)
AHEAD = Guidance({"direction": int(Direction.STRAIGHT)})


def run(bench: Bench) -> Iterator[Row]:
    yield from city(bench)
    (demo := Brain()).equip([CAMPUS])
    with Scenario(generate(1), 1 if bench.quick else 10).lesson(demo) as trip:
        trip.run()
    yield from straight_walk(bench, demo)
    yield from junctions(bench)
    yield from collisions(bench)


def city(bench: Bench) -> Iterator[Row]:
    """What is closed is read from the file again here, by rules that are not the planner's."""
    chart = Map.read(path := bench.public("maps") / "helsinki.osm.pbf")
    gates, works = [], set()
    for tags, nodes in elements(path):
        spots = [tuple(chart.frame.metres(it[1:])) for it in nodes if it]
        if len(nodes) == 1 and tags.get("foot", tags.get("access")) in ("no", "private"):
            gates += spots
        elif tags.get("highway") == "construction":
            works |= {frozenset(it) for it in pairwise(spots)}
    planner, random, closed = MapPlanner(chart), np.random.default_rng(0), KDTree(gates)
    ends = chart.frame.places(np.vstack([it.points_m for it in chart.stretches]))
    planned, crossed, refused, wanted = 0, 0, 0, 20 if bench.quick else CITY_WALKS
    while planned < wanted:
        try:
            line = planner.plan(*(Place(*it) for it in random.choice(ends, 2))).route.points
        except SourceError:
            refused += 1
            continue
        planned += 1
        on_works = any(frozenset(it) in works for it in pairwise(map(tuple, line)))
        crossed += on_works or closed.query(line)[0].min() < 0.01
    yield Row(
        "Helsinki: walks through a closed barrier or a building site", share(crossed, planned)
    )
    yield Row("Helsinki: pairs with no open path between", share(refused, refused + planned))


def straight_walk(bench: Bench, demo: Brain) -> Iterator[Row]:
    video, track = (bench.public("walk") / it for it in ("video.mp4", "track.gpx"))

    def headings(brain: Brain, from_share: float = 0) -> list[Heading]:
        """Until it says that the walk is over."""
        line = TrackPlanner(track)
        stream = _guided(brain, video, track, line, line.first, line.last)
        later = stream[round(from_share * len(stream)) :]
        return [it["heading"] for it in later if it["reason"] != "arrived"]

    said = headings(demo)
    turned = said.count(Heading.LEFT) + said.count(Heading.RIGHT)
    yield Row("real walk, the demo's brain: left or right", share(turned, len(said)))
    for preset in PRESETS:
        with bench.newborn(preset) as taught:
            taught.teach_from(video, track, part="0:50%")
            later = headings(taught.brain, 0.5)
        right = later.count(Heading.STRAIGHT)
        yield Row(f"real walk, {preset}: straight in the untaught half", share(right, len(later)))


def junctions(
    bench: Bench, presets: Sequence[str] = PRESETS[:1], lens: Lens | None = None
) -> Iterator[Row]:
    """Each seed teaches on one campus at noon, and tests on the next in another light."""
    lens, scores = lens or Lens(), defaultdict[tuple[str, str], list[tuple[bool, bool]]](list)
    seeds = SEEDS[:1] if bench.quick else SEEDS
    for seed, light in bench.progress(
        "Walks", zip(seeds, ("morning", "overcast", "noon"), strict=False), len(seeds)
    ):
        with bench.scratch() as folder:
            _filmed(generate(seed), "noon", 1 if bench.quick else TAUGHT, folder / "taught", lens)
            unseen = generate(seed + 1)
            tests, aimed = _filmed(
                unseen, light, 1 if bench.quick else TESTED, folder / "test", lens
            )
            for preset in presets:
                with bench.newborn(preset) as taught:
                    taught.teach_from(folder / "taught")
                    for video, route in tests.items():
                        for measure, ours, control in _judged(taught.brain, unseen, route, video):
                            scores[preset, measure].append((ours, control))
                    for view, wanted in aimed:
                        said = advised(taught.brain, [view])[0]
                        scores[preset, "steers back from 25° off"].append((said is wanted, False))
    for (preset, measure), both in scores.items():
        camera, alone = (share(sum(it), len(it)) for it in zip(*both, strict=True))
        yield Row(
            f"unseen campus, {preset}: {measure}, of {len(both)}",
            camera,
            None,
            alone,
            "the route alone",
        )


def collisions(bench: Bench) -> Iterator[Row]:
    """Each frame is taught as the page's Stop or Straight button would teach it."""
    folder, rides = bench.public("collisions"), defaultdict[str, list[tuple[Image, bool]]](list)
    with (folder / "labels.csv").open() as file:
        for row in islice(csv.DictReader(file), 0, None, 10 if bench.quick else 1):
            if (frame := picture(folder / row["image"])) is not None:
                rides[Path(row["image"]).parent.name].append((frame, row["collision"] == "1"))
    obstacles = sum(any(halt for _, halt in ride) for ride in rides.values())
    for preset in PRESETS:
        said, caught = Counter[tuple[bool, Heading | None]](), 0
        for name, ride in bench.progress(f"Collisions, {preset}", rides.items(), len(rides)):
            with bench.newborn(preset) as taught:
                for frame, halt in (it for other in rides if other != name for it in rides[other]):
                    told = Label(Direction.STRAIGHT, 0, halt).guidance
                    taught.teach(told.teach, impose=told.impose, camera=frame)
                frames, halts = zip(*ride, strict=True)
                pairs = [*zip(halts, advised(taught.brain, frames), strict=True)]
            said.update(pairs)
            caught += (True, Heading.STOP) in pairs
        clear = sum(count for (halt, _), count in said.items() if not halt)
        stops, near = said[False, Heading.STOP], said.total() - clear
        right = share(said[True, Heading.STOP] + clear - stops, said.total())
        for measure, ours, guess in (
            (f"obstacles that it stops before, of {obstacles}", Estimate(caught), Estimate(0)),
            ("clear frames with a stop", share(stops, clear), Estimate(0)),
            ("clear frames with no advice", share(said[False, None], clear), None),
            ("frames right", right, share(max(clear, near), said.total())),
        ):
            yield Row(f"collisions, {preset}: {measure}", ours, None, guess, "the majority guess")


class Planned(Planner):
    """Always the same route."""

    def __init__(self, route: Route) -> None:
        self._route = route

    def plan(self, start: Place, goal: Place) -> Walk:
        return Walk(self._route, FRAME, self._route.points[-1])


class Filmed(NamedTuple):
    routes: dict[Path, Route]  # by video
    aimed: list[tuple[Image, Heading]]  # views from a straight, off to one side, and the way back


def _filmed(campus: Campus, light: str, count: int, folder: Path, lens: Lens) -> Filmed:
    folder.mkdir()
    random, found = np.random.default_rng(campus.seed), Filmed({}, [])
    with closing(World(campus, LIGHTS[light])) as world:
        for number, route in enumerate(islice(campus.routes(), count)):
            found.routes[film(world, route, folder / f"{number}.avi", lens, random)] = route
            for at_m in np.arange(5, route.length_m - 8, 10).tolist():
                if is_straight(route, at_m):
                    spot, along_rad = route.point(at_m), route.heading_rad(at_m, at_m + 4)
                    for side, back in ((1, Heading.RIGHT), (-1, Heading.LEFT)):
                        view = lens.look(world, spot, along_rad + side * AIMED_RAD)
                        found.aimed.append((view, back))
    return found


def is_straight(route: Route, at_m: float) -> bool:
    return max(abs(route.bend_rad(at_m + it)) for it in (0, 3, 6)) < 0.25


def _judged(
    brain: Brain, campus: Campus, route: Route, video: Path
) -> Iterator[tuple[str, bool, bool]]:
    """Each trial, whether the camera's advice passed it, and whether the route's direction did."""
    start, goal = (Place(*it) for it in FRAME.places(route.points[[0, -1]]))
    stream = _guided(brain, video, video.with_suffix(".gpx"), Planned(route), start, goal)
    at_m = SPEED_M_S * np.array([it["time_s"] for it in stream])
    both = [np.array([str(it[key]) for it in stream]) for key in ("heading", "direction")]
    forks = KDTree(
        [campus.paths.nodes[n]["position_m"] for n, ways in campus.paths.degree if ways > 2]
    )
    turns = {turn.at_m: turn.direction.name.lower() for turn in route.turns}
    for fork_m in route.marks_m[forks.query(route.points)[0] < 0.01].tolist():
        wanted, before_m = turns.get(fork_m, "straight"), fork_m - at_m
        last, early = (
            (before_m > 0) & (before_m < LAST_M),
            (before_m > EARLY_M[0]) & (before_m < EARLY_M[1]),
        )
        ours, control = (bool((it[last] == wanted).mean() > 0.5) for it in both)
        yield "right heading at junctions", ours, control
        if fork_m in turns:
            ours, control = (bool((it[early] == wanted).mean() > 0.5) for it in both)
            yield "turns that it calls 8 to 12 m early", ours, control
    for n in range(0, len(stream), 10):
        if is_straight(route, at_m[n]) and stream[n]["reason"] != "arrived":
            ours, control = (bool(it[n] == "straight") for it in both)
            yield "seconds on a straight with straight on", ours, control


def _guided(
    brain: Brain, video: Path, track: Path, planner: Planner, start: Place, goal: Place
) -> list[Advice]:
    """The stream of `toddle navigate --video --track`."""
    tracker, stream = RouteTracker(planner, start, Named("", goal), live=False), list[Advice]()
    (adviser := Adviser(tracker, brain)).listeners.append(stream.append)
    agent = Agent(brain, [*filter(brain.knows, SKILLS)])
    loop.run(agent, FilmedWalk(video, TimedTrack(track, 0)), tracker, FastClock(), [adviser])
    return stream


def advised(brain: Brain, frames: Sequence[Image]) -> list[Heading | None]:
    """The camera's advice for these frames in turn, on a route that goes straight on."""
    agent, sight = Agent(brain, [SKILL]), Sight(brain)
    return [sight.advice(agent.tick(Senses(frame), AHEAD))[0] for frame in frames]
