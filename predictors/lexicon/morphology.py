"""How transparent a word is: a rare word made of common parts is easier than it looks."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache

from predictors.lexicon import frequency, wordnet

_SUFFIXES = (
    "able", "al", "ally", "an", "ance", "ant", "ary", "ation", "ed", "ence", "ent", "er", "ers",
    "es", "ful", "hood", "ian", "ible", "ic", "ical", "ing", "ion", "ise", "ish", "ism", "ist",
    "ity", "ive", "ization", "ize", "less", "ly", "ment", "ness", "or", "ous", "s", "ship", "y",
)  # fmt: skip
_PREFIXES = (
    "anti", "co", "de", "dis", "im", "in", "inter", "mis", "multi", "non", "out", "over", "post",
    "pre", "re", "semi", "sub", "super", "un", "under",
)  # fmt: skip
_SHORTEST_BASE = 4
_SHORTEST_PART = 3


def family_zipf(word: str, lemma: str) -> float:
    """The frequency of the word together with its lemma's regular inflections."""
    stem = lemma.removesuffix("e")
    forms = {word, lemma, lemma + "s", lemma + "es", stem + "ed", stem + "ing"}
    return frequency.listed_zipf(*sorted(forms))


def root_zipf(word: str, affixes: int = 2) -> float:
    """The frequency of the commonest word left by removing affixes: help, for unhelpful."""
    roots = [root_zipf(base, affixes - 1) for base in _bases(word)] if affixes else []
    return max([frequency.listed_zipf(word), *roots])


def compound_zipf(word: str) -> float:
    """The frequency of the rarer half, if the word is two words joined: rain, for raincoat."""
    known = wordnet.usage()
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    halves = [(word[:cut], word[cut:]) for cut in cuts if word[:cut] in known]
    rarer = [min(map(frequency.listed_zipf, pair)) for pair in halves if pair[1] in known]
    return max(rarer, default=0.0)


def spelling_likelihood(word: str) -> float:
    """How English the spelling looks: the mean log chance of each letter, given the two before."""
    triples, pairs = _letter_counts()
    chances = [(triples[triple] + 0.1) / (pairs[triple[:2]] + 3) for triple in _triples(word)]
    return sum(map(math.log, chances)) / len(chances)


def _bases(word: str) -> Iterator[str]:
    candidates = [word.removeprefix(prefix) for prefix in _PREFIXES if word.startswith(prefix)]
    for stem in (word.removesuffix(suffix) for suffix in _SUFFIXES if word.endswith(suffix)):
        candidates += _respellings(stem) if len(stem) >= _SHORTEST_BASE else []
    known = wordnet.usage()
    return (base for base in candidates if len(base) >= _SHORTEST_BASE and base in known)


def _respellings(stem: str) -> list[str]:
    """Undo what a suffix does to spelling: us-able, happi-ness, runn-er."""
    if stem.endswith("i"):
        return [stem, stem[:-1] + "y"]
    return [stem, stem + "e", *([stem[:-1]] if stem[-1] == stem[-2] else [])]


def _triples(word: str) -> list[str]:
    padded = f"^^{word}$"
    return [padded[start : start + 3] for start in range(len(word) + 1)]


@cache
def _letter_counts() -> tuple[Counter[str], Counter[str]]:
    triples = Counter(each for word in frequency.common_words("en") for each in _triples(word))
    return triples, Counter(triple[:2] for triple in triples.elements())
