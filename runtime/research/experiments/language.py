"""Two languages, one word at a time, with each meaning a pattern in Z."""

from pathlib import Path

import numpy as np

from ....dn_core import Area, Genome, Network, Zone
from ....dn_core.genome import Vector
from ....sensors import sentences
from ....sim.tasks import bilingual
from ....sim.tasks.bilingual import BITS, MEANING_NEURONS, MEANING_WINNERS, State
from . import composing
from .findings import CONTROL, OURS, PAPER, Estimate, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

TAKES_FILE = True
PAPERS = {1.0: 1.0, 0.9: 1.0, 0.6: 0.98, 0.0: None}  # by α: the share of states recognised
MODES = {"true state imposed": False, "running free": True}

# Two meanings differ in at least one winner of five. With these weights that costs more than any
# word can gain, so only the words that may come next compete. The word has 1/13 of the say.
GENOME = Genome(
    {"token": BITS},
    {"meaning": Zone(MEANING_NEURONS, MEANING_WINNERS), "tongue": Zone(3)},
    {
        "language": Area(
            {"token": 1.0, "meaning": 10.0, "tongue": 2.0},
            ("meaning", "tongue"),
            recruit_below=0.999,
            prior=bilingual.PRIOR / 13,
        )
    },
)


class LanguageTeacher:
    def __init__(self, file: Path | None, seed: int, count: int, *, spread: bool) -> None:
        random = np.random.default_rng(seed)
        pairs = sentences.pairs(file) if file else bilingual.own_pairs()
        self.course = bilingual.course(pairs, random, count)
        self._seed, self._meanings = seed, bilingual.meaning_codes(random)
        self._codes = (
            bilingual.spread_codes(self.course, random)
            if spread
            else bilingual.random_codes(self.course.words, random)
        )

    def teach(self, network: Network) -> None:
        for sentence in self.course.sentences:
            network.impose(self._z(self.course.states[()]))
            for _, word, after in self.course.steps(sentence):
                network.step({"token": self._codes[word]}, self._z(after))

    def test(self, network: Network, alpha: float, *, free: bool) -> float:
        """The share of the taught sentences' words after which all of Z is right.

        Only the noise is new, as in the paper. α is the signal's share of the power.
        """
        random, right = np.random.default_rng([self._seed, 1]), []
        for sentence in self.course.sentences:
            for n, (before, word, after) in enumerate(self.course.steps(sentence)):
                if not (free and n):
                    network.impose(self._z(before))
                heard = np.sqrt(alpha) * self._codes[word] + np.sqrt(
                    1 - alpha
                ) * random.standard_normal(BITS)
                z = network.step({"token": heard}).z
                right.append(
                    all(np.array_equal(z[zone], it) for zone, it in self._z(after).items())
                )
        return float(np.mean(right))

    def test_spliced(self, network: Network) -> float | None:
        """The share that end in the right meaning, with no noise, if the course has any."""
        right = []
        for sentence, meaning in self.course.spliced():
            network.impose(self._z(self.course.states[()]))
            *_, last = (network.step({"token": self._codes[word]}) for word in sentence)
            right.append(np.array_equal(last.z["meaning"], self._meanings[meaning]))
        return float(np.mean(right)) if right else None

    def _z(self, state: State) -> dict[str, Vector]:
        return {"meaning": self._meanings[state[0]], "tongue": GENOME.z["tongue"].encode(state[1])}


def life(seed: int, file: Path | None, count: int, config: str | None, spread: bool) -> Result:
    teacher = LanguageTeacher(file, seed, count, spread=spread)
    teacher.teach(network := newborn(GENOME, config))
    course = teacher.course
    sizes = {
        "sentences": len(course.sentences),
        "words": len(course.words),
        "meanings": course.meanings,
        "meanings shared by partial sentences": course.shared,
        "neurons": network.neurons["language"],
    }
    scores = {
        f"{mode} {alpha}": teacher.test(network, alpha, free=free)
        for mode, free in MODES.items()
        for alpha in ((0.9, 0.6) if spread else PAPERS)
    }
    return {
        "sizes": sizes,
        "scores": scores,
        "spliced": None if spread else teacher.test_spliced(network),
    }


def run(lab: Lab) -> Findings:
    count, seeds = 60 if lab.quick else bilingual.PAIRS, lab.fresh_seeds(3)
    ours, chosen = (
        lab.live(life, [(seed, lab.file, count, lab.config, spread) for seed in seeds])
        for spread in (False, True)
    )
    papers = {"sentences": 1_862, "words": 2_338, "meanings": 6_638, "neurons": 10_202}
    rows = [
        Row(name, mean([it["sizes"][name] for it in ours]), papers.get(name))
        for name in ours[0]["sizes"]
    ]

    def score(lives: list[Result], mode: str, alpha: float) -> Estimate:
        return mean([it["scores"][f"{mode} {alpha}"] for it in lives])

    for codes, lives in (("random codes", ours), ("codes chosen for the noise", chosen)):
        rows += [
            Row(
                f"taught sentences, {codes}: states right at α = {alpha:g}, {mode}",
                score(lives, mode, alpha),
                None if free else paper,
                score(ours, mode, 0.0),
                "only noise",
            )
            for mode, free in MODES.items()
            for alpha, paper in PAPERS.items()
            if alpha and f"{mode} {alpha}" in lives[0]["scores"]
        ]
    spliced = [it["spliced"] for it in ours if it["spliced"] is not None]
    rows.append(
        Row("new sentences that change language: meaning right", mean(spliced) if spliced else None)
    )
    composed = lab.live(composing.life, [(seed,) for seed in seeds])
    its = {who: mean([it[who] for it in composed]) for who in composed[0]}
    rows += [
        Row(
            f"new sentences of four roles, {who}: all right",
            its[who],
            None,
            its[composing.PAIRS],
            composing.PAIRS,
        )
        for who in (composing.APART, composing.WHOLE)
    ]

    figure, (axes,) = panels(1)
    for mode, colour in zip(MODES, (OURS, CONTROL), strict=True):
        scores = [score(ours, mode, alpha).value for alpha in PAPERS]
        axes.plot(list(PAPERS), scores, "o-", color=colour, label=mode)
    axes.plot(*zip(*list(PAPERS.items())[:-1], strict=True), "x", color=PAPER, label="the paper")
    axes.set(xlabel="α, the signal's share of the power", ylabel="states right", ylim=(0, 1.03))
    axes.legend(frameon=False)
    return Findings(rows, figure)
