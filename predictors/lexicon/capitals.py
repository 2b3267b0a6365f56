"""Which words WordNet writes with a capital letter."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from predictors.lexicon import wordnet


class Capitals(NamedTuple):
    """Each set is in lower case."""

    always: frozenset[str]  # "london" and "french", but not "china"
    adjectives: frozenset[str]  # "french", "polish"
    pairs: frozenset[tuple[str, str]]  # neighbours in a name: ("white", "house")


@cache
def capitals() -> Capitals:
    nouns, adjectives = set(_spellings("NOUN")), set(_spellings("ADJ"))
    spellings = nouns | adjectives
    capitalised = {word.lower() for word in spellings if word[0].isupper()}
    return Capitals(
        always=frozenset(capitalised - spellings),
        adjectives=frozenset(word.lower() for word in adjectives if word[0].isupper()),
        pairs=frozenset(
            pair
            for name in nouns
            if "_" in name and name.istitle()
            for pair in pairwise(name.lower().split("_"))
        ),
    )


def _spellings(pos: str) -> Iterator[str]:
    for line in wordnet.lines(f"data.{wordnet.FILE_SUFFIXES[pos]}"):
        _, _, _, count, rest = line.split(" ", 4)
        fields = 2 * int(count, 16)
        for word in rest.split(" ", fields)[:fields:2]:
            yield word.partition("(")[0]
