"""Hearing: spots words in a stream, and finds the word in what a teacher says."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...config import Skill
from ...config.skills import Order
from ...dn_core import Output
from ...effectors.guidance import NOTHING, Guidance
from ...sensors.encoders.cochlea import FRAME, HairCells
from ...sensors.encoders.ear import HOP, LENGTHS, STRETCHES, WINDOW, Stretch, Window
from ...sensors.encoders.speech import Phase
from ...sensors.encoders.takes import variants
from ...sensors.senses import Senses, Sound
from .backlog import Backlog
from .dictation import Dictation, Said
from .learner import Learner, OpenLesson, Ports
from .routine import Routine
from .tick import Answer, Thought, memories

PATIENCE = 3 * HOP  # frames that a word waits for a better match. The `stop_area` does not wait
BEHIND = 3  # windows. An encoder that is further behind than this skips some
FAINT = 1e-4  # of full scale
INSISTENT_TAKES = 2


class Heard(NamedTuple):
    """A window's stretches, encoded."""

    frame: int  # where the window ends
    x: list[Ports]


class Taught(NamedTuple):
    said: Said
    lesson: OpenLesson
    steps: list[tuple[Ports, int, bool]]  # each with its length, and whether the word is whole


class Candidate(NamedTuple):
    match: float
    clears: bool  # whether that is good enough to name its word
    stop: int  # the frame at which it ends
    area: str
    x: Ports
    out: Output
    answer: Answer | None


class Spotter(Routine):
    """The paper's two concepts are two zones.

    `stage` is dense, and needs no teacher: it is how far into the word a stretch reaches. `word`
    is sparse: it is free while a word is under way, and holds the word only once that is whole.
    """

    zones = ("word",)

    def __init__(self, learner: Learner, name: str, skill: Skill) -> None:
        assert skill.ear and skill.cochlea and skill.line
        self._learner, self._name, self._skill = learner, name, skill
        self._ear, self._cochlea, self._line = skill.ear, skill.cochlea, skill.line
        self._areas = learner.writers(self.zones, skill.y)
        self._backlog = Backlog[Heard | Taught]()
        self._dictation: tuple[Dictation, OpenLesson] | None = None
        self._frame = 0
        self._ear.prepare()
        self.reset()

    @property
    def encoded(self) -> int:
        return self._backlog.finished

    def reset(self) -> None:
        self._end_dictation(now=False)
        self._cells = HairCells(self._cochlea)
        self._sound = np.zeros(WINDOW * FRAME, np.float32)  # and then what is not yet a frame
        self._levels = deque(HairCells(self._cochlea).hear(self._sound[:FRAME]), WINDOW)
        self._levels.extend([self._levels[0]] * WINDOW)
        self._frame += WINDOW + -(self._frame + WINDOW) % HOP
        self._began = self._taken = self._frame  # no word that lies before this is named again
        self._best: Candidate | None = None
        self._words: deque[Thought] = deque()

    def think(self, senses: Senses, guidance: Guidance) -> Thought:
        now, word = guidance.encoded is None, guidance.teach.get("word")
        sound = np.zeros(0, np.float32) if senses.sound is None else senses.sound
        unheard = self._dictate(None if word is None else str(word), sound, now=now)
        room = len(self._backlog) < BEHIND
        frames: list[np.ndarray] = []
        for window in self._windows(sound, frames):
            if word is not None:  # a word that is being taught orders nothing
                self._taken, self._best = self._frame, None
            elif room and self._learner.brain.knows(self._name):
                self._backlog.add(partial(self._encode, self._frame, window), now=now)
        x = {f"{self._name}_cochlea": np.array(frames, np.float32).reshape(-1, self._cochlea.bands)}
        thought = self._take(None if now else (guidance.encoded or {}).get(self._name, 0))
        if self._words:
            thought = self._words.popleft()
        elif unheard:
            thought = Thought(state="unheard")
        return replace(thought, x=thought.x | x)

    def finish(self) -> None:
        self._end_dictation(now=True)
        self._take(None)

    def _windows(self, sound: Sound, frames: list[np.ndarray]) -> Iterator[Window]:
        """One every `HOP` frames, however the sound is cut into blocks."""
        self._sound = np.concatenate([self._sound, sound])
        for levels in self._cells.hear(sound):
            frames.append(levels)
            self._levels.append(levels)
            self._frame, self._sound = self._frame + 1, self._sound[FRAME:]
            if not self._frame % HOP:
                yield Window(self._sound[: WINDOW * FRAME], np.array(self._levels))

    def _take(self, count: int | None) -> Thought:
        thought = Thought(state="free" if self._best else "silence")
        for result in self._backlog.take(count):
            if isinstance(result, Taught):
                self._learn(result)
                thought = Thought(state="learned")
            elif result.frame > self._began:
                latest = self._listen(result)
                thought = thought if thought.state == "learned" else latest
        return thought

    # Listening

    def _encode(self, frame: int, window: Window) -> Heard:
        silent = abs(window.sound).max() < FAINT
        return Heard(frame, [] if silent else self._vectors(window, STRETCHES))

    def _vectors(self, window: Window, stretches: list[Stretch]) -> list[Ports]:
        vectors = self._ear.encode(window, self._line, stretches)
        return [{f"{self._name}_{sense}": x for sense, x in it.items()} for it in vectors]

    def _listen(self, heard: Heard) -> Thought:
        """The stretch that best matches a word is named, once no later one has matched better."""
        tried = [
            candidate
            for (length, lag), x in zip(STRETCHES, heard.x, strict=False)
            if heard.frame - lag - length / 2 > self._taken
            for candidate in self._try(x, length, heard.frame - lag)
        ]
        words = [it for it in (self._best, *tried) if it and it.clears]
        best = self._best = max(words, key=lambda it: it.match, default=None)
        if best and (best.area == self._skill.stop_area or heard.frame - best.stop >= PATIENCE):
            self._name_word(best)
        if not tried:
            return Thought(state="silence")
        nearest = max(tried, key=lambda it: it.match)
        under_way = self._best or nearest.match >= self._skill.sure_above
        self._learner.impose({"word": Phase.FREE if under_way else Phase.SILENCE})
        return Thought(nearest.x, nearest.out, state="free" if under_way else "silence")

    def _try(self, x: Ports, length: int, stop: int) -> Iterator[Candidate]:
        """What each area makes of one stretch. The `stop_area` can name only the word to stop."""
        learner, skill = self._learner, self._skill
        learner.impose({"word": Phase.FREE, "stage": length})
        out = learner.step(x, {}, skill.y)
        for area in self._areas:
            votes = out.firing[area] @ learner.brain.network.links(area, "word")[out.winners[area]]
            order = self._order(answer := learner.codec.answer("word", votes))
            bar = (
                skill.sure_above
                if order is None
                else skill.order_above.get(order, skill.sure_above)
            )
            if skill.stop_area and (order == "stop") != (area == skill.stop_area):
                bar = math.inf
            clears = answer is not None and out.match[area] >= bar
            yield Candidate(out.match[area], clears, stop, area, x, out, answer)

    def _name_word(self, best: Candidate) -> None:
        assert best.answer
        self._best, self._taken = None, best.stop
        because, answers = memories(best.out, [best.area]), {"word": best.answer}
        events = () if best.answer.value == NOTHING else self.zones
        thought = Thought(best.x, best.out, answers, because, 1 - best.match, "word", events=events)
        self._words.insert(0 if self._order(best.answer) == "stop" else len(self._words), thought)

    def _order(self, answer: Answer | None) -> Order | None:
        return self._skill.order(str(answer.value)) if answer else None

    # Being taught

    def _dictate(self, word: str | None, sound: Sound, *, now: bool) -> bool:
        """Returns whether a word's teaching has just ended with nothing heard."""
        lesson, unheard = self._learner.lesson, False
        if self._dictation and (
            self._dictation[0].word != word or self._dictation[1] is not lesson
        ):
            unheard = self._end_dictation(now=now)
        if word is not None:
            self._learner.codec.check("word", word)
            self._dictation = self._dictation or (Dictation(word, self._sound), lesson)
            for said in self._dictation[0].hear(sound):
                self._backlog.add(partial(self._rehearse, said, lesson), now=now)
        return unheard

    def _end_dictation(self, *, now: bool) -> bool:
        if not self._dictation:
            return False
        (dictation, lesson), self._dictation = self._dictation, None
        for said in dictation.end():
            self._backlog.add(partial(self._rehearse, said, lesson), now=now)
        return not dictation.takes

    def _rehearse(self, said: Said, lesson: OpenLesson) -> Taught:
        """The word as it was said, in noise and in a hall; and its first half, which is no word."""
        length, lag = min(max(said.length, LENGTHS[0]), LENGTHS[-1]), said.lag
        word = slice(-(length + lag) * FRAME, -lag * FRAME)
        steps = [
            (self._stretch(it, length, lag), length, True) for it in variants(said.sound, word)
        ]
        if (half := length // 2) >= LENGTHS[0]:
            early = np.pad(said.sound, ((length - half) * FRAME, 0))[: len(said.sound)]
            steps.append((self._stretch(early, half, lag), half, False))
        return Taught(said, lesson, steps)

    def _stretch(self, sound: Sound, length: int, lag: int) -> Ports:
        window = Window(sound, np.array(list(HairCells(self._cochlea).hear(sound))))
        return self._vectors(window, [Stretch(length, lag)])[0]

    def _learn(self, taught: Taught) -> None:
        if taught.lesson.void:
            return
        learner, word = self._learner, {"word": taught.said.word}
        with learner.within(taught.lesson):
            for n, (x, length, whole) in enumerate(taught.steps):
                learner.impose({"word": Phase.FREE, "stage": length})
                if n == 0:
                    learner.insist(x, word, {}, self._skill.same_above, INSISTENT_TAKES)
                learner.begin(word)
                lesson = {"stage": length, "word": taught.said.word if whole else Phase.FREE}
                learner.brain.network.step(x, learner.codec.patterns(lesson), areas=self._skill.y)
