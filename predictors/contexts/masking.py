"""Hide a target from an encoder, and turn attention on pieces into clue words."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.contexts.interface import MOST_CLUES
from predictors.contexts.neighbours import kindred, repeats
from predictors.lexicon.word_features import word_zipf
from predictors.text.document import Span

if TYPE_CHECKING:
    from predictors.encoders.reader import Pieces

# Words such as "have" and "very" are no clue to anything.
_TOO_COMMON = 5.7
# Attention never sees the target, and by itself finds a synonym no more often than chance does.
_KINDRED_BOOST = 3


class Masked(NamedTuple):
    """`tokens` has each piece's token, and -1 for a special piece or a mask."""

    ids: Integers
    tokens: Integers
    target: int

    @property
    def in_context(self) -> Flags:
        return self.tokens >= 0


def masked(target: Span, pieces: "Pieces", mask_id: int) -> Masked:
    """Each use of the target becomes one mask, so that not even its length shows."""
    starts = [token.start for token in target.document.tokens]
    tokens = np.searchsorted(starts, pieces.places[:, 1]) - 1
    hidden = np.isin(tokens, repeats(target))
    kept = ~(hidden & np.roll(hidden, 1))
    own = np.flatnonzero(tokens[kept] <= target.start)
    own = own[hidden[kept][own]]
    ids, tokens = np.where(hidden, mask_id, pieces.ids), np.where(hidden, -1, tokens)
    return Masked(ids[kept], tokens[kept], int(own[-1]) if len(own) else 0)


def clue_words(target: Span, text: Masked, weights: Floats) -> tuple[int, ...]:
    """The content words with more attention than the average one has, the most first."""
    tokens, chosen = target.document.tokens, text.in_context
    # The heaviest piece counts, or else a word would gain by being cut into many.
    by_token = np.zeros(len(tokens))
    np.maximum.at(by_token, text.tokens[chosen], weights[: len(chosen)][chosen])
    by_token[kindred(target)] *= _KINDRED_BOOST
    words = [
        place
        for place, token in enumerate(tokens)
        if by_token[place] and token.content and not token.is_name
        if word_zipf(token.text) < _TOO_COMMON
    ]
    average = by_token[words].sum() / max(len(words), 1)
    clues = (place for place in words if by_token[place] >= average)
    return tuple(sorted(clues, key=lambda place: -by_token[place])[:MOST_CLUES])
