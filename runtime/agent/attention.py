"""Which thing to attend to, and whose lesson the teacher's driving is."""

from dataclasses import replace

from ...config import Skill
from ...config.skills import ATTENTION
from ...effectors.actions import Value, Values
from ...effectors.dodge import HALTED, KEPT, Dodge, Dodger
from ...effectors.drive import CAR, Drive
from ...effectors.guidance import NOTHING, Guidance
from ...sensors.encoders.places import COLUMNS, Scale, mirrored, neighbours
from ...sensors.maps.route import Direction
from .codec import check_touch
from .learner import Learner, Ports
from .reactions import Reactions
from .scanner import Found, Scanner
from .tick import Thought
from .traces import Traces

FAVOUR = 1.5  # for the thing that it was attending to, and twice for one on the side of a turn
HARMLESS = {"alarm": 0.0, "brake": 0.0}  # what it learns of a thing that was not there
CREEP, ARRIVED_TICKS = 0.1, 2  # with less throttle than this, for this long, it has arrived
GENTLE = 0.1  # less braking than this is not heeded
# The share of its likeliest type's votes that a thing needs for the sought one: to become the goal,
# and to stay it.
LIKELY, STILL_LIKELY = 0.8, 0.4
GLIMPSE_TICKS = 5  # for which it goes on toward a thing that it has lost sight of


class Attention:
    """Left alone it attends to what is most in the way, or else to the plainest thing.

    An imposed place or type, or the type that a word has asked for, comes first. That never blinds
    it to what is in its way. Imposing the global scale switches all this off.
    """

    def __init__(self, learner: Learner, name: str, skill: Skill) -> None:
        self._scanner = Scanner(learner, name, skill)
        self._reactions = Reactions(learner, name, skill) if "brake" in skill.z else None
        self._types = learner.brain.network.genome.size("type")
        self.reset()

    def reset(self) -> None:
        self._dodger = Dodger()
        self._traces = Traces(self._types, self._scanner.bar)
        self._things: list[Found] = []
        self._attended: Found | None = None
        self._urgent: int | None = None  # where it last saw the thing that it is minding
        self._sought: str | None = None
        self._passing: Value | None = None  # the type of the thing that the teacher is dodging
        self._approach, self._lost, self._resting = Thought(), 0, 0

    def attend(self, x: Ports, guidance: Guidance, sought: str | None) -> Thought:
        """Its `actions` are those that take it to a thing that is `sought`."""
        if sought != self._sought or guidance.wheel:
            self._resting = 0
        imposed, scanner, self._sought = guidance.impose, self._scanner, sought
        if imposed.get("scale") == Scale.GLOBAL:
            self.reset()
            return Thought()
        told = "place" in imposed or "type" in imposed
        held = self._attended.place if self._attended and "type" not in imposed else None
        scans = self._reactions or not told
        self._things = scanner.survey(x, sought, self._urgent, held) if scans else []
        self._traces.add(self._things)
        if "place" in imposed:
            chosen = [scanner.name(x, int(imposed["place"]))]
        elif "type" in imposed:
            chosen = scanner.find(x, str(imposed["type"]))
        else:
            chosen = self._likely(sought) if sought else self._things
        found = max(chosen, key=lambda it: self._interest(it, imposed), default=None)
        urgent, dodge = self._most_urgent(x)
        if urgent or not self._dodger.dodging:
            self._urgent = urgent.place if urgent else None
        self._attended = found if told or sought else self._polled(self._foremost(urgent, found))
        self._follow(x, found if found and found.kind.value == sought else None)
        thought = scanner.thought(self._attended)
        return replace(
            thought,
            answers=thought.answers | dodge.answers,
            because=thought.because + dodge.because + self._approach.because,
            actions=self._approach.values,
        )

    @property
    def passing(self) -> bool:
        return self._dodger.passing

    def steer(self, path: Drive, answers: Values, turn: int) -> Drive:
        side = float(answers.get("pass_side", 0))
        return self._dodger(path, _dodge(answers), alarm=_alarm(answers), side=side, turn=turn)

    def claims(self, guidance: Guidance) -> bool:
        """Whether the teacher's driving is about one thing, and so says nothing of the path."""
        return bool(self._reactions and self._subject(guidance))

    def learn(self, x: Ports, guidance: Guidance, own: Drive, *, mirror: bool = False) -> None:
        """`own` is how it would follow the path. With `mirror`, `x` is of the mirrored picture."""
        flip = _mirrored if mirror else dict
        for touch in filter(None, (guidance.taught(ATTENTION), *guidance.glances)):
            check_touch(touch)
            self._scanner.learn(x, flip(touch))
            self._traces.drop_votes()
            if (found := self._attended) and touch == {"place": found.place, "type": NOTHING}:
                touch = {**touch, "type": found.kind.value, **HARMLESS}
            numbers = {"alarm": 1.0, **touch} if "pass_left" in touch else touch
            self._react(x, flip(numbers))

        lesson, subject = guidance.taught(CAR), self._subject(guidance)
        if subject.get("type") != self._passing:
            self._passing = None
        if self._reactions and subject and lesson.keys() == CAR.keys():
            if subject["type"] != self._sought:
                sign, place = -1 if mirror else 1, int(flip(subject)["place"])
                paths = (Drive(sign * it.steering, it.throttle) for it in (own, Drive.of(lesson)))
                shown = self._reactions.departure(x, place, *paths)
                lesson = {**(_mirrored(shown) if mirror else shown)}
                # A thing that has been steered round was in the way, even once the way is clear.
                if float(lesson["brake"]) > HALTED:
                    self._passing = None
                elif lesson["alarm"] or self._passing == subject["type"]:
                    lesson["alarm"], self._passing = 1.0, subject["type"]
            # It will have to react at the place where it sees the thing, which may be the next one.
            near = (it.place for it in self._things if neighbours(it.place, int(subject["place"])))
            self._react(x, flip({**subject, **lesson, "place": next(near, subject["place"])}))

    def _react(self, x: Ports, values: Values) -> None:
        lesson = {zone: it for zone, it in values.items() if zone not in ("place", "type")}
        if self._reactions and lesson:
            self._reactions.learn(x, int(values["place"]), str(values["type"]), lesson)

    def _subject(self, guidance: Guidance) -> Values:
        """The thing that is pointed at, or else the one that was asked for."""
        if guidance.teach.get("type", NOTHING) != NOTHING:
            return guidance.taught(("place", "type"))
        if (found := self._attended) and found.kind.value == self._sought:
            return {"place": found.place, "type": found.kind.value}
        return {}

    def _interest(self, found: Found, imposed: Values) -> float:
        side = Direction.LEFT if found.place % COLUMNS < COLUMNS / 2 else Direction.RIGHT
        same = bool(self._attended and neighbours(found.place, self._attended.place))
        return found.pull * FAVOUR ** (same + 2 * (imposed.get("direction") == side))

    def _likely(self, kind: str) -> list[Found]:
        """The thing in view that has had most votes for that type, if it may be of it."""
        scanner, cue, goal = self._scanner, self._scanner.cue(kind), self._attended
        votes = self._traces.votes * scanner.cue(None)
        if not (best := max(self._things, key=lambda it: votes[it.place] @ cue, default=None)):
            return []
        kept = goal and goal.kind.value == kind and neighbours(goal.place, best.place)
        if votes[best.place] @ cue <= (STILL_LIKELY if kept else LIKELY) * votes[best.place].max():
            return []
        return [best._replace(kind=scanner.kind(votes[best.place], cue) or best.kind)]

    def _foremost(self, urgent: Found | None, plainest: Found | None) -> Found | None:
        """What it minds comes first, unless that is doubtful and another thing is much plainer."""
        if urgent and plainest and not self.passing and FAVOUR * urgent.pull < plainest.pull:
            return plainest
        return urgent or plainest

    def _polled(self, found: Found | None) -> Found | None:
        """Named by all its frames."""
        if found is None:
            return None
        kind = self._scanner.kind(self._traces.votes[found.place])
        return found._replace(kind=kind or found.kind)

    def _most_urgent(self, x: Ports) -> tuple[Found | None, Thought]:
        """A thing to wait for, or else the most alarming. It brakes as hard as any calls for."""
        if not self._reactions:
            return None, Thought()
        lasting = filter(self._traces.is_lasting, self._things)
        others = [it for it in lasting if it.kind.value != self._sought]
        heeded = [(it, self._reactions.dodge(x, it)) for it in others]
        heeded = [it for it in heeded if _alarm(it[1].values) >= KEPT or _brake(it[1]) > GENTLE]
        if not heeded:
            return None, Thought()
        urgent, reaction = max(heeded, key=lambda it: it[0].pull * _urgency(it[1]))
        awaited, hardest = max(heeded, key=lambda it: _brake(it[1]))
        if _brake(hardest) > HALTED:
            return awaited, hardest
        if _brake(hardest) > _brake(reaction):
            answers = reaction.answers | {"brake": hardest.answers["brake"]}
            reaction = Thought(answers=answers, because=reaction.because + hardest.because)
        return urgent, reaction

    def _follow(self, x: Ports, goal: Found | None) -> None:
        """Once it has stopped by the thing it stays, whatever it makes of the view from there."""
        if self._sought and self._resting >= ARRIVED_TICKS:
            return
        if goal and self._reactions:
            self._approach = self._reactions.approach(x, goal.place, str(goal.kind.value))
        throttle = self._approach.answers.get("throttle")
        if goal and throttle and abs(float(throttle.value)) < CREEP:
            self._approach.answers["throttle"] = throttle._replace(value=0.0)
            self._resting += 1
        else:
            self._resting = 0
        self._lost = 0 if goal else self._lost + 1
        if self._lost > GLIMPSE_TICKS or not self._sought:
            self._approach = Thought()


def _alarm(values: Values) -> float:
    return float(values.get("alarm", 1)) if "pass_left" in values else 0.0


def _urgency(thought: Thought) -> float:
    return _alarm(thought.values) + _brake(thought) / 4


def _brake(thought: Thought) -> float:
    return _dodge(thought.values).brake


def _dodge(values: Values) -> Dodge:
    return Dodge(*(float(values.get(zone, 0)) for zone in Dodge._fields))


def _mirrored(values: Values) -> dict[str, Value]:
    opposite = {"pass_left": "pass_right", "pass_right": "pass_left"}
    opposite |= {"steering": "steering", "pass_side": "pass_side"}
    flipped = {zone: it for zone, it in values.items() if zone not in opposite}
    flipped |= {opposite[zone]: -float(it) for zone, it in values.items() if zone in opposite}
    return flipped | ({"place": mirrored(int(values["place"]))} if "place" in values else {})
