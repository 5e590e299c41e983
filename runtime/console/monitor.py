"""What the console shows. The loop leaves a snapshot, and whoever asks pays to draw it."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from ...config import Driving
from ...dn_core.genome import Vector
from ...effectors.drive import STOP
from ...effectors.guidance import Guidance
from ...sensors.encoders.speech import heat
from ...sensors.maps.route import Direction
from ...sensors.senses import Image, Senses
from ..agent import Agent, Thought, Tick
from ..agent.attender import Scale
from ..agent.pupil import NAMED
from ..clock import RealClock
from ..live.body import LiveBody
from ..live.operator import Operator
from ..recall import Recalled, recall
from .pictures import data_url

MEMORIES = 4
SOUND_FRAMES, SOUND_DB = 200, (-90, -30)  # four seconds
RECALL_EVERY = 6  # ticks; any faster and nobody could read it
LESSONS = 20


@dataclass(frozen=True)
class Snapshot:
    facts: dict[str, Any]
    camera: Image | None
    sound: tuple[Vector, ...]
    why: dict[str, list[Recalled]]
    expected: Callable[[], Image] | None  # what it expects to see next
    taken: float = field(default_factory=time.monotonic)


class Monitor:
    """An observer."""

    def __init__(
        self, title: str, agent: Agent, body: LiveBody, operator: Operator, clock: RealClock
    ) -> None:
        self.notices: deque[str] = deque(maxlen=3)
        self._title, self._agent, self._body = title, agent, body
        self._operator, self._clock = operator, clock
        self._times: deque[float] = deque(maxlen=60)
        self._sound: deque[Vector] = deque(maxlen=SOUND_FRAMES)
        self._latest = {kind: Thought() for kind in agent.skills}  # a word outlasts its tick
        self._why: dict[str, list[Recalled]] = {}
        self._heard = 0
        waiting = dict.fromkeys(agent.skills, Thought())  # so that there is a state from the start
        self(Tick(-1, Senses(), Guidance(), waiting, STOP, {}, began_lesson=False))

    def __call__(self, tick: Tick) -> None:
        self._times.append(time.monotonic())
        if tick.guidance.undo:
            self._latest, self._why = dict.fromkeys(self._latest, Thought()), {}
        for kind, thought in tick.thoughts.items():
            self._sound.extend(thought.x.get("words_cochlea", ()))
            ended = thought.state in ("word", "unknown") and kind == "words"
            self._heard += ended
            if ended or kind != "words":
                self._latest[kind] = thought
            if ended or (kind != "words" and tick.number % RECALL_EVERY == 0):
                by_area = [list(group) for _, group in groupby(thought.because, lambda m: m.area)]
                memories = [memory for group in by_area for memory in group[:MEMORIES]]
                self._why[kind] = [recall(self._agent.brain, kind, memory) for memory in memories]
        facts = self._run(tick) | self._brain() | {"zones": dict(self._zones(tick))}
        self._snapshot = Snapshot(
            facts, tick.senses.camera, tuple(self._sound), dict(self._why), self._expected(tick)
        )

    def state(self, *, pictures: bool = False) -> dict[str, Any]:
        """As JSON. Any thread may ask."""
        snapshot = self._snapshot
        why = {
            kind: [_reason(recalled, pictures=pictures) for recalled in memories]
            for kind, memories in snapshot.why.items()
        }
        state = snapshot.facts | {"why": why, "age_s": time.monotonic() - snapshot.taken}
        if pictures and snapshot.camera is not None:
            state["camera"] = data_url(snapshot.camera, "jpeg")
        if pictures and snapshot.expected:
            state["expected"] = data_url(snapshot.expected())
        if pictures and snapshot.sound:
            levels = np.pad(
                snapshot.sound, ((SOUND_FRAMES - len(snapshot.sound), 0), (0, 0)), "minimum"
            )
            state["cochleagram"] = data_url(heat(levels.T[::-1], *SOUND_DB))
        return state

    def _expected(self, tick: Tick) -> Callable[[], Image] | None:
        for kind, thought in tick.thoughts.items():
            skill, ports = self._agent.skills[kind], thought.out.x if thought.out else {}
            if isinstance(skill, Driving) and f"{kind}_glimpse" in ports:
                return partial(skill.gist.picture, ports[f"{kind}_glimpse"])
        return None

    def _run(self, tick: Tick) -> dict[str, Any]:
        operator, times = self._operator, self._times
        return {
            "tick": tick.number,
            "rate_hz": (len(times) - 1) / (times[-1] - times[0] or 1),
            "late_ticks": self._clock.late,
            "devices": {
                kind: {"name": device.name, "fault": device.fault}
                for kind, device in self._body.devices.items()
            },
            "skills": {
                kind: {"state": thought.state, "novelty": self._latest[kind].novelty}
                for kind, thought in tick.thoughts.items()
            },
            "utterances": self._heard,
            "motors": self._body.motors is not None,
            "drive": tick.drive._asdict(),
            "top_speed": operator.top_speed,
            "stopped": operator.brake.halt,
            "holder": operator.holder,
            "frozen": operator.frozen,
            "mode": operator.mode,
            "notices": list(self.notices),
        }

    def _brain(self) -> dict[str, Any]:
        brain, things = self._agent.brain, self._agent.brain.config.things
        lessons = list(
            enumerate(brain.lessons[-LESSONS:], max(len(brain.lessons) - LESSONS, 0) + 1)
        )
        return {
            "brain": self._title,
            "neurons": sum(brain.network.neurons.values()),
            "capacity": sum(area.capacity for area in brain.network.genome.y.values()),
            "box": things.fovea.box if things and "things" in self._latest else None,
            "undoable": brain.undoable,
            "lessons": [{"lesson": n, "time": it.time, "source": it.source} for n, it in lessons],
        }

    def _zones(self, tick: Tick) -> Iterator[tuple[str, dict[str, Any]]]:
        agent, guidance = self._agent, tick.guidance
        answers = {z: a for thought in self._latest.values() for z, a in thought.answers.items()}
        for zone in dict.fromkeys([*agent.imposable[:1], *agent.teachable, *agent.imposable]):
            genes, answer = agent.brain.network.genome.z[zone], answers.get(zone)
            facts: dict[str, Any] = {
                "predicted": answer and answer.value,
                "confidence": answer and answer.confidence,
                "taught": guidance.teach.get(zone),
                "imposed": guidance.impose.get(zone),
                "teachable": zone not in agent.imposable,
                "span": genes.span,
            }
            if zone in NAMED:
                votes = answer.votes if answer else {}
                facts["names"] = [
                    [name, votes.get(name, 0)] for name in agent.brain.names.get(zone, ())
                ]
            elif zone == "direction":
                facts["choices"] = [direction.name.lower() for direction in Direction]
            elif zone == "scale":
                facts["choices"] = [scale.name.lower() for scale in Scale]
            yield zone, facts


def _reason(recalled: Recalled, *, pictures: bool) -> dict[str, Any]:
    memory, lesson, source, began, says, picture = recalled
    reason = {**memory._asdict(), "lesson": lesson, "source": source, "time": began, "says": says}
    return reason | {"picture": data_url(picture())} if pictures else reason
