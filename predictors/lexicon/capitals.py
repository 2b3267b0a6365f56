"""Which words WordNet writes with a capital letter."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from predictors.lexicon import wordnet

# Lexicographer files whose acronyms are names, such as NATO and UK.
_GROUPS_AND_PLACES = {"14", "15"}


class Capitals(NamedTuple):
    always: frozenset[str]  # in lower case: "london" and "french", but not "china"
    adjectives: frozenset[str]  # in lower case: "french", "polish"
    common_acronyms: frozenset[str]  # as written: "DNA", "TV"


@cache
def capitals() -> Capitals:
    lower, upper, adjectives, acronyms, names = set(), set(), set(), set(), set()
    for pos in ("NOUN", "ADJ"):
        for word, is_name in _spellings(pos):
            if not word[0].isupper():
                lower.add(word)
                continue
            upper.add(word.lower())
            if pos == "ADJ":
                adjectives.add(word.lower())
            elif is_name:
                names.add(word)
            elif word.isupper():
                acronyms.add(word)
    return Capitals(frozenset(upper - lower), frozenset(adjectives), frozenset(acronyms - names))


def _spellings(pos: str) -> Iterator[tuple[str, bool]]:
    """Each single word of each synset, and whether the synset is one thing, group or place."""
    for line in wordnet.lines(f"data.{wordnet.FILE_SUFFIXES[pos]}"):
        _, topic, _, count, rest = line.split(" ", 4)
        is_name = topic in _GROUPS_AND_PLACES or " @i " in rest
        fields = 2 * int(count, 16)
        for word in rest.split(" ", fields)[:fields:2]:
            if "_" not in word:
                yield word.partition("(")[0], is_name
