"""Clue words, from the attention on a context.

Attention never sees the target, and by itself finds a related word no more often than chance does.
So each word's attention is weighed by how near it is to the target in meaning.
"""

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.contexts.interface import KINDRED_NEARNESS, MOST_CLUES
from predictors.contexts.masking import Masked
from predictors.contexts.neighbours import kindred
from predictors.lexicon.word_features import word_zipf
from predictors.text.document import Span, Token

# Words such as "have" and "very" are no clue to anything.
_TOO_COMMON = 5.7
_NEAR_ENOUGH = 0.09


def clue_words(target: Span, text: Masked, weights: Floats, embeddings: Floats) -> dict[int, float]:
    """`embeddings` has a row for each piece of the vocabulary."""
    own, tied, tokens = _direction(embeddings, text.hidden), kindred(target), target.document.tokens
    found = {}
    for place in np.unique(text.tokens[text.in_context]).tolist():
        pieces = np.flatnonzero(text.tokens == place)
        nearness = float(_direction(embeddings, text.ids[pieces]) @ own)
        nearness += KINDRED_NEARNESS * (place in tied)
        if nearness >= _NEAR_ENOUGH and _could_be_clue(tokens[place]):
            # The heaviest piece counts, or else a word would gain by being cut into many.
            found[place] = weights[pieces].max() * nearness, nearness
    best = sorted(found, key=found.__getitem__, reverse=True)[:MOST_CLUES]
    return {place: found[place][1] for place in best}


def _could_be_clue(token: Token) -> bool:
    is_word = token.content and not token.is_name and len(token.text) > 2
    return is_word and word_zipf(token.text) < _TOO_COMMON


def _direction(embeddings: Floats, ids: Integers) -> Floats:
    total = embeddings[ids].sum(axis=0)
    direction: Floats = total / (np.linalg.norm(total) + 1e-9)
    return direction
