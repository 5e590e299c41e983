"""What a brain, source, recording, track or map holds, as facts and as lines to read."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from ..sensors.maps import osm, tracks
from ..sensors.senses import SourceError
from .brain import Brain
from .recording import is_recording
from .sources import WHOLE, RecordingSource, open_source


def describe(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise SourceError(f"{path}: no such file or folder. Give a brain, a source or a recording")
    if path.is_file() and path.name != "manifest.json":
        if path.suffix == ".mcap" or (path.stat().st_size and is_recording(path)):
            return RecordingSource(path, WHOLE).describe()
        if path.suffix.lower() in osm.SUFFIXES:
            return _map(osm.Map.read(path))
        return _track(tracks.read(path)) if tracks.is_track(path) else _brain(Brain.load(path))
    source = open_source(path)
    return source.describe() | {
        "skipped": source.skipped.total(),
        "skipped_by_cause": dict(source.skipped),
    }


def lines(facts: dict[str, Any]) -> list[str]:
    listed = [
        f"{name.replace('_', ' '):<17}{_plain(value)}"
        for name, value in facts.items()
        if name != "lessons" and value not in ({}, [])
    ]
    if facts.get("lessons"):
        row = "{lesson:>6}  {time:<25}  {steps:>7}  {neurons:>7}  {source}".format_map
        headings = {name: name for name in facts["lessons"][0]}
        listed += ["", *map(row, [headings, *facts["lessons"]])]
    return listed


def _track(fixes: list[tracks.Fix]) -> dict[str, Any]:
    places = [fix.place for fix in fixes if fix.place]
    ends = {"first": list(places[0]), "last": list(places[-1])}
    return {"kind": "track", "fixes": len(places), "void_fixes": len(fixes) - len(places), **ends}


def _map(chart: osm.Map) -> dict[str, Any]:
    counts = {"ways": len(chart.stretches), "buildings": len(chart.buildings)}
    return {"kind": "map", "middle": list(chart.middle), **counts}


def _brain(brain: Brain) -> dict[str, Any]:
    network = brain.network
    marks = [
        *((lesson.age, lesson.neurons) for lesson in brain.lessons),
        (network.age, network.neurons),
    ]
    lessons = [
        {
            "lesson": number,
            "time": lesson.time,
            "steps": end_age - age,
            "neurons": sum(end_neurons.values()) - sum(neurons.values()),
            "source": lesson.source,
        }
        for number, (lesson, ((age, neurons), (end_age, end_neurons))) in enumerate(
            zip(brain.lessons, pairwise(marks), strict=True), 1
        )
    ]
    return {
        "kind": "brain",
        "neurons": sum(network.neurons.values()),
        "age": network.age,
        "digest": brain.digest(),
        "skills": list(filter(brain.knows, brain.config.skills)),
        "areas": network.neurons,
        "full": [
            area for area, n in network.neurons.items() if n >= network.genome.y[area].capacity
        ],
        "names": brain.names,
        "undoable": brain.undoable,
        "lessons": lessons,
    }


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_plain(part)}" for name, part in value.items())
    return ", ".join(map(_plain, value)) if isinstance(value, list) else str(value)
