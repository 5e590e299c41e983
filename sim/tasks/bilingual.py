"""The language teacher: a finite automaton whose states are meanings, and a code for each word."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product
from math import comb, log, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from ...sensors.senses import SourceError
from ...sensors.sentences import Pair, Sentence, words

BITS, MEANING_NEURONS, MEANING_WINNERS = 12, 18, 5
MAX_WORDS, MAX_STATES = 2**BITS, comb(MEANING_NEURONS, MEANING_WINNERS)
PAIRS = 931
FIRST, SECOND, NEUTRAL = range(3)  # the language zone's neurons
PRIOR = 0.035  # the cosine that a listener gives up for a word e times as common
ALIKE = 0.2  # Dice's coefficient, for two words to count as each other's translation
SURVEYED = 20_000  # pairs, at most, from which that is judged

State = tuple[int, int]  # a meaning and a language
Codes = dict[str, NDArray[np.float32]]


class Automaton:
    """Each beginning of a sentence is a state. Translations end in one meaning. Two beginnings
    share one if they stop just before or after words that translate each other, with no such link
    across the cut. The return key adds no meaning.
    """

    def __init__(self, chosen: Sequence[Pair], likeness: "Likeness") -> None:
        self.sentences = [sentence for pair in chosen for sentence in pair]
        self.words = sorted({word for sentence in self.sentences for word in sentence})
        languages: defaultdict[Sentence, set[int]] = defaultdict(set)
        for pair in chosen:
            for language, sentence in enumerate(pair):
                for length in range(len(sentence) + 1):
                    languages[sentence[:length]].add(language)

        # A beginning shares its meaning with one other at most, which keeps the automaton
        # deterministic. Whole sentences go first, then the cuts that most pairs agree on.
        cuts = Counter(cut for pair in chosen for cut in likeness.cuts(pair))
        twin: dict[Sentence, Sentence] = {}
        ways_on = Counter(start[:-1] for start in languages if start)
        for pair in chosen:
            for sentence in pair:
                twin[sentence] = pair[0]
                if ways_on[sentence[:-1]] == 1:
                    twin[sentence[:-1]] = pair[0]
        self.shared = 0
        for (a, b), _ in cuts.most_common():
            if (languages[a], languages[b]) == ({FIRST}, {SECOND}) and not twin.keys() & {a, b}:
                twin[a] = twin[b] = a
                self.shared += 1
        meanings: dict[Sentence, int] = {}
        self.states: dict[Sentence, State] = {
            start: (
                meanings.setdefault(twin.get(start, start), len(meanings)),
                min(its) if len(its) == 1 else NEUTRAL,
            )
            for start, its in languages.items()
        }
        self.meanings = len(meanings)

    def steps(self, sentence: Sentence) -> Iterator[tuple[State, str, State]]:
        for n, word in enumerate(sentence):
            yield self.states[sentence[:n]], word, self.states[sentence[: n + 1]]

    def spliced(self) -> Iterator[tuple[Sentence, int]]:
        """Untaught sentences that change language at a shared meaning, and their meanings."""
        twins: defaultdict[int, list[Sentence]] = defaultdict(list)
        for start, (meaning, _) in self.states.items():
            twins[meaning].append(start)
        for sentence in self.sentences:
            for cut in range(1, len(sentence) - 2):
                for start in twins[self.states[sentence[:cut]][0]]:
                    if (new := start + sentence[cut:]) not in self.states:
                        yield new, self.states[sentence][0]


class Likeness:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._alone = [Counter(word for pair in pairs for word in {*pair[side]}) for side in (0, 1)]
        self._together = Counter(both for a, b in pairs for both in product({*a}, {*b}))

    def cuts(self, pair: Pair) -> Iterator[Pair]:
        """The beginnings of a pair that say the same."""
        a, b = (sentence[:-1] for sentence in pair)
        links = []
        for i, word in enumerate(a):
            dice = [
                2 * self._together[word, it] / (self._alone[0][word] + self._alone[1][it])
                for it in b
            ]
            if dice and max(dice) >= ALIKE:
                links.append((i, dice.index(max(dice))))
        for i, j in links:
            if all((other_i <= i) == (other_j <= j) for other_i, other_j in links):
                yield a[: i + 1], b[: j + 1]
            if all((other_i < i) == (other_j < j) for other_i, other_j in links):
                yield a[:i], b[:j]


def course(pairs: Sequence[Pair], random: np.random.Generator, count: int = PAIRS) -> Automaton:
    """`count` pairs at random, under the longest limit on a pair's length at which they fit."""
    shuffled = (pairs[n] for n in random.permutation(len(pairs))[:SURVEYED])
    surveyed = [pair for pair in shuffled if max(map(len, pair)) <= 30]
    likeness = Likeness(surveyed)
    for longest in range(32, 3, -1):
        chosen: list[Pair] = []
        used: set[Sentence] = set()
        for pair in surveyed:  # a sentence with two translations is taken with one
            if len(chosen) < count and sum(map(len, pair)) <= longest and len({*pair} - used) == 2:
                chosen.append(pair)
                used.update(pair)
        if (
            chosen
            and (taught := Automaton(chosen, likeness)).meanings <= MAX_STATES
            and len(taught.words) <= MAX_WORDS
        ):
            return taught
    raise SourceError("no pair of sentences is short enough. Give some of 15 words or fewer")


def meaning_codes(random: np.random.Generator) -> NDArray[np.float32]:
    ones = random.permutation(list(combinations(range(MEANING_NEURONS), MEANING_WINNERS)))
    return np.asarray(np.eye(MEANING_NEURONS)[ones].sum(axis=1), np.float32)


def random_codes(vocabulary: Sequence[str], random: np.random.Generator) -> Codes:
    """Twelve bits of ±1 for each word."""
    return _as_bits(_numbered(vocabulary, random))


def spread_codes(taught: Automaton, random: np.random.Generator) -> Codes:
    """Chosen with the noise in mind: words that can follow the same state are far apart, and the
    commoner they are the further.
    """
    _spread(taught, numbers := _numbered(taught.words, random), random)
    return _as_bits(numbers)


def _numbered(vocabulary: Sequence[str], random: np.random.Generator) -> dict[str, int]:
    return dict(zip(vocabulary, random.permutation(MAX_WORDS).tolist(), strict=False))


def _as_bits(numbers: dict[str, int]) -> Codes:
    return {
        word: np.asarray(2 * (number >> np.arange(BITS) & 1) - 1, np.float32)
        for word, number in numbers.items()
    }


def _spread(taught: Automaton, codes: dict[str, int], random: np.random.Generator) -> None:
    """Move one word at a time to the free code at which the fewest mistakes are to be expected."""
    following: defaultdict[State, Counter[str]] = defaultdict(Counter)
    for sentence in taught.sentences:
        for state, word, _ in taught.steps(sentence):
            following[state][word] += 1
    stakes: defaultdict[str, dict[str, NDArray[np.float64]]] = defaultdict(dict)
    for rivals in following.values():
        for a, b in combinations(rivals, 2):
            stakes[a][b] = stakes[b][a] = stakes[a].get(b, 0) + _mistakes(rivals[a], rivals[b])
    every = np.arange(MAX_WORDS, dtype=np.uint16)
    ones = np.array([it.bit_count() for it in range(MAX_WORDS)], np.uint8)
    apart = ones[every[:, None] ^ every]
    for word in 6 * sorted(stakes, key=lambda word: -sum(its[3] for its in stakes[word].values())):
        cost = 1e-9 * random.random(MAX_WORDS)
        for rival, mistakes in stakes[word].items():
            cost += mistakes.take(apart[codes[rival]])
        owners = {code: other for other, code in codes.items()}
        cost[[codes[other] for other in stakes if other != word]] = np.inf
        if (best := int(cost.argmin())) in owners:
            codes[owners[best]] = codes[word]  # a word with no rivals can have any code
        codes[word] = best


@cache
def _mistakes(count: int, other_count: int) -> NDArray[np.float64]:
    """How often noise swaps two words, by the bits in which their codes differ.

    That is at α = 0.6, with a mistake in faint noise, at α = 0.9, counted as a thousand.
    """
    bits, bias = np.arange(BITS + 1) + 1e-9, BITS / 2 * PRIOR * log(count / other_count)
    return np.asarray(
        sum(
            weight * times * ndtr(-(bits * sqrt(alpha) + lead) / np.sqrt(bits * (1 - alpha)))
            for alpha, weight in ((0.6, 1), (0.9, 1_000))
            for times, lead in ((count, bias), (other_count, -bias))
        )
    )


def own_pairs() -> list[Pair]:
    """A small set for when no file is given."""
    who = [
        ("The robot", "Le robot"),
        ("The teacher", "Le professeur"),
        ("My sister", "Ma sœur"),
        ("Anna", "Anna"),
        ("She", "Elle"),
    ]
    does = [("sees", "voit"), ("finds", "trouve"), ("draws", "dessine"), ("looks for", "cherche")]
    what = [
        ("a tree", "un arbre"),
        ("the red door", "la porte rouge"),
        ("the path", "le chemin"),
        ("a bench", "un banc"),
    ]
    when = [(".", "."), ("today.", "aujourd'hui."), ("every evening.", "tous les soirs.")]
    return [
        (words(" ".join(part[0] for part in parts)), words(" ".join(part[1] for part in parts)))
        for parts in product(who, does, what, when)
    ]
