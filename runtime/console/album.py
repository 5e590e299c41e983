"""A brain's lessons and names, with pictures. They change seldom, so the page asks only then."""

from typing import Any

from ...effectors.guidance import NOTHING
from ..agent import Agent, Memory, Tick
from ..brain import Lesson
from ..recall import Recall, Recalled
from .pictures import data_url

LISTED, IN_STATE, EXAMPLES = 200, 20, 5
SETTLE_TICKS, WHILE_TEACHING = 5, 30


class Album:
    """It is brought up to date on the loop's thread, and drawn on the asker's."""

    def __init__(self, agent: Agent, recall: Recall) -> None:
        self._agent, self._recall = agent, recall
        self.facts: dict[str, Any] = {}
        self.names: dict[str, list[str]] = {}
        self._samples: dict[int, Recalled | None] = {}
        self._examples: dict[str, dict[str, list[Recalled]]] = {}
        self._alike: dict[str, dict[str, str]] = {}
        self._edition = self._age = self._quiet = self._since = 0
        self._renew(everything=True)

    def follow(self, tick: Tick) -> None:
        age = self._agent.brain.network.age
        self._quiet, self._since = (self._quiet + 1 if age == self._age else 0), self._since + 1
        self._age, overdue = age, not self._quiet and self._since > WHILE_TEACHING
        if tick.edited or tick.began_lesson or self._quiet == SETTLE_TICKS or overdue:
            self._renew(everything=bool(tick.edited))

    def pictures(self) -> dict[str, Any]:
        lessons, forgotten, samples, examples, alike = self._page
        return {
            "lessons": [_listed(it) | _drawn(samples.get(it.number)) for it in lessons],
            "forgotten": [_listed(it) | _drawn(samples.get(it.number)) for it in forgotten],
            "examples": {
                zone: {name: [data_url(it.picture()) for it in its] for name, its in names.items()}
                for zone, names in examples.items()
            },
            "alike": alike,
        }

    def _renew(self, *, everything: bool) -> None:
        brain, self._since = self._agent.brain, 0
        lessons, forgotten, self.names = brain.lessons, brain.forgotten, brain.names
        if everything:
            self._samples, self._examples, self._alike = {}, {}, {}
        for lesson in [*lessons[-LISTED:], *forgotten[-LISTED:]] if everything else lessons[-1:]:
            self._samples[lesson.number] = self._recall.sample(lesson.number)
        changed = self.names if everything else lessons[-1].names if lessons else {}
        for zone in changed.keys() & self._agent.teachable:
            for name in changed[zone]:
                examples = self._recall.examples(zone, name, EXAMPLES)
                self._examples[zone] = self._examples.get(zone, {}) | {name: examples}
                if like := self._mistakable_for(zone, name, [it.memory for it in examples]):
                    self._alike[zone] = self._alike.get(zone, {}) | {name: like}
        self._edition += 1
        self._page = (
            lessons[-LISTED:],
            forgotten[-LISTED:],
            dict(self._samples),
            dict(self._examples),
            dict(self._alike),
        )
        self.facts = {
            "undoable": len(lessons),
            "lessons": [*map(_listed, lessons[-IN_STATE:])],
            "forgotten": [*map(_listed, forgotten[-IN_STATE:])],
            "edition": self._edition,
        }

    def _mistakable_for(self, zone: str, name: str, examples: list[Memory]) -> str | None:
        """Another name that has a memory of nearly the same picture or sound as most of these."""
        network, rivals = self._agent.brain.network, list[str]()
        for area, neuron, _ in examples if zone != "type" and name != NOTHING else ():
            least = next(it.same_above for it in self._agent.skills.values() if area in it.y)
            twins = [self._recall(Memory(area, it, 0)) for it in network.twins(area, neuron, least)]
            rivals += {str(it.says.get(zone, name)) for it in twins} - {name}
        likeliest = max(sorted(rivals), key=rivals.count, default=None)
        return likeliest if likeliest and 2 * rivals.count(likeliest) > len(examples) else None


def _listed(lesson: Lesson) -> dict[str, Any]:
    return {
        "lesson": lesson.number,
        "number": lesson.number,
        "time": lesson.time,
        "source": lesson.source,
    }


def _drawn(recalled: Recalled | None) -> dict[str, str]:
    return {"picture": data_url(recalled.picture())} if recalled else {}
