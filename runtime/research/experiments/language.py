"""Two languages, one word at a time, with each meaning a pattern in Z."""

from pathlib import Path

import numpy as np

from ....dn_core import Area, Genome, Network, Zone
from ....dn_core.genome import Vector
from ....sensors import sentences
from ....sim.tasks import bilingual
from ....sim.tasks.bilingual import BITS, MEANING_NEURONS, MEANING_WINNERS, State
from .findings import CONTROL, OURS, PAPER, Findings, Row, mean, panels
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


class Tutor:
    def __init__(
        self, file: Path | None, seed: int, count: int = bilingual.PAIRS, *, spread: bool = True
    ) -> None:
        random = np.random.default_rng(seed)
        pairs = sentences.pairs(file) if file else bilingual.own_pairs()
        self.course = bilingual.course(pairs, random, count)
        self._seed, self._meanings = seed, bilingual.meaning_codes(random)
        self._codes = bilingual.word_codes(self.course, random, spread=spread)

    def teach(self, network: Network) -> None:
        for sentence in self.course.sentences:
            network.impose(self._z(self.course.states[()]))
            for _, word, after in self.course.steps(sentence):
                network.step({"token": self._codes[word]}, self._z(after))

    def test(self, network: Network, alpha: float, *, free: bool) -> float:
        """The share of words after which all of Z is right. α is the signal's share of power."""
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

    def _z(self, state: State) -> dict[str, Vector]:
        return {"meaning": self._meanings[state[0]], "tongue": GENOME.z["tongue"].encode(state[1])}


def life(seed: int, file: Path | None, count: int, config: str | None, spread: bool) -> Result:
    tutor = Tutor(file, seed, count, spread=spread)
    tutor.teach(network := newborn(GENOME, config))
    course = tutor.course
    sizes = {
        "sentences": len(course.sentences),
        "words": len(course.words),
        "meanings": course.meanings,
        "meanings shared by partial sentences": course.shared,
        "neurons": network.neurons["language"],
    }
    alphas = PAPERS if spread else (0.6,)
    scores = {
        f"{mode} {alpha}": tutor.test(network, alpha, free=free)
        for mode, free in MODES.items()
        for alpha in alphas
    }
    return {"sizes": sizes, "scores": scores}


def run(lab: Lab) -> Findings:
    count, seeds = 60 if lab.quick else bilingual.PAIRS, lab.seed_range(1)
    lives = lab.live(
        life,
        [(seed, lab.file, count, lab.config, spread) for spread in (True, False) for seed in seeds],
    )
    ours, unspread = lives[: len(seeds)], lives[len(seeds) :]
    papers = {"sentences": 1_862, "words": 2_338, "meanings": 6_638, "neurons": 10_202}
    rows = [
        Row(name, mean([it["sizes"][name] for it in ours]), papers.get(name))
        for name in ours[0]["sizes"]
    ]
    figure, (axes,) = panels(1)
    for (mode, free), colour in zip(MODES.items(), (OURS, CONTROL), strict=True):
        scores = {alpha: mean([it["scores"][f"{mode} {alpha}"] for it in ours]) for alpha in PAPERS}
        for alpha, score in scores.items():
            control = (scores[0], "α = 0") if alpha else ()
            rows.append(
                Row(
                    f"states right at α = {alpha:g}, {mode}",
                    score,
                    None if free else PAPERS[alpha],
                    *control,
                )
            )
        with_random_codes = mean([it["scores"][f"{mode} 0.6"] for it in unspread])
        rows.append(Row(f"the same at α = 0.6 with random word codes, {mode}", with_random_codes))
        axes.plot(
            list(scores), [score.value for score in scores.values()], "o-", color=colour, label=mode
        )
    axes.plot(*zip(*list(PAPERS.items())[:-1], strict=True), "x", color=PAPER, label="the paper")
    axes.set(xlabel="α, the signal's share of the power", ylabel="states right", ylim=(0, 1.03))
    axes.legend(frameon=False)
    return Findings(rows, figure)
