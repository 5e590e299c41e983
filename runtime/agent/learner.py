"""The network's steps in teachers' terms, with all that is learned filed under a lesson."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...dn_core import Output
from ...dn_core.genome import Vector
from ...effectors.actions import Values
from ...effectors.guidance import NOTHING
from ..brain import Brain
from .codec import ZoneCodec

Ports = dict[str, Vector]

MOST_INSISTED = 60  # steps. Longer teaching is a demonstration


@dataclass
class OpenLesson:
    """It gets a number only when something is learned, so that there is no empty lesson."""

    source: str
    number: int = 0
    void: bool = False  # lessons were edited since, so late results are not learned
    steps: int = 0
    disputes: int = 0  # steps in a row at which an older memory of the very scene disagreed
    insisted: int = 0  # steps at which it overruled those
    against_nothing: bool = False


class Learner:
    """With `shared`, lessons adapt each other's neurons, as they did in the first release."""

    def __init__(self, brain: Brain, source: str, *, shared: bool = False) -> None:
        self.brain, self.codec, self.shared = brain, ZoneCodec(brain), shared
        self.lesson = OpenLesson(source)
        self.latest = 0  # the number of the last lesson that it began
        self._open = [self.lesson]

    def next_lesson(self, source: str | None = None, *, after_edit: bool = False) -> None:
        """Whatever is learned next begins a lesson."""
        for lesson in self._open:
            lesson.void |= after_edit
        self.lesson = OpenLesson(source or self.lesson.source)
        self._open = [*self._open[-16:], self.lesson]

    @contextmanager
    def within(self, lesson: OpenLesson) -> Iterator[None]:
        """For a slow encoder's result, which belongs to the lesson in which it was sensed."""
        now, self.lesson = self.lesson, lesson
        try:
            yield
        finally:
            self.lesson = now

    def impose(self, values: Values) -> None:
        self.brain.network.impose(self.codec.patterns(values))

    def begin(self, taught: Values) -> None:
        """Get ready to learn this: in a lesson, and with a neuron for each new name."""
        for zone, value in taught.items():
            self.codec.check(zone, value)
        if taught:
            self._enter()
        for zone, value in taught.items():
            if isinstance(value, str) and self.codec.takes_new_names(zone):
                name = value if self.shared else self.codec.spelled(zone, value)
                self.brain.label(self.lesson.number, zone, name)

    def step(self, x: Ports, taught: Values, areas: Collection[str] | None = None) -> Output:
        """Predict. If anything is taught, every area that fires then learns."""
        self.begin(taught)
        return self.brain.network.step(
            x, self.codec.patterns(taught), learn=bool(taught), areas=areas
        )

    def teach(self, x: Ports, taught: Values, areas: Collection[str]) -> None:
        """Learn only this, where `step` also links the untaught zones to its own answers."""
        self.begin(taught)
        self.brain.network.step(x, self.codec.patterns(taught), areas=areas)

    def correct(self, x: Ports, taught: Values, edge: Ports, least: float) -> None:
        self.begin(taught)
        self.brain.network.correct(x, self.codec.patterns(taught), edge=edge, least=least)

    def overrule(self, x: Ports, taught: Values, least: float) -> None:
        """Older memories that match by `least` take this lesson instead of their own."""
        self.brain.network.overrule(x, self.codec.patterns(taught), least=least)

    def insist(self, x: Ports, taught: Values, said: Values, least: float, needed: int) -> None:
        """A lesson that keeps contradicting older memories of this very scene is a correction.

        A few such steps are a slip, as when a button is let go late. So are more, if they replace
        "nothing" and the lesson then moves on: the button was pressed before the thing was shown.
        """
        if self.shared or not taught:
            return
        self.begin(taught)
        lesson, network, patterns = self.lesson, self.brain.network, self.codec.patterns(taught)
        lesson.steps += 1
        wrong = network.disputes(x, patterns, least=least)
        if not lesson.disputes and wrong:
            lesson.against_nothing = NOTHING in said.values()
        still_there = wrong or (lesson.insisted and network.recalls(x, least=least))
        lesson.disputes = lesson.disputes + 1 if still_there else 0
        if max(needed, lesson.steps / 2) <= lesson.disputes <= MOST_INSISTED:
            network.overrule(x, patterns, least=least)
            lesson.insisted = lesson.disputes
        elif lesson.against_nothing and not still_there and 0 < lesson.insisted < lesson.steps / 2:
            network.retract()
            lesson.insisted = 0

    def practise(self, x: Ports, areas: Collection[str]) -> None:
        """Learn its own answer to this."""
        self._enter()
        self.brain.network.step(x, learn=True, areas=areas)

    def reward(self, amount: float) -> None:
        """For what it has just done. Below 0 is pain."""
        if amount:
            self._enter()
            self.brain.network.feel(pain=max(-amount, 0), sweet=max(amount, 0))

    def writers(self, zones: Collection[str], areas: Collection[str]) -> list[str]:
        genes = self.brain.network.genome.y
        return [area for area in areas if any(zone in zones for zone in genes[area].writes)]

    def _enter(self) -> None:
        lesson, network = self.lesson, self.brain.network
        if not lesson.number or network.lessons["forgotten"][lesson.number :].any():
            self.latest = lesson.number = self.brain.begin_lesson(lesson.source, shared=self.shared)
        network.lesson = lesson.number
