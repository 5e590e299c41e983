"""Hearing with no `ear`, as brains of the first release do: it names what lies between silences."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ...config import Skill
from ...dn_core import Output
from ...dn_core.genome import Vector
from ...effectors.guidance import Guidance, Value
from ...sensors.encoders.cochlea import HairCells
from ...sensors.encoders.speech import Phase, Utterances
from ...sensors.senses import Senses
from .learner import Learner
from .routine import Routine
from .tick import Memory, Thought, memories


class UtteranceNamer(Routine):
    """The paper's two concepts are two zones.

    `stage` is dense, and needs no teacher: while a word is taught the network labels each frame
    with its own count, and otherwise it reads back its own prediction. `word` is sparse: it holds
    silence, then free, and the word only once the utterance is over.
    """

    zones = ("word",)

    def __init__(self, learner: Learner, name: str, skill: Skill) -> None:
        assert skill.cochlea and skill.line
        self._learner, self._name, self._skill = learner, name, skill
        self._cochlea, self._line = skill.cochlea, skill.line
        self._areas = learner.writers(self.zones, skill.y)
        self.reset()

    def reset(self) -> None:
        self._ear, self._utterances = HairCells(self._cochlea), Utterances(self._line)
        self._forget()

    def think(self, senses: Senses, guidance: Guidance) -> Thought:
        taught = guidance.taught(self.zones)
        frames = [] if senses.sound is None else list(self._ear.hear(senses.sound))
        x = {f"{self._name}_cochlea": np.array(frames, np.float32).reshape(-1, self._cochlea.bands)}
        out, verdict = None, None
        for frame in frames:
            phase = self._utterances.follow(frame)
            if phase is Phase.FREE:
                x[f"{self._name}_sound"] = pattern = self._utterances.pattern()
                out = self._attend(pattern, taught)
            elif phase is Phase.END:
                verdict = self._verdict(x)
            else:
                self._forget()
                self._learner.impose({"word": Phase.SILENCE})
        return verdict or Thought(x, out, state="free" if self._utterances.length else "silence")

    def _attend(self, pattern: Vector, taught: Mapping[str, Value]) -> Output:
        if self._utterances.length == 1:
            self._forget()
            self._learner.impose({"stage": 0})
        self._learner.impose({"word": Phase.FREE})
        lesson = {**taught, "stage": self._utterances.length} if taught else {}
        out = self._learner.step({f"{self._name}_sound": pattern}, lesson)
        self._learner.impose({"word": Phase.FREE})
        self._votes += out.response["word"]
        self._matches.append(max(out.match[area] for area in self._areas))
        for area, neuron, share in memories(out, self._areas):
            self._say[area, neuron] += share
        return out

    def _verdict(self, x: dict[str, Vector]) -> Thought:
        """The utterance is over, and its frames' votes are counted."""
        match, frames = float(np.mean(self._matches)), len(self._matches)
        loudest = sorted(self._say, key=lambda neuron: -self._say[neuron])[:8]
        because = tuple(Memory(*neuron, self._say[neuron] / frames) for neuron in loudest)
        answer = self._learner.codec.answer("word", self._votes)
        if answer is None or match < self._skill.sure_above:
            self._learner.impose({"word": Phase.SILENCE})
            return Thought(x, None, {}, because, 1 - match, "unknown")
        self._learner.impose({"word": int(self._votes.argmax())})
        return Thought(x, None, {"word": answer}, because, 1 - match, "word", events=self.zones)

    def _forget(self) -> None:
        self._votes = np.zeros(self._skill.z["word"].size, np.float32)
        self._matches: list[float] = []
        self._say: defaultdict[tuple[str, int], float] = defaultdict(float)
