"""What a word or a gesture means: whatever the teacher did, or pointed at, when it came."""

from ...config import Config, Skill
from ...config.meaning import HELD_S, clock, meaning_name, meaning_skill
from ...effectors.actions import Values
from ...effectors.guidance import NOTHING, Value
from .cue import Cue, Cues
from .learner import Learner, Ports
from .tick import Answer, Thought, memories

SAME_CUE = 0.7  # a memory of this cue matches by 0.8 or more, and one of another by 0.2 at most
SAME_MOMENT = 0.95  # and one of the same time after it
SURE = 0.5  # with fewer of the votes, the cue came with all sorts of things, and means none
SETTLED_STEPS = 6  # of a pairing, before it overrules older lessons
EARLY_S = 1.0  # what a teacher did this long before a word was recognised, they did as they spoke
SEARCH_S = 15.0  # it looks this long for a thing that a word has named, or that it has lost


class Meaning:
    def __init__(self, learner: Learner, name: str, skill: Skill, cues: Cues) -> None:
        self._learner, self._name, self._skill, self._cues = learner, name, skill, cues
        self.reset()

    def reset(self) -> None:
        self._last: Values = {}  # what the teacher last did
        self._idle_s = 0.0
        self._paired: tuple[str, int] = ("", 0)  # the name that is being paired, and its steps
        self._seen: tuple[Cue | None, float] = (None, 0.0)  # a word, and when its thing last showed

    def recall(self) -> Thought:
        """Its answers are a `type` to look for, or else a value for each action, or none."""
        word, (sought, seen_s) = self._cues.word, self._seen
        searching = word and word.since_s < SEARCH_S + (seen_s if sought is word else 0)
        for cue in filter(None, (word if searching else None, self._cues.thing)):
            thought = self._ask(cue)
            if "type" in thought.answers and cue is word:
                return Thought(answers={"type": thought.answers["type"]}, because=thought.because)
            if (
                cue.fresh
                and self._skill.actions
                and thought.answers.keys() >= self._skill.actions.keys()
            ):
                answers = {zone: thought.answers[zone] for zone in self._skill.actions}
                return Thought(answers=answers, because=thought.because)
        return Thought()

    def found(self) -> None:
        """The thing that the word asked for is in sight."""
        self._seen = (word := self._cues.word), word.since_s if word else 0.0

    def claims(self, taught: Values, meant: Thought) -> bool:
        """Whether these actions are about a cue. A thing that stays in view soon stops being one,
        unless the teacher goes on doing what it means.
        """
        if not (taught and (cue := self._cues.fresh)) or "type" in meant.answers:
            return False
        agrees = all(
            zone in meant.answers and self._learner.codec.agree(zone, meant.answers[zone].value, it)
            for zone, it in taught.items()
        )
        return cue.zone == "word" or cue.lasted_s <= 3 * HELD_S[cue.zone] or agrees

    def learn(self, taught: Values, pointed: Value | None, *, claimed: bool) -> None:
        cue, self._idle_s = self._cues.fresh, 0 if taught else self._idle_s + self._cues.tick_s
        self._last = taught or self._last
        if cue and cue.zone == "word" and pointed not in (None, NOTHING):
            self._pair(cue, {"type": str(pointed)})
        elif cue and claimed:
            self._pair(cue, taught)
        elif cue and cue.zone == "word" and not (cue.lasted_s or taught):
            self._pair(cue, self._last if self._idle_s <= EARLY_S else {})

    def _ask(self, cue: Cue) -> Thought:
        learner, area = self._learner, meaning_name(self._name, cue.zone)
        if area not in learner.brain.config.skills:
            return Thought()
        out = learner.step(self._shown(cue), {}, [area])
        if out.match[area] < SAME_CUE:
            return Thought()
        answers: dict[str, Answer] = {}
        for zone in learner.brain.network.genome.y[area].writes:
            if (
                it := learner.codec.commonest(zone, out.response[zone], 2)
            ) and it.confidence >= SURE:
                answers[zone] = it
        return Thought(answers=answers, because=cue.because + memories(out, [area])[:1])

    def _pair(self, cue: Cue, lesson: Values) -> None:
        learner, brain = self._learner, self._learner.brain
        if learner.shared or not lesson or cue.name not in brain.labels.get(cue.zone, ()):
            return
        if (area := meaning_name(self._name, cue.zone)) not in brain.config.skills:
            grown = meaning_skill(self._name, self._skill, cue.zone, brain.config.zones[cue.zone])
            brain.equip([area], Config({**brain.config.skills, area: grown}))
        learner.teach(x := self._shown(cue), lesson, [area])
        steps = self._paired[1] + 1 if self._paired[0] == cue.name else 1
        self._paired = cue.name, steps
        if steps >= SETTLED_STEPS or "type" in lesson:
            wholly = steps == SETTLED_STEPS or "type" in lesson
            learner.overrule(x, lesson, SAME_CUE if wholly else SAME_MOMENT)

    def _shown(self, cue: Cue) -> Ports:
        self._learner.impose({cue.zone: cue.name})
        return {f"{meaning_name(self._name, cue.zone)}_since": clock(cue.zone).encode(cue.since_s)}
