"""Cut documents of any length into overlapping windows of word pieces for an encoder."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Integers
from predictors.text.document import Document

# In word pieces: how many a window scores, and how many more it shows on each side.
SCORED = 104
MARGIN = 11


class Window(NamedTuple):
    """Token `tokens[i]` of the documents laid end to end starts at `pieces[positions[i]]`."""

    pieces: list[int]
    positions: Integers
    tokens: Integers


def cut_windows(tokenizer: Any, documents: Sequence[Document]) -> list[Window]:
    """Each token is scored in one window, unless the tokenizer drops all its characters."""
    windows: list[Window] = []
    first_token = 0
    for document in documents:
        windows += _windows(tokenizer, document, first_token)
        first_token += len(document.tokens)
    return windows


def batches(windows: Sequence[Window], size: int) -> list[list[Window]]:
    """Windows of like length together, so that little of a batch is padding."""
    ordered = sorted(windows, key=lambda window: len(window.pieces))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def _windows(tokenizer: Any, document: Document, first_token: int) -> Iterator[Window]:
    encoded = tokenizer(
        document.text, return_offsets_mapping=True, return_special_tokens_mask=True, verbose=False
    )
    ordinary = np.flatnonzero(np.logical_not(encoded["special_tokens_mask"]))
    if not len(ordinary):
        return
    ids, start, stop = encoded["input_ids"], ordinary[0], ordinary[-1] + 1
    opening, pieces, closing = ids[:start], ids[start:stop], ids[stop:]
    tokens, firsts = _first_pieces(document, np.array(encoded["offset_mapping"][start:stop]))
    for low in range(0, len(pieces), SCORED):
        inside = slice(*np.searchsorted(firsts, [low, low + SCORED]))
        left = max(0, low - MARGIN)
        shown = opening + pieces[left : low + SCORED + MARGIN] + closing
        yield Window(shown, firsts[inside] - left + len(opening), tokens[inside] + first_token)


def _first_pieces(document: Document, spans: Integers) -> tuple[Integers, Integers]:
    """The tokens that overlap a piece, and the first such piece of each."""
    starts = np.array([token.start for token in document.tokens], dtype=np.intp)
    ends = np.array([token.end for token in document.tokens], dtype=np.intp)
    firsts = np.searchsorted(spans[:, 1], starts, side="right")
    piece_starts = np.append(spans[:, 0], len(document.text))
    tokens = np.flatnonzero(piece_starts[firsts] < ends)
    return tokens, firsts[tokens]
