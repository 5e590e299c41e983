"""`toddle.open`: a brain to teach and to ask, from Python. docs/python.md is its manual."""

import atexit
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from .. import config as configs
from ..config import Config, ConfigError
from ..config.parts import Plugins
from ..dn_core import BrainError, InputError
from ..effectors.actions import Action, Value, Values
from ..effectors.guidance import NOTHING, Guidance
from ..sensors.channels import WEBCAM, Channels, sensed
from ..sensors.senses import Senses, SourceError
from . import loop
from .agent import Agent, Tick
from .brain import Brain, KeptBrain, Lesson
from .brain.keeper import Rescue
from .choosing import check_lesson, cueing, teachers_of, usable
from .clock import FastClock
from .inspection import brain_facts
from .recall import Recall, Recalled
from .scoring import Prediction, Scorer, open_predictions
from .sources import Library, Part
from .watchers import Watchers

PERIOD_S, SAVE_EVERY_S = 1 / 30, 0.25

Progress = Callable[[float], None]  # is given the share that is done


class OpenBrain:
    """Get one from `toddle.open`. Close it, or use it in a `with` block."""

    def __init__(
        self,
        path: str | Path,
        config: str | Path | None = None,
        *,
        record: str | Path | None = None,
        publish: str | None = None,
        plugins: Plugins | None = None,
        readonly: bool = False,
        create: bool = True,
        rescue: Rescue = lambda _: None,
    ) -> None:
        self.path, self._readonly = Path(path), readonly
        self._config = configs.load(config, plugins) if config else Config()
        self._record, self._publish = Path(record) if record else None, publish
        self._lock, self._closed = threading.RLock(), threading.Event()
        with ExitStack() as stack:
            opened = (
                nullcontext(Brain.load(path))
                if readonly
                else KeptBrain.open(self.path, rescue=rescue)
            )
            self.brain: Brain = stack.enter_context(opened)
            self.brain.plugins = configs.code_of(self._config, plugins)
            self._agent = Agent(self.brain, [])
            self._stack = stack.pop_all()
        self._watchers: Watchers | None = None
        self._announced: set[str] = set()  # the skills that a recording knows of
        self._asked: dict[str, configs.Skill] = {}
        self._lesson: str | None = None
        self._last: Tick | None = None
        self._recall = Recall(self.brain)
        if isinstance(self.brain, KeptBrain):
            if create and not self.path.exists():
                self.brain.touch()
            threading.Thread(target=self._keep_saving, name="autosave", daemon=True).start()
        atexit.register(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish learning, and save."""
        with self._lock:
            if not self._closed.is_set():
                self._closed.set()
                atexit.unregister(self.close)
                with self._stack:
                    self._agent.finish()

    # One tick at a time

    def lesson(self, source: str) -> None:
        """What is taught from here on is a new lesson, from this source."""
        self._lesson = str(source) or "Python"

    def teach(
        self, values: Values, /, *, impose: Values | None = None, **channels: Any
    ) -> dict[str, Value]:
        """One tick: predict, then learn these values, by zone. Returns the prediction."""
        with self._using(writing=True):
            skills = teachers_of(values, channels, self.brain, self._config)
            config = self._with(skills)
            senses = self._senses(channels, config)
            check_lesson(values, impose or {}, self.brain, config)
            self.brain.check_room()
            self._use(skills)
            awake = list(skills)
            if any(it.actions or it.attends for it in skills.values()):
                self._agent.use(awake := [*dict.fromkeys(cueing(channels, self.brain) + awake)])
            return self._tick(senses, Guidance(impose or {}, dict(values), skills=awake))

    def predict(self, *, impose: Values | None = None, **channels: Any) -> dict[str, Value]:
        """One tick, with no learning. Returns the network's own answers, by zone."""
        with self._using():
            senses = self._senses(channels, self._config, self.brain.config)
            check_lesson({}, impose or {}, self.brain, self.brain.config)
            self._agent.use(skills := usable(channels, self.brain, self._asked))
            return self._tick(senses, Guidance(impose or {}, skills=skills))

    def reset(self) -> None:
        """Forget the context, as between two pictures or two clips."""
        with self._using():
            self._tick(Senses(fresh=True), Guidance())

    def why(self) -> list[Recalled]:
        """The memories behind the last tick's answers, each with its lesson and its picture."""
        with self._using():
            thoughts = self._last.thoughts.values() if self._last else ()
            return [self._recall(memory) for thought in thoughts for memory in thought.because]

    def add_skill(
        self,
        name: str,
        *,
        senses: Channels,
        actions: Mapping[str, Action | Sequence[Value]],
        **keys: Any,
    ) -> None:
        """What a config's table says. The same call again does nothing."""
        with self._using(writing=True):
            table = {"senses": senses, "actions": actions, **keys}
            others = {k: v for k, v in self.brain.config.skills.items() if k != name}
            config = configs.build(
                {name: table}, "add_skill", self.brain.plugins, beside=Config(others)
            )
            self.brain.plugins = configs.code_of(config, self.brain.plugins, only=name)
            self._use({name: config.skills[name]})
            if isinstance(self.brain, KeptBrain):
                self.brain.touch()

    # Lessons

    @property
    def lessons(self) -> list[Lesson]:
        return self.brain.lessons

    @property
    def names(self) -> dict[str, list[str]]:
        return self.brain.names

    def inspect(self) -> dict[str, Any]:
        """What `toddle inspect --json` gives."""
        with self._lock:
            return brain_facts(self.brain)

    def undo(self) -> str:
        """Take out the latest lesson. Like the other edits, it returns what it did."""
        return self._edit(do="forget")

    def forget(self, lesson: int | str) -> str:
        """Take out a lesson by its number, or all that taught a name."""
        return self._edit(do="forget", **{"name" if isinstance(lesson, str) else "lesson": lesson})

    def restore(self, lesson: int | None = None) -> str:
        """Put back a lesson, or else what was taken out last."""
        return self._edit(do="restore", **({} if lesson is None else {"lesson": lesson}))

    def purge(self) -> str:
        """Drop all forgotten lessons for good."""
        return self._edit(do="purge")

    def rename(self, old: str, new: str) -> str:
        return self._edit(do="rename", old=old, new=new)

    # Whole sources

    def teach_from(
        self, *sources: str | Path, part: str = "0:100%", progress: Progress | None = None
    ) -> dict[str, Any]:
        """Learn tubs, folders, archives or recordings in one pass, as one lesson."""
        with (
            self._using(writing=True),
            closing(Library([*map(Path, sources)], Part.parse(part))) as library,
        ):
            brain, recorded = (
                self.brain,
                {k: v for it in library.sources for k, v in it.config.items()},
            )
            own = [
                it
                for it in library.kinds
                if it not in [*configs.presets(), *brain.config.skills, *self._config.skills]
            ]
            chosen = {
                **{it: configs.parse(recorded, str(library)).skills[it] for it in own},
                **self._config.skills,
            }
            brain.equip(
                library.kinds,
                Config({**brain.config.skills, **chosen})
                if own
                else self._config
                if chosen
                else None,
            )
            self._agent.use(library.kinds)
            library.check_names(self._agent)
            before, age = sum(brain.network.neurons.values()), brain.network.age
            self._lesson = str(library)
            self._play(library, [lambda _: brain.check_room()], progress, teaching=True)
            self._lesson = "Python"
            if not (steps := brain.network.age - age):
                raise SourceError(
                    f"{library}: nothing in it is taught or spoken, so there is nothing to learn"
                )
            neurons = sum(brain.network.neurons.values())
            facts = {"neurons": neurons, "new_neurons": neurons - before, "steps": steps}
            return facts | {"digest": brain.digest(), **library.losses(), "notes": library.notes()}

    def test(
        self,
        *sources: str | Path,
        part: str = "0:100%",
        predictions: str | Path | None = None,
        progress: Progress | None = None,
        listener: Callable[[Prediction, Tick], None] | None = None,
    ) -> dict[str, Any]:
        """Score its answers. It learns nothing, and is never shown the right ones."""
        with self._using(), ExitStack() as stack:
            library = stack.enter_context(closing(Library([*map(Path, sources)], Part.parse(part))))
            for source in library.sources:
                if not any(map(self.brain.knows, source.kinds)):
                    raise BrainError(
                        f"{self.path} has never learned from a source like {source.path}. "
                        "Teach it first"
                    )
            self._agent.use([*filter(self.brain.knows, library.kinds)])
            file = stack.enter_context(open_predictions(Path(predictions))) if predictions else None
            scorer = Scorer(library, file)
            scorer.listeners += [listener] if listener else []
            self._play(library, [scorer], progress, teaching=False)
            return {
                "scores": scorer.scores(),
                "by_source": {str(it.path): scorer.scores(str(it.path)) for it in library.sources},
                "strange": scorer.strange,
                "untaught": library.untaught(self.brain),
                **library.losses(),
                "notes": library.notes(),
            }

    @contextmanager
    def _using(self, *, writing: bool = False) -> Iterator[None]:
        with self._lock:
            if self._closed.is_set():
                raise BrainError(f"{self.path} has been closed. Open it again")
            if writing and self._readonly:
                raise BrainError(f"{self.path} was opened with readonly=True, so it cannot change")
            yield

    def _senses(self, readings: Mapping[str, Any], *configs: Config) -> Senses:
        declared = {
            k: v
            for config in configs
            for skill in config.skills.values()
            for k, v in skill.inputs.items()
        }
        try:
            return sensed(
                readings, {"camera": "picture", WEBCAM: "picture", "sound": "sound", **declared}
            )
        except SourceError as error:
            raise InputError(str(error)) from error

    def _with(self, skills: Mapping[str, configs.Skill]) -> Config:
        """The brain's config, as it will be with these skills."""
        if all(self.brain.config.skills.get(name) is it for name, it in skills.items()):
            return self.brain.config
        return Config({**self.brain.config.skills, **skills})

    def _use(self, skills: Mapping[str, configs.Skill]) -> None:
        if any(self._asked.get(name) != skill for name, skill in skills.items()):
            try:
                self.brain.equip(skills, self._with(skills))
            except ConfigError as error:
                raise ConfigError(str(error).replace("--config", "config")) from error
            self._agent.use(skills)
            self._announced -= skills.keys()
            self._asked |= skills

    def _guided(self, guidance: Guidance, period_s: float) -> Guidance:
        """With what a recording needs in order to follow this brain."""
        if not self._watchers:
            watchers = Watchers(
                self._agent, self.path, self._record, self._publish, period_s, live=False
            )
            self._watchers, self._announced = (
                self._stack.enter_context(watchers),
                {*self._agent.skills},
            )
        lesson, self._lesson = self._lesson, None
        if not self._announced.issuperset(guidance.skills or ()):
            self._announced.update(guidance.skills or ())
            guidance = replace(guidance, config=configs.tables_of(self.brain.config))
        return replace(guidance, lesson=lesson)

    def _tick(self, senses: Senses, guidance: Guidance) -> dict[str, Value]:
        guidance = self._guided(replace(guidance, reckless=True), PERIOD_S)
        self._last = tick = self._agent.tick(senses, guidance)
        assert self._watchers
        self._watchers(tick)
        values = tick.predicted
        for thought in tick.thoughts.values():
            values |= thought.actions
        return {zone: it for zone, it in values.items() if (zone, it) != ("word", NOTHING)}

    def _edit(self, **edit: Any) -> str:
        with self._using(writing=True):
            self.reset()  # so that a word that is still being taught is a lesson by now
            said = self.brain.edit(**edit, trial=True)
            self._tick(Senses(), Guidance(edit=edit))
            return said

    def _play(
        self,
        library: Library,
        observers: list[loop.Observer],
        progress: Progress | None,
        *,
        teaching: bool,
    ) -> None:
        def prepared(guidance: Guidance) -> Guidance:
            skills = [it for it in guidance.skills or () if it in self._agent.skills]
            return self._guided(replace(guidance, skills=skills), library.period_s)

        def observe(tick: Tick) -> None:
            assert self._watchers
            self._watchers(tick)
            library(tick)
            for observer in observers:
                observer(tick)
            if progress:
                progress(playback.moment.done)

        playback = library.play(teaching=teaching, prepared=prepared)
        loop.run(self._agent, playback, playback, FastClock(), [observe])

    def _keep_saving(self) -> None:
        """A program may teach and then do something else for hours."""
        while not self._closed.wait(SAVE_EVERY_S):
            with self._lock:
                if not self._closed.is_set():
                    self.brain.keep()
