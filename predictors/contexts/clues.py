"""Clue words, from the attention on a context.

Attention never sees the target, and by itself finds a related word no more often than chance does.
So each word's attention is weighed by how near it is to the target in meaning.
"""

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.contexts.interface import MOST_CLUES
from predictors.contexts.masking import Masked
from predictors.contexts.neighbours import kindred
from predictors.lexicon.word_features import word_zipf
from predictors.text.document import Span, Token

# Words such as "have" and "very" are no clue to anything.
_TOO_COMMON = 5.7
# Cosines with the target: the least for a clue, and the gain of a word that WordNet ties to it.
_NEAR_ENOUGH, _KINDRED_GAIN = 0.09, 0.3


def clue_words(target: Span, text: Masked, weights: Floats, embeddings: Floats) -> tuple[int, ...]:
    """The best first. `embeddings` has a row for each piece of the vocabulary."""
    own, tied, strengths = _direction(embeddings, text.hidden), kindred(target), {}
    for place in np.unique(text.tokens[text.in_context]).tolist():
        if _could_be_clue(target.document.tokens[place]):
            pieces = np.flatnonzero(text.tokens == place)
            nearness = _direction(embeddings, text.ids[pieces]) @ own + _KINDRED_GAIN * (
                place in tied
            )
            if nearness >= _NEAR_ENOUGH:
                # The heaviest piece counts, or else a word would gain by being cut into many.
                strengths[place] = weights[pieces].max() * nearness
    return tuple(sorted(strengths, key=lambda place: -strengths[place])[:MOST_CLUES])


def _could_be_clue(token: Token) -> bool:
    is_word = token.content and not token.is_name and len(token.text) > 2
    return is_word and word_zipf(token.text) < _TOO_COMMON


def _direction(embeddings: Floats, ids: Integers) -> Floats:
    total = embeddings[ids].sum(axis=0)
    direction: Floats = total / (np.linalg.norm(total) + 1e-9)
    return direction
