"""The usual routine: encode a tick's senses, step the network once, and decode its answers."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from ...config import Skill
from ...config.skills import ATTENTION
from ...dn_core import Output
from ...effectors.actions import Value, Values
from ...effectors.decoders import Poll, Smoother
from ...effectors.dodge import Dodge, dodged
from ...effectors.drive import Drive
from ...effectors.guidance import NOTHING, Guidance
from ...sensors.encoders import body
from ...sensors.maps.route import Direction
from ...sensors.senses import Reading, Senses
from .attender import Attender
from .backlog import Backlog
from .familiarity import Familiarity
from .learner import Learner, OpenLesson, Ports
from .perception import Perception
from .routine import Routine
from .tick import Answer, Thought, memories

CORRECTION_TICKS = 60  # after a takeover. Longer teaching is a demonstration, and is averaged
SCENE_TICKS = 4  # a correction spares memories less alike than pictures this far apart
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
        self, learner: Learner, name: str, skill: Skill, others: Ports, *, reckless: bool
    ) -> None:
        self._learner, self._name, self._skill, self._others = learner, name, skill, others
        self._perception = Perception(name, skill, learner.brain.plugins)
        self._decoders = [part.make(learner.brain.plugins) for part in skill.decoders]
        self._familiarity = None if reckless else Familiarity(skill.doubt)
        self._attender = Attender(learner, name, skill) if skill.windows else None
        self._own = [it for it in skill.written if not (self._attender and it in ATTENTION)]
        self._areas = learner.writers(self._own, skill.y)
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
        self._steering = 0.0  # the last, with its dodge
        self._wheel = 0.0  # and what the motors got, whoever drove
        self._recent: deque[Ports] = deque(maxlen=SCENE_TICKS)
        self._correcting = self._waited = 0  # ticks
        self._last = Thought()
        for part in (self._perception, self._attender, *self._decoders):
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
        senses, guidance, _, readings, seen = sensed
        learner, skill, name = self._learner, self._skill, self._name
        attention, dodge = Thought(), Dodge()
        if self._attender:
            attention, dodge = self._attender.attend(readings["camera"], guidance)
        x, taught = dict(seen), guidance.taught(self._own)
        if skill.gist:
            x |= {
                f"{name}_glimpse": x[f"{name}_gist"],
                f"{name}_body": body.feel(senses, self._wheel),
            }
        self._others |= x
        seen = self._with_others(seen)
        self._correct(seen, taught, guidance)
        out = learner.step(x | seen, taught, skill.y)
        if guidance.mirrored and "steering" in taught:
            self._learn_mirrored(readings, taught, guidance)

        match = max((out.match[area] for area in self._areas), default=0.0)
        answers = self._decode(out, match, taught)
        thought = Thought(
            x | attention.x,
            out,
            answers | attention.answers,
            memories(out, self._areas) + attention.because,
            1 - match,
            "unknown" if "thing" in answers and not answers["thing"].confidence else "",
            looked=attention.out,
            events=self._appeared(answers),
        )
        if not skill.actions or not answers.keys() >= skill.actions.keys():
            return thought
        # Under a teacher's eye a new scene is the point, and not a reason to stop.
        if not (taught or guidance.reckless) and self._is_strange(seen, out):
            if "throttle" in answers:
                thought.answers["throttle"] = answers["throttle"]._replace(value=0.0)
            self._act(answers, dodge)  # so that the decoders keep up
            return replace(thought, state="strange")
        if guidance.practice and guidance.top_speed and not taught:
            # Practice skips the areas of scenes. Otherwise drifting off the path would make
            # strange places familiar.
            learner.practise(seen, self._areas)
        return replace(thought, actions=self._act(answers, dodge))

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

    def _act(self, answers: dict[str, Answer], dodge: Dodge) -> dict[str, Value]:
        values = {zone: answer.value for zone, answer in answers.items()}
        if self._attender:
            values |= (drive := dodged(Drive.of(values), dodge, self._steering))._asdict()
            self._steering = drive.steering
        for decoder in self._decoders:
            values = dict(decoder.decode(values))
        return values

    def _is_strange(self, seen: Ports, out: Output) -> bool:
        if not self._familiarity:
            return False
        blank = any(not it.any() for port, it in seen.items() if port.endswith("_view"))
        return blank or self._familiarity.is_strange(self._learner.brain.network, out.match)

    def _correct(self, seen: Ports, taught: Values, told: Guidance) -> None:
        """A teacher who takes over means "not that", and should not need to say it each lap."""
        learner, acts = self._learner, bool(taught.keys() & self._skill.actions.keys())
        if acts and self._correcting:
            # The picture may have jumped as the teacher took over, so the scene begins there.
            if self._correcting == CORRECTION_TICKS and not learner.shared:
                self._recent.clear()
            learner.correct(seen, taught, self._recent[0] if self._recent else seen)
            self._correcting -= 1
        elif not (taught or told.wheel):
            self._correcting = CORRECTION_TICKS
        if not told.mirrored:
            said = {zone: answer.value for zone, answer in self._last.answers.items()}
            learner.insist(seen, taught, said, self._skill.same_above, INSISTENT_STEPS)
        self._recent.append(seen)

    def _learn_mirrored(self, readings: dict[str, Reading], taught: Values, told: Guidance) -> None:
        if "direction" in told.impose:
            self._learner.impose({"direction": Direction(int(told.impose["direction"])).mirrored})
        flipped = {name: it[:, ::-1] if it.ndim == 3 else it for name, it in readings.items()}
        mirrored = {**taught, "steering": -float(taught["steering"])}
        self._learner.step(self._perception.encode(flipped), mirrored, self._skill.y)
