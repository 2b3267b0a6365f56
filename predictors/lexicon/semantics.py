"""What words mean: which are near each other, which describe which, and how pleasant they are.

The first two come from WordNet, and the last from VADER (Hutto and Gilbert 2014; MIT licence).
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from predictors import wordnet
from predictors.lexicon.gloss_corpus import stem, stems
from predictors.wordnet import base_forms, is_lemma, meanings, uses

_PAIR = re.compile(r"\b([a-z]{4,})(?= ([a-z]{4,}))")
_ENOUGH_NOUNS = 5
_MAIN_SENSES = 3


class _Surroundings(NamedTuple):
    synsets: frozenset[str]
    defining_stems: frozenset[str]


def are_near(first: str, second: str) -> bool:
    """Tell whether lemmas are within three of WordNet's links, or one defines the other."""
    one, other = _around(first), _around(second)
    return (
        not _two_links_from(first).isdisjoint(other.synsets)
        or stem(first) in other.defining_stems
        or stem(second) in one.defining_stems
    )


@lru_cache(maxsize=4096)
def _around(lemma: str) -> _Surroundings:
    own = [synset for pos in wordnet.FILE_SUFFIXES for synset in meanings(lemma, pos)]
    return _Surroundings(
        frozenset(each for synset in own for each in (synset.id, *synset.related)),
        frozenset(each for synset in own for each in stems(synset.definition)),
    )


@lru_cache(maxsize=64)
def _two_links_from(lemma: str) -> frozenset[str]:
    near = _around(lemma).synsets
    return near.union(*(wordnet.synset(each).related for each in near))


def is_foreign_to(adjective: str, noun: str) -> bool:
    """Tell whether an adjective is seen with enough nouns, but none of this noun's classes."""
    fields = _described_fields(adjective)
    own = {each.field for each in meanings(noun, "NOUN")[:_MAIN_SENSES]}
    return len(fields) >= _ENOUGH_NOUNS and own.isdisjoint(fields)


@lru_cache(maxsize=4096)
def _described_fields(adjective: str) -> tuple[int, ...]:
    nouns = {(base_forms(word, "NOUN") or [word])[0] for word in _next_words().get(adjective, ())}
    mainly = (noun for noun in nouns if uses(noun, "NOUN") >= uses(noun, "VERB"))
    return tuple(each.field for noun in mainly for each in meanings(noun, "NOUN")[:1])


@cache
def _next_words() -> Mapping[str, set[str]]:
    following = defaultdict(set)
    for suffix in wordnet.FILE_SUFFIXES.values():
        glosses = "\n".join(line.partition("|")[2] for line in wordnet.lines(f"data.{suffix}"))
        for first, second in set(_PAIR.findall(glosses)):
            if is_lemma(first, "ADJ"):
                following[first].add(second)
    return following


def valence(*spellings: str) -> float:
    """Rate the first listed spelling from -4, unpleasant, to 4. With none listed it is 0."""
    table = _valences()
    return next((table[each] for each in map(str.lower, spellings) if each in table), 0.0)


@cache
def _valences() -> Mapping[str, float]:
    text = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in text.splitlines())
    return {word: float(mean) for word, mean, *_ in rows}
