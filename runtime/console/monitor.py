"""What the console shows. The loop leaves a snapshot, and whoever asks pays to draw it."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from ...dn_core.genome import Vector
from ...effectors.actions import at_rest
from ...effectors.guidance import Guidance
from ...sensors.channels import WEBCAM
from ...sensors.encoders.places import Scale
from ...sensors.encoders.speech import heat
from ...sensors.maps.route import Direction
from ...sensors.senses import Image, Senses
from ..agent import Agent, Thought, Tick
from ..clock import RealClock
from ..live.body import LiveBody
from ..live.operator import Operator
from ..recall import Recall, Recalled
from .album import Album
from .notices import Notices
from .pictures import data_url

MEMORIES = 4
SOUND_FRAMES, SOUND_DB = 200, (-90, -30)  # four seconds
RECALL_EVERY = 6  # ticks; any faster and nobody could read it
WORD_S = 3.0  # a word is shown for this long after its tick


@dataclass(frozen=True)
class Snapshot:
    facts: dict[str, Any]
    camera: Image | None
    webcam: Image | None
    sound: tuple[Vector, ...]
    why: dict[str, list[Recalled]]
    expected: Callable[[], Image] | None  # what it expects to see next
    taken: float = field(default_factory=time.monotonic)


class Monitor:
    """An observer."""

    def __init__(
        self, title: str, agent: Agent, body: LiveBody, operator: Operator, clock: RealClock
    ) -> None:
        self.notices, self._recall = Notices(), Recall(agent.brain)
        self.album = Album(agent, self._recall)
        self._title, self._agent, self._body = title, agent, body
        self._operator, self._clock = operator, clock
        self._times: deque[float] = deque(maxlen=60)
        self._sound: deque[Vector] = deque(maxlen=SOUND_FRAMES)
        self._latest: dict[str, Thought] = {}  # by skill. A word outlasts its tick
        self._why: dict[str, list[Recalled]] = {}
        self._heard, self._heard_at, self._takes = 0, 0.0, 0
        waiting = dict.fromkeys(agent.skills, Thought())  # so that there is a state from the start
        self(Tick(-1, Senses(), Guidance(), waiting, at_rest(agent.actions), {}))

    def __call__(self, tick: Tick) -> None:
        self._times.append(time.monotonic())
        if tick.edited:
            self._latest, self._why = {}, {}
        for skill, thought in tick.thoughts.items():
            if self._agent.skills[skill].cochlea:
                self._hear(skill, thought, tick)
            else:
                before = self._latest.get(skill, Thought())
                changed = (_names(thought), thought.state) != (_names(before), before.state)
                self._latest[skill] = thought
                if changed or tick.number % RECALL_EVERY == 0:
                    self._explain(skill, thought)
        if tick.senses.fresh and self._body.motors and tick.number > 0:
            self.notices.add("The robot was put back at a place to start from.")
        self.album.follow(tick)
        facts = self._run(tick) | self._brain() | {"zones": dict(self._zones(tick))}
        picture = next(iter(self._body.pictures(tick.senses).values()), None)
        self._snapshot = Snapshot(
            facts,
            picture,
            tick.senses.channel(WEBCAM),
            tuple(self._sound),
            dict(self._why),
            self._expected(tick),
        )

    def state(self, *, pictures: bool = False) -> dict[str, Any]:
        """As JSON. Any thread may ask."""
        snapshot = self._snapshot
        why = {
            skill: [_reason(recalled, pictures=pictures) for recalled in memories]
            for skill, memories in snapshot.why.items()
        }
        state = snapshot.facts | {"why": why, "age_s": time.monotonic() - snapshot.taken}
        for name, picture in (("camera", snapshot.camera), (WEBCAM, snapshot.webcam)):
            if pictures and picture is not None:
                state[name] = data_url(picture, "jpeg")
        if pictures and snapshot.expected:
            state["expected"] = data_url(snapshot.expected())
        if pictures and snapshot.sound:
            levels = np.pad(
                snapshot.sound, ((SOUND_FRAMES - len(snapshot.sound), 0), (0, 0)), "minimum"
            )
            state["cochleagram"] = data_url(heat(levels.T[::-1], *SOUND_DB))
        return state

    def _hear(self, skill: str, thought: Thought, tick: Tick) -> None:
        self._sound.extend(thought.x.get(f"{skill}_cochlea", ()))
        self._takes = (0 if tick.guidance.lesson else self._takes) + (thought.state == "learned")
        if thought.state == "unheard":
            self.notices.add(
                "It heard no word, so it learned nothing. Hold the button, "
                "and then say the word aloud."
            )
        if thought.state in ("word", "unknown"):
            self._heard, self._heard_at = self._heard + 1, time.monotonic()
            self._latest[skill] = thought
            self._explain(skill, thought)
        elif time.monotonic() > self._heard_at + WORD_S:
            self._latest[skill] = Thought()

    def _explain(self, skill: str, thought: Thought) -> None:
        """The memories that voted for the name shown. Where that is none, the nearest."""
        found = []
        for _, group in groupby(thought.because, lambda memory: memory.area):
            recalled = [self._recall(memory) for memory in list(group)[: 2 * MEMORIES]]
            agreeing = [it for it in recalled if _names(thought).items() & it.says.items()]
            found += (agreeing or recalled)[:MEMORIES]
        self._why[skill] = found

    def _expected(self, tick: Tick) -> Callable[[], Image] | None:
        for name, thought in tick.thoughts.items():
            gist, ports = self._agent.skills[name].gist, thought.out.x if thought.out else {}
            if gist and f"{name}_glimpse" in ports:
                return partial(gist.picture, ports[f"{name}_glimpse"])
        return None

    def _run(self, tick: Tick) -> dict[str, Any]:
        operator, times, body = self._operator, self._times, self._body
        driver = (
            "teacher"
            if tick.guidance.wheel
            else "network"
            if any(it.actions for it in tick.thoughts.values())
            else None
        )
        vectors = {name: it for name, it in tick.senses.channels.items() if it.ndim == 1}
        return {
            "tick": tick.number,
            "rate_hz": (len(times) - 1) / (times[-1] - times[0] or 1),
            "late_ticks": self._clock.late,
            "devices": {
                kind: {"name": it.name, "fault": it.fault} for kind, it in body.devices.items()
            },
            "channels": dict(body.channels),
            "readings": {
                name: np.nan_to_num(it[:360], posinf=0, neginf=0).tolist()
                for name, it in vectors.items()
            },
            "skills": {
                skill: {
                    "state": thought.state,
                    "novelty": self._latest.get(skill, Thought()).novelty,
                }
                for skill, thought in tick.thoughts.items()
            },
            "held": dict(tick.held),
            "utterances": self._heard,
            "takes": self._takes,
            "motors": body.motors is not None,
            "actions": {name: asdict(it) for name, it in self._agent.actions.items()},
            "drive": {**tick.drive._asdict(), **tick.actions},
            "driver": driver if tick.guidance.top_speed else None,
            "top_speed": operator.gate.top_speed,
            "stopped": operator.gate.why,
            "reason": operator.stopped,
            "holder": operator.holder,
            "frozen": operator.frozen,
            "mode": operator.mode,
            "notices": [*filter(None, [self._agent.brain.fault]), *self.notices.current()],
        }

    def _brain(self) -> dict[str, Any]:
        brain = self._agent.brain
        fovea = next((it.fovea for it in self._agent.skills.values() if it.fovea), None)
        return {
            "brain": self._title,
            "neurons": sum(brain.network.neurons.values()),
            "capacity": sum(area.capacity for area in brain.network.genome.y.values()),
            "box": fovea and fovea.box,
            **self.album.facts,
        }

    def _zones(self, tick: Tick) -> Iterator[tuple[str, dict[str, Any]]]:
        agent, guidance = self._agent, tick.guidance
        answers = {z: a for thought in self._latest.values() for z, a in thought.answers.items()}
        imposable = agent.imposable
        for zone in dict.fromkeys([*imposable[:1], *agent.teachable, *imposable]):
            genes, answer = agent.brain.network.genome.z[zone], answers.get(zone)
            facts: dict[str, Any] = {
                "predicted": answer and answer.value,
                "confidence": answer and answer.confidence,
                "taught": guidance.teach.get(zone),
                "imposed": guidance.impose.get(zone),
                "teachable": zone not in imposable,
                "span": genes.span,
            }
            if agent.codec.takes_new_names(zone) or zone in agent.codec.choices:
                names = agent.codec.choices.get(zone) or self.album.names.get(zone, ())
                facts["names"] = [
                    [name, answer.votes.get(name, 0) if answer else 0] for name in names
                ]
                facts["fixed"] = zone in agent.codec.choices
            elif zone in ("direction", "scale"):
                facts["choices"] = [
                    it.name.lower() for it in (Direction if zone == "direction" else Scale)
                ]
            yield zone, facts


def _names(thought: Thought) -> dict[str, Any]:
    return {zone: it for zone, it in thought.values.items() if isinstance(it, str)}


def _reason(recalled: Recalled, *, pictures: bool) -> dict[str, Any]:
    memory, lesson, says, picture = recalled
    origin = {"lesson": lesson.number, "source": lesson.source, "time": lesson.time}
    reason = {**memory._asdict(), **origin, "says": says}
    return reason | {"picture": data_url(picture())} if pictures else reason
