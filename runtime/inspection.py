"""What a brain, source, recording, track or map holds, as facts and as lines to read."""

from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from ..sensors.files import archives
from ..sensors.files.folders import FILMS
from ..sensors.maps import osm, osm_files, tracks
from ..sensors.maps.trail import Trail
from ..sensors.senses import SourceError
from .brain import Brain, Lesson
from .recording import is_recording
from .sources import WHOLE, Library, RecordingSource

PRIVACY = (
    "A brain holds small but recognisable pictures of what it was shown, and patterns of the "
    "sounds. Forgotten lessons stay in it until `toddle purge`. Think of that before you share it."
)


def describe(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise SourceError(f"{path}: no such file or folder. Give a brain, a source or a recording")
    is_source = path.name == "manifest.json" or path.suffix.lower() in FILMS
    if path.is_file() and not is_source and archives.title_of(path) is None:
        if path.suffix == ".mcap" or (path.stat().st_size and is_recording(path)):
            return RecordingSource(path, WHOLE).describe()
        if tracks.is_track(path):
            return _track(tracks.read(path)) | {"notice": Trail.read(path).notice}
        return (
            _map(osm.Map.read(path))
            if path.suffix.lower() in osm_files.SUFFIXES
            else brain_facts(Brain.load(path))
        )
    with closing(Library([path])) as library:
        first, *others = (
            {**source.describe(), "path": str(source.path)} for source in library.sources
        )
        return first | ({"sources": [first, *others]} if others else {}) | library.losses()


def lines(facts: dict[str, Any]) -> list[str]:
    tables = {"lessons": "", "forgotten": "Forgotten, until `toddle restore` or `toddle purge`:"}
    listed = [
        f"{name.replace('_', ' '):<17}{_plain(value)}"
        for name, value in facts.items()
        if name not in tables and value not in ({}, [], "")
    ]
    row = "{lesson:>6}  {time:<25}  {steps:>7}  {neurons:>7}  {source}".format_map
    for name, title in tables.items():
        if rows := facts.get(name):
            listed += ["", *filter(None, [title]), *map(row, [{it: it for it in rows[0]}, *rows])]
    return [*listed, "", PRIVACY] if facts.get("neurons") else listed


def _track(fixes: list[tracks.Fix]) -> dict[str, Any]:
    places = [fix.place for fix in fixes if fix.place]
    ends = {"first": list(places[0]), "last": list(places[-1])}
    return {"kind": "track", "fixes": len(places), "void_fixes": len(fixes) - len(places), **ends}


def _map(chart: osm.Map) -> dict[str, Any]:
    counts = {"ways": len(chart.stretches), "buildings": len(chart.buildings)}
    return {"kind": "map", "middle": list(chart.middle), **counts}


def brain_facts(brain: Brain) -> dict[str, Any]:
    network, count = brain.network, brain.network.lessons.count
    neurons = sum(
        (np.bincount(network.owners(area), minlength=count) for area in network.genome.y),
        np.zeros(count, int),
    )

    def described(lesson: Lesson) -> dict[str, Any]:
        return {
            "number": lesson.number,
            "lesson": lesson.number,
            "time": lesson.time,
            "steps": int(network.lessons["steps"][lesson.number]),
            "neurons": int(neurons[lesson.number]),
            "source": lesson.source,
            "names": lesson.names,
        }

    encoders = (
        it
        for skill in brain.config.skills.values()
        for it in (skill.eye, skill.ear)
        if it and it.ports
    )
    return {
        "kind": "brain",
        "neurons": sum(network.neurons.values()),
        "age": network.age,
        "digest": brain.digest(),
        "skills": list(filter(brain.knows, brain.config.skills)),
        "models": {name: sha256 for it in encoders for name, sha256 in it.checksums.items()},
        "plugins": sorted(
            {path for skill in brain.config.skills.values() for path in skill.plugins}
        ),
        "areas": network.neurons,
        "full": [
            area for area, n in network.neurons.items() if n >= network.genome.y[area].capacity
        ],
        "names": brain.names,
        "undoable": len(brain.lessons),
        "lessons": [*map(described, brain.lessons)],
        "forgotten": [*map(described, brain.forgotten)],
    }


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_plain(part)}" for name, part in value.items())
    return ", ".join(map(_plain, value)) if isinstance(value, list) else str(value)
