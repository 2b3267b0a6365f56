"""Undo English inflection. Only real words come out."""

from collections import Counter
from functools import cache

from predictors.wordnet import database

_ENDINGS = {
    "NOUN": (("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"),
             ("shes", "sh"), ("oes", "o"), ("men", "man"), ("children", "child")),
    "VERB": (("s", ""), ("ies", "y"), ("es", ""), ("ied", "y"), ("ed", "e"), ("ed", ""),
             ("ing", "e"), ("ing", "")),
    "ADJ": (("er", "e"), ("er", ""), ("ier", "y"), ("est", "e"), ("est", ""), ("iest", "y")),
    "ADV": (),
}  # fmt: skip
_KEY_TYPES = {"NOUN": "1", "VERB": "2", "ADJ": "3", "ADV": "4"}
# A real base is at least this frequent, relative to its inflection.
_RAREST_BASE = 0.05


def is_lemma(word: str, pos: str) -> bool:
    return word in _lemmas(pos)


def uses(lemma: str, pos: str) -> int:
    """Count the lemma's uses as this part of speech in WordNet's tagged corpus."""
    return _uses()[lemma, _KEY_TYPES[pos]]


def base_forms(word: str, pos: str) -> list[str]:
    """List the other lemmas that a lower-case word could inflect, likeliest first."""
    stems = database.irregular_forms(pos).get(word) or _stems(word, pos)
    found = [stem for stem in stems if stem != word and is_lemma(stem, pos)]
    return sorted(found, key=lambda stem: -uses(stem, pos))


def unlisted_base(word: str, pos: str) -> str:
    """Return the base of a word newer than WordNet ("vlogging"), if that base is in real use."""
    stems = _stems(word, pos) if word.isalpha() else []
    if not stems:
        return word
    from wordfreq import word_frequency  # Slow to import, and most texts never need it.

    stems += [stem[:-1] for stem in stems if pos == "VERB" and stem[-1:] == stem[-2:-1]]
    frequency, stem = max((word_frequency(stem, "en"), stem) for stem in stems)
    is_real = len(stem) > 2 and frequency > _RAREST_BASE * word_frequency(word, "en")
    return stem if is_real else word


def _stems(word: str, pos: str) -> list[str]:
    return [
        word.removesuffix(ending) + replacement
        for ending, replacement in _ENDINGS[pos]
        if word.endswith(ending) and not word.endswith("ss")
    ]


# These two load several times faster than `wordnet.usage`, which every analysis would wait for.
@cache
def _lemmas(pos: str) -> frozenset[str]:
    lines = database.lines(f"index.{database.FILE_SUFFIXES[pos]}")
    return frozenset(line.partition(" ")[0] for line in lines)


@cache
def _uses() -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for line in database.lines("cntlist.rev"):
        key, _, count = line.split()
        lemma, _, rest = key.partition("%")
        counts[lemma, rest[0].replace("5", "3")] += int(count)  # 5 is a satellite adjective
    return counts
