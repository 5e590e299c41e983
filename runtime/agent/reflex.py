"""The usual routine: encode a tick's senses, step the network once, and decode its answers."""

from collections import deque
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...config import Skill
from ...config.skills import ATTENTION
from ...dn_core import Output
from ...effectors.actions import Value, Values
from ...effectors.decoders import Poll, Smoother
from ...effectors.drive import Drive
from ...effectors.guidance import NOTHING, Guidance
from ...sensors.encoders import body
from ...sensors.maps.route import Direction
from ...sensors.senses import Reading, Senses
from .attention import Attention
from .backlog import Backlog
from .cue import Cues
from .familiarity import Familiarity
from .hues import HueAttention
from .learner import Learner, OpenLesson, Ports
from .meaning import Meaning
from .perception import Perception
from .routine import Routine
from .tick import Answer, Thought, memories
from .turns import Turns

CORRECTION_TICKS = 60  # after a takeover. Longer teaching is a demonstration, and is averaged
SCENE_TICKS = 4  # a correction spares memories less alike than pictures this far apart,
SCENE_REACH = 3  # and those that are this many times as far off as the very same scene
INSISTENT_STEPS = 8  # about half a second of the pretrained eye's frames
STALE_TICKS = 9  # a slow encoder's last answer drives for no longer


class Sensed(NamedTuple):
    senses: Senses
    guidance: Guidance
    lesson: OpenLesson
    readings: dict[str, Reading]
    x: Ports


class Reflex(Routine):
    """`others` holds every skill's latest vectors, since an area may read any skill's port."""

    def __init__(
        self,
        learner: Learner,
        name: str,
        skill: Skill,
        others: Ports,
        cues: Cues,
        *,
        reckless: bool,
    ) -> None:
        self._learner, self._name, self._skill, self._others = learner, name, skill, others
        self._perception = Perception(name, skill, learner.brain.plugins)
        self._decoders = [part.make(learner.brain.plugins) for part in skill.decoders]
        self._familiarity = None if reckless else Familiarity(skill.doubt)
        kind = HueAttention if skill.windows else Attention
        self._attention = kind(learner, name, skill) if skill.attends else None
        self._meaning = Meaning(learner, name, skill, cues)
        self._own = [it for it in skill.written if not (skill.attends and it in ATTENTION)]
        # Attention steps some areas itself.
        self._whole = [area for area, it in skill.y.items() if not (it.attends or it.scans)]
        self._areas = learner.writers(self._own, skill.y)
        self._turns = Turns(learner, skill, self._areas)
        self._backlog = Backlog[Sensed]()
        self.zones = tuple(skill.written)
        self.reset()

    @property
    def encoded(self) -> int:
        return self._backlog.finished

    def reset(self) -> None:
        self._smoother = Smoother(self._skill.smoothing)
        self._polls: dict[str, Poll] = {}
        self._named: dict[str, Value] = {}
        self._wheel = 0.0  # the steering that the motors got, whoever drove
        self._recent: deque[Ports] = deque(maxlen=SCENE_TICKS)
        self._correcting = self._waited = 0  # ticks
        self._last = Thought()
        for part in (self._perception, self._attention, self._meaning, *self._decoders):
            getattr(part, "reset", lambda: None)()

    def think(self, senses: Senses, guidance: Guidance) -> Thought:
        if (readings := self._perception.read(senses)) is None:
            self.reset()
            return Thought()
        if guidance.dream and self._skill.actions:
            self.reset()
            return Thought(out=self._learner.brain.network.dream(), state="dreaming")
        lesson, waits = self._learner.lesson, guidance.encoded is None or not self._perception.slow
        if not self._backlog:  # a busy encoder skips frames
            encode = self._perception.encode
            self._backlog.add(
                lambda: Sensed(senses, guidance, lesson, readings, encode(readings)), now=waits
            )
        self._waited += 1
        if thought := self._take(None if waits else (guidance.encoded or {}).get(self._name, 0)):
            return thought
        actions = self._last.actions if self._waited <= STALE_TICKS else {}
        return replace(self._last, x={}, out=None, looked=None, events=(), actions=actions)

    def finish(self) -> None:
        self._take(None)

    def _take(self, count: int | None) -> Thought | None:
        for sensed in self._backlog.take(count):
            told = sensed.guidance.untaught() if sensed.lesson.void else sensed.guidance
            with self._learner.within(sensed.lesson):
                self._last, self._waited = self._step(sensed._replace(guidance=told)), 0
            self._wheel = Drive.of(told.wheel or self._last.actions).steering
            return self._last
        return None

    def _step(self, sensed: Sensed) -> Thought:
        senses, guidance, seen = sensed.senses, sensed.guidance, sensed.x
        learner, skill, name, attention = self._learner, self._skill, self._name, self._attention
        meant, turn = self._meaning.recall(), self._turns.side
        sought = str(meant.answers["type"].value) if "type" in meant.answers else None
        looked = attention.attend(seen, guidance, sought) if attention else Thought()
        if sought and looked.answers.get("type", Answer("", 0)).value == sought:
            self._meaning.found()
        x = dict(seen)
        if skill.gist:
            x[f"{name}_glimpse"], x[f"{name}_body"] = (
                x[f"{name}_gist"],
                body.feel(senses, self._wheel),
            )
        self._others |= x
        seen = self._with_others(seen)

        # What a teacher does about a thing or a word is not how to follow the path.
        shown, driven = guidance.taught(self._own), guidance.taught(skill.actions)
        about_a_thing = bool(attention and attention.claims(guidance))
        about_a_cue = not (about_a_thing or learner.shared) and self._meaning.claims(driven, meant)
        taught = {} if about_a_thing or about_a_cue else shown
        self._correct(seen, taught, guidance)
        dodging = bool(attention and attention.passing)
        heeded = partial(self._turns.heeded, x | seen, may_wait=not shown, primes=not dodging)
        with heeded():
            out = learner.step(x | seen, taught, self._whole)
        if shown and not taught:
            learner.practise(x | seen, [it for it in self._whole if it not in self._areas])
        match = max((out.match[area] for area in self._areas), default=0.0)
        answers = self._decode(out, match, taught)
        self._meaning.learn(driven, guidance.teach.get("type"), claimed=about_a_cue)
        self._learn_the_rest(sensed, taught, answers)

        thought = Thought(
            x,
            out,
            answers | looked.answers,
            (meant.because if sought else ()) + memories(out, self._areas) + looked.because,
            1 - match if self._areas else None,
            "unknown" if "thing" in answers and not answers["thing"].confidence else "",
            looked=looked.out,
            events=self._appeared(answers),
        )
        if meant.answers and not sought:
            thought = replace(
                thought,
                answers=thought.answers | meant.answers,
                because=meant.because,
                state="obeying",
            )
        elif looked.actions:
            sure = {zone: Answer(it, 1.0) for zone, it in looked.actions.items()}
            because = meant.because + looked.because
            thought = replace(
                thought, answers=thought.answers | sure, because=because, state="seeking"
            )
        if not skill.actions or not thought.answers.keys() >= skill.actions.keys():
            return thought
        # Under a teacher's eye a new scene is the point, and not a reason to stop.
        if not (shown or guidance.reckless) and self._is_strange(seen, out, thought):
            if "throttle" in thought.answers:
                thought.answers["throttle"] = thought.answers["throttle"]._replace(value=0.0)
            self._act(thought, turn)  # so that the decoders keep up
            return replace(thought, state="strange")
        if guidance.practice and guidance.top_speed and not shown:
            # Practice skips the areas of scenes. Otherwise drifting off the path would make
            # strange places familiar.
            with heeded():
                learner.practise(seen, self._areas)
        return replace(thought, actions=self._act(thought, turn))

    def _with_others(self, seen: Ports) -> Ports:
        read = {port for area in self._skill.y.values() for port in area.reads}
        foreign = read - {f"{self._name}_{sense}" for sense in self._skill.senses}
        return seen | {port: self._others[port] for port in foreign & self._others.keys()}

    def _decode(self, out: Output, match: float, taught: Values) -> dict[str, Answer]:
        codec, answers = self._learner.codec, {}
        for zone in self._own:
            if codec.takes_new_names(zone):
                answers[zone] = self._poll(zone, out, match, taught)
            elif answer := codec.answer(zone, out.response[zone]):
                answers[zone] = answer
        if steering := answers.get("steering"):
            answers["steering"] = steering._replace(value=self._smoother(float(steering.value)))
        return answers

    def _poll(self, zone: str, out: Output, match: float, taught: Values) -> Answer:
        skill, response = self._skill, out.response[zone]
        poll = self._polls.setdefault(zone, Poll(len(response), skill.steadiness))
        choice, votes = poll(response, sure=match >= skill.sure_above)
        if zone in taught:  # so that a correction shows at the next tick
            del self._polls[zone]
        answer = None if choice is None else self._learner.codec.answer(zone, votes, choice)
        return answer or Answer(NOTHING, 0.0)

    def _appeared(self, answers: dict[str, Answer]) -> tuple[str, ...]:
        named = {z: a.value for z, a in answers.items() if self._learner.codec.takes_new_names(z)}
        before, self._named = self._named, named
        return tuple(
            zone for zone, name in named.items() if name not in (NOTHING, before.get(zone))
        )

    def _act(self, thought: Thought, turn: int) -> dict[str, Value]:
        values = thought.values
        if self._attention:  # where it has been told to steer, it still brakes
            heeded = {"brake": values.get("brake", 0)} if thought.state else values
            values |= self._attention.steer(Drive.of(values), heeded, turn)._asdict()
        for decoder in self._decoders:
            values = dict(decoder.decode(values))
        return values

    def _is_strange(self, seen: Ports, out: Output, thought: Thought) -> bool:
        """A person who steers it by word or gesture may take it anywhere, as at the wheel."""
        if not self._familiarity:
            return False
        if any(not it.any() for port, it in seen.items() if port.endswith("_view")):
            return True
        network = self._learner.brain.network
        return thought.state != "obeying" and self._familiarity.is_strange(network, out.match)

    def _correct(self, seen: Ports, taught: Values, told: Guidance) -> None:
        """A teacher who takes over means "not that", and should not need to say it each lap."""
        learner, acts = self._learner, bool(taught.keys() & self._skill.actions.keys())
        if acts and self._correcting:
            # The picture may have jumped as the teacher took over, so the scene begins there.
            if self._correcting == CORRECTION_TICKS and not learner.shared:
                self._recent.clear()
            least = 0 if learner.shared else 1 - SCENE_REACH * (1 - self._skill.same_above)
            learner.correct(seen, taught, self._recent[0] if self._recent else seen, least)
            self._correcting -= 1
        elif not (taught or told.wheel):
            self._correcting = CORRECTION_TICKS
        if not told.mirrored:
            learner.insist(seen, taught, self._last.values, self._skill.same_above, INSISTENT_STEPS)
        self._recent.append(seen)

    def _learn_the_rest(self, sensed: Sensed, taught: Values, answers: dict[str, Answer]) -> None:
        """What is pointed at, and then all of it again in a mirror, if the teacher allows."""
        told, own = sensed.guidance, Drive.of({zone: it.value for zone, it in answers.items()})
        if self._attention:
            self._attention.learn(sensed.x, told, own)
        if not (told.mirrored and (told.teach or told.glances)):
            return
        if "direction" in told.impose:
            self._learner.impose({"direction": Direction(int(told.impose["direction"])).mirrored})
        flipped = {n: it[:, ::-1] if it.ndim == 3 else it for n, it in sensed.readings.items()}
        x = self._perception.encode(flipped)
        if "steering" in taught:
            self._learner.step(x, {**taught, "steering": -float(taught["steering"])}, self._whole)
        if self._attention:
            self._attention.learn(x, told, own, mirror=True)
