"""Which words to highlight, and which of those to withhold."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.lexicon.everyday import discounts
from predictors.lookup.logistic import logit
from predictors.text import Document
from readassist.dictionary.offence import has_rude_word

WORDS_PER_HIGHLIGHT = 12
WITHHOLDING_RATE = 0.2


class Candidates(NamedTuple):
    """The tokens that anyone may have highlighted, and how many of them at most."""

    tokens: Integers
    everyday_discounts: Floats
    most: int


def candidates_in(document: Document) -> Candidates:
    """Pick each content word's first occurrence, but no names, stray letters or rude words."""
    first_of_lemma: dict[str, int] = {}
    for index, token in enumerate(document.tokens):
        is_fit = len(token.text) > 1 and not has_rude_word(token.text)
        if is_fit and token.content and not token.is_name:
            first_of_lemma.setdefault(token.lemma.lower(), index)
    words = sum(token.is_word for token in document.tokens)
    places = np.fromiter(first_of_lemma.values(), int)
    everyday = discounts(document.tokens[place] for place in places)
    return Candidates(places, everyday, words // WORDS_PER_HIGHLIGHT)


def eligible_tokens(candidates: Candidates, probabilities: Floats, threshold: float) -> list[int]:
    """Choose the tokens that may be highlighted.

    Those over the threshold. Where they are too many, the unlikely and the everyday give way.
    """
    chances = probabilities[candidates.tokens]
    order = np.argsort(candidates.everyday_discounts - logit(chances), kind="stable")
    likely = candidates.tokens[order[chances[order] >= threshold]]
    return sorted(likely[: candidates.most].tolist())


def shown_tokens(eligible: Iterable[int], seed: str, rate: float = WITHHOLDING_RATE) -> list[int]:
    """Withhold a random share, so that training can tell hard words from highlighted ones.

    Each token has its own draw, which does not depend on what else is eligible.
    """
    return [index for index in eligible if _draw(f"{seed}:{index}") >= rate]


def _draw(key: str) -> float:
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest()) / 2**64
