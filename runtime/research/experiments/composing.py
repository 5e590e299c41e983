"""New sentences made of taught parts, for `language`."""

from collections.abc import Iterator

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from ....dn_core import Area, Genome, Network, Zone
from ....dn_core.genome import Vector
from ....sim.tasks import roles
from ....sim.tasks.bilingual import BITS, random_codes
from ....sim.tasks.roles import PHRASES, Said
from .lab import Result

TAUGHT_SHARE = 0.25
# A role's last neuron is "not yet said". `part` counts the phrases that have been.
ZONES = {role: Zone(len(its) + 1) for role, its in PHRASES.items()} | {
    "part": Zone(len(PHRASES) + 1)
}
APART, WHOLE, PAIRS = "an area for each role", "one area for all", "classifier on word pairs"


def genome(*, apart: bool) -> Genome:
    """Apart, a role's area reads the word, the part, and its own zone, which outweighs both."""
    if apart:
        areas = {
            f"of {zone}": Area({"token": 1.0, "part": 2.0, zone: 4.0}, (zone,)) for zone in ZONES
        }
    else:
        areas = {"of all": Area({"token": 1.0, **dict.fromkeys(ZONES, 1.0)}, tuple(ZONES))}
    return Genome({"token": BITS}, ZONES, areas)


def life(seed: int) -> Result:
    """The share of untaught sentences after which all four roles are right, running free.

    No tested sentence was taught in either language.
    """
    random, every = np.random.default_rng(seed), roles.every_sentence()
    codes = random_codes(roles.vocabulary(), random)
    meanings = sorted({meaning for meaning, _ in every})
    chosen = {
        meanings[n]
        for n in random.permutation(len(meanings))[: round(TAUGHT_SHARE * len(meanings))]
    }
    taught, tested = ([it for it in every if (it[0] in chosen) == side] for side in (True, False))

    def heard(network: Network, said: Said, *, teaching: bool) -> bool:
        network.impose(_state(said, 0))
        for word, state in _steps(said):
            z = network.step({"token": codes[word]}, state if teaching else {}).z
        return all(np.array_equal(z[role], state[role]) for role in PHRASES)

    scores = {PAIRS: _classified(taught, tested)}
    for name in (APART, WHOLE):
        network = Network(genome(apart=name == APART))
        for said in taught:
            heard(network, said, teaching=True)
        scores[name] = float(np.mean([heard(network, it, teaching=False) for it in tested]))
    return scores


def _steps(said: Said) -> Iterator[tuple[str, dict[str, Vector]]]:
    """Each word, and the state after it. A role is filled at its phrase's last word."""
    for done, (*first, last) in enumerate(roles.phrases(said)):
        yield from ((word, _state(said, done)) for word in first)
        yield last, _state(said, done + 1)


def _state(said: Said, done: int) -> dict[str, Vector]:
    filled = [
        it if n < done else len(PHRASES[role])
        for n, (role, it) in enumerate(zip(PHRASES, said[0], strict=True))
    ]
    return {
        name: zone.encode(it)
        for (name, zone), it in zip(ZONES.items(), [*filled, done], strict=True)
    }


def _classified(taught: list[Said], tested: list[Said]) -> float:
    """One for each role. It is given the whole sentence, as its words and neighbouring pairs."""

    def text(said: Said) -> str:
        return " ".join(["start", *(word for it in roles.phrases(said) for word in it)])

    counter = CountVectorizer(ngram_range=(1, 2), token_pattern=r"\S+")
    known, new = counter.fit_transform(map(text, taught)), counter.transform(map(text, tested))
    truth, answers = (np.array([meaning for meaning, _ in it]) for it in (tested, taught))
    said = [LogisticRegression(C=100).fit(known, role).predict(new) for role in answers.T]
    return float((np.transpose(said) == truth).all(axis=1).mean())
