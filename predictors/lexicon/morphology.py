"""The parts of words: roots, compounds and word families.

A rare word made of common parts is easier than it looks.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from predictors import wordnet
from predictors.lexicon import frequency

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
_PREFIX = re.compile("^(?:anti|counter|dis|il|im|inter|in|ir|mis|non|over|pre|re|sub|under|un)")
# What British and American spellings, and a stem and its derivatives, differ in.
_UNSTABLE = re.compile(r"[ao](?=e)|(?<=o)u|(.)(?=\1)|[ey]$")
_SAME_LETTERS = str.maketrans("zky", "sci")
_SHORTEST_STEM, _TELLING_START = 3, 5


def family_zipf(word: str, lemma: str) -> float:
    """Return the frequency of the word together with its lemma's regular inflections."""
    stem = lemma.removesuffix("e")
    forms = {word, lemma, lemma + "s", lemma + "es", stem + "ed", stem + "ing"}
    return frequency.listed_zipf(*sorted(forms))


def root_zipf(word: str, affixes: int = 2) -> float:
    """Return the frequency of the commonest word left without affixes: help, for unhelpful."""
    roots = [root_zipf(base, affixes - 1) for base in _bases(word)] if affixes else []
    return max([frequency.listed_zipf(word), *roots])


def compound_zipf(word: str) -> float:
    """Return the frequency of a compound's rarer half, or 0 if the word is no compound."""
    known = wordnet.usage()
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    halves = [(word[:cut], word[cut:]) for cut in cuts if word[:cut] in known]
    rarer = [min(map(frequency.listed_zipf, pair)) for pair in halves if pair[1] in known]
    return max(rarer, default=0.0)


def spelling_likelihood(word: str) -> float:
    """Rate how English a spelling looks: each letter's mean log chance after the last two."""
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


def are_one_family(first: str, second: str) -> bool:
    """Guess from spelling if words are related, as `decide` and `decision`. It errs to yes."""
    return any(_share_stem(one, other) for one in _stems(first) for other in _stems(second))


def _stems(text: str) -> set[str]:
    words = re.split("[ -]", text.lower())
    bare = {*words, *(_PREFIX.sub("", word) for word in words), "".join(words)}
    long_enough = (word for word in bare if len(word) >= _SHORTEST_STEM or word == text.lower())
    return {_UNSTABLE.sub("", word).translate(_SAME_LETTERS) for word in long_enough}


def _share_stem(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) < _SHORTEST_STEM:
        return short == long
    needed = min(_TELLING_START, max(len(short) - 1, _SHORTEST_STEM + 1), len(short))
    return long.startswith(short[:needed]) or (len(short) > _SHORTEST_STEM and long.endswith(short))
