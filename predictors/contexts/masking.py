"""Hide a target from an encoder."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from predictors.arrays import Flags, Integers
from predictors.contexts.neighbours import repeats
from predictors.text.document import Span

if TYPE_CHECKING:
    from predictors.encoders.reader import Pieces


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
    """Each use of the target becomes one mask, so that not even its length shows."""
    starts = [token.start for token in target.document.tokens]
    tokens = np.searchsorted(starts, pieces.places[:, 1]) - 1
    hidden = np.isin(tokens, repeats(target))
    kept = ~(hidden & np.roll(hidden, 1))
    own = np.flatnonzero(tokens[kept] <= target.start)
    own = own[hidden[kept][own]]
    replaced = pieces.ids[(target.start <= tokens) & (tokens < target.end)]
    ids, tokens = np.where(hidden, mask_id, pieces.ids), np.where(hidden, -1, tokens)
    return Masked(ids[kept], tokens[kept], int(own[-1]) if len(own) else 0, replaced)
