"""Everyday English: whether a text is in it, and a stated prior for its commonest words.

The people whom the shipped look-up model learned from knew all those words, so it cannot tell
`took` from `retirement`. For a weaker learner it calls both likely to be looked up. The prior is no
part of a model's scores, since it lowers their AUC on those people.
"""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from predictors import wordnet
from predictors.arrays import Floats
from predictors.lexicon import frequency
from predictors.lexicon.frequency import common_words
from predictors.text import Document, Token, plain_form
from predictors.wordnet import is_lemma

# From about the 2,000 commonest words up, in logits for each step of Zipf frequency.
_FROM_ZIPF, _SLOPE = 4.6, 2.5
_FAMILIAR_ZIPF = 3.3
_COMMON_ZIPF, _MOST_FOREIGN = 4.5, 0.25


def discounts(tokens: Iterable[Token]) -> Floats:
    """Return what to take off each token's logit for being an everyday word."""
    table = _discounts()
    found = [max(table.get(t.text.lower(), 0), table.get(t.lemma.lower(), 0)) for t in tokens]
    return np.array(found, dtype=np.float32)


def is_familiar(text: str) -> bool:
    """Tell whether a word or phrase could help to explain another."""
    return all(word in _familiar() for word in re.split("[ -]", text.lower())) and len(text) > 2


@cache
def _familiar() -> dict[str, float]:
    return {word: zipf for word, zipf in common_words("en").items() if zipf >= _FAMILIAR_ZIPF}


@cache
def _discounts() -> dict[str, float]:
    words = _familiar().items()
    return {word: _SLOPE * (zipf - _FROM_ZIPF) for word, zipf in words if zipf > _FROM_ZIPF}


def ordinary_words(document: Document) -> list[Token]:
    """List a document's words, less names and numbers, which belong to no language."""
    return [t for t in document.tokens if t.is_word and t.pos != "NUM" and not t.is_name]


def is_mostly_english(document: Document) -> bool:
    words = ordinary_words(document)
    return sum(not _is_english(word) for word in words) <= _MOST_FOREIGN * len(words)


def _is_english(word: Token) -> bool:
    is_listed = any(is_lemma(word.lemma.lower(), pos) for pos in wordnet.FILE_SUFFIXES)
    return is_listed or frequency.zipf(plain_form(word.text).lower()) >= _COMMON_ZIPF
