"""The `attention` model of Nam et al.: the target is masked, and attends to its context.

This holds all that needs no torch: the settings, the masking and the choice of clue words.
Attention never sees the target, and by itself finds a related word no more often than chance does.
So each word's attention is weighed by how near it is to the target in meaning.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers, unit
from predictors.contexts.interface import KINDRED_NEARNESS, MOST_CLUES
from predictors.contexts.neighbours import kindred, repeats
from predictors.lexicon import word_zipf
from predictors.ml import Kind, needing_torch
from predictors.ml.settings import Schedule, require, require_not_negative
from predictors.text import Span, Token

if TYPE_CHECKING:
    from predictors.ml.reader import Pieces
# Words such as "have" and "very" are no clue to anything.
_TOO_COMMON = 5.7
_NEAR_ENOUGH = 0.09


@dataclass(frozen=True)
class AttentionSettings(Schedule):
    """docs/models/contexts.md explains each."""

    epochs: int = 4
    head_rate: float = 5e-4
    loss: Literal["mse", "rmse", "mae"] = "rmse"
    depth: int = 2
    tuned_layers: int = 0
    attention: bool = True
    lexical: bool = True
    ridge_share: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        require_not_negative(self, "depth", "tuned_layers")
        require(0 <= self.ridge_share < 1, "ridge_share must be from 0 to below 1")


class Masked(NamedTuple):
    """`tokens` has each piece's token, and -1 for a special piece or a mask.

    `target` is the place of the target's mask, and `hidden` has the pieces that it replaced.
    """

    ids: Integers
    tokens: Integers
    target: int
    hidden: Integers

    @property
    def in_context(self) -> Flags:
        return self.tokens >= 0


def masked(target: Span, pieces: "Pieces", mask_id: int) -> Masked:
    """Replace each use of the target by one mask, so that not even its length shows."""
    starts = [token.start for token in target.document.tokens]
    tokens = np.searchsorted(starts, pieces.places[:, 1]) - 1
    hidden = np.isin(tokens, repeats(target))
    kept = ~(hidden & np.roll(hidden, 1))
    own = np.flatnonzero(tokens[kept] <= target.start)
    own = own[hidden[kept][own]]
    replaced = pieces.ids[(target.start <= tokens) & (tokens < target.end)]
    ids, tokens = np.where(hidden, mask_id, pieces.ids), np.where(hidden, -1, tokens)
    return Masked(ids[kept], tokens[kept], int(own[-1]) if len(own) else 0, replaced)


def clue_words(target: Span, text: Masked, weights: Floats, embeddings: Floats) -> dict[int, float]:
    """Choose the tokens that tell most about the target. `embeddings` has a row a piece."""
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
    return unit(embeddings[ids].sum(axis=0))


def _network() -> Any:
    with needing_torch("attention", instead="light"):
        from predictors.contexts.attention_network import AttentionModel
    return AttentionModel


KIND = Kind.of(
    AttentionSettings,
    lambda *given: _network().trained(*given),
    lambda folder: _network().read(folder),
)
