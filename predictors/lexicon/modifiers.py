"""Which kinds of noun an adjective is seen to describe, in WordNet's definitions and examples."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache

from predictors.lexicon import wordnet
from predictors.lexicon.inflection import base_forms, is_lemma, uses
from predictors.lexicon.nearness import meanings

_PAIR = re.compile(r"\b([a-z]{4,})(?= ([a-z]{4,}))")
_ENOUGH_NOUNS = 5
_MAIN_SENSES = 3


def is_foreign_to(adjective: str, noun: str) -> bool:
    """Whether it is seen with enough nouns to tell, and with none of this one's broad classes."""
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
