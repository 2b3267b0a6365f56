"""Cut documents of any length into overlapping windows of word pieces, and batch the windows."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Integers
from predictors.ml.training import batches_within
from predictors.text import Document

# In word pieces. A margin is context that a window shows and leaves its neighbour to score.
_MARGIN_SHARE = 0.09
_WIDEST_MARGIN = 64
_TEXTS_AT_ONCE = 256


class Window(NamedTuple):
    """Token `tokens[i]` of the documents laid end to end is read at `pieces[positions[i]]`.

    The first `lead` pieces are special tokens: the tokenizer's own, then the markers.
    """

    pieces: Integers
    positions: Integers
    tokens: Integers
    lead: int


class _Pieces(NamedTuple):
    """A whole document, whose token `tokens[i]` is read at `ids[read[i]]`."""

    opening: Integers
    ids: Integers
    closing: Integers
    word_starts: Integers
    tokens: Integers
    read: Integers


def cut_windows(
    tokenizer: Any,
    documents: Sequence[Document],
    length: int,
    causal: bool = False,
    markers: Sequence[Sequence[str]] | None = None,
) -> list[Window]:
    """Cut documents so that each token is scored in one window, unless the tokenizer drops it.

    `markers` has, for each document, special tokens to put at the start of all its windows.
    """
    split = _split_all(tokenizer, documents, causal)
    windows: list[Window] = []
    first_token = 0
    for index, document in enumerate(documents):
        marks = tokenizer.convert_tokens_to_ids(list(markers[index])) if markers else []
        whole = split[id(document)]
        opening = np.array([*whole.opening, *marks], dtype=np.int32)
        for left, right, low, high in _spans(whole, length - len(marks), causal):
            inside = slice(*np.searchsorted(whole.read, [low, high]))
            if inside.start < inside.stop:
                shown = np.concatenate([opening, whole.ids[left:right], whole.closing])
                positions = whole.read[inside] - left + len(opening)
                tokens = whole.tokens[inside] + first_token
                windows.append(Window(shown, positions, tokens, len(opening)))
        first_token += len(document.tokens)
    return windows


def by_budget(windows: Sequence[Window], most_pieces: int) -> list[list[Window]]:
    """Batch windows of like length: one alone, or up to so many padded pieces."""
    batches = batches_within([len(window.pieces) for window in windows], most_pieces)
    return [[windows[index] for index in batch] for batch in batches]


def _split_all(tokenizer: Any, documents: Sequence[Document], causal: bool) -> dict[int, _Pieces]:
    """By identity, since one document may come once for each cohort."""
    distinct = list({id(document): document for document in documents}.values())
    split = {}
    for start in range(0, len(distinct), _TEXTS_AT_ONCE):
        some = distinct[start : start + _TEXTS_AT_ONCE]
        encodings = tokenizer([document.text for document in some], verbose=False).encodings
        for document, encoding in zip(some, encodings, strict=True):
            split[id(document)] = _split(document, encoding, causal)
    return split


def _split(document: Document, encoding: Any, causal: bool) -> _Pieces:
    ordinary = np.flatnonzero(np.logical_not(encoding.special_tokens_mask))
    start, stop = (ordinary[0], ordinary[-1] + 1) if len(ordinary) else (0, 0)
    opening, ids, closing = np.split(np.array(encoding.ids, dtype=np.int32), [start, stop])
    spans = np.array(encoding.offsets[start:stop]).reshape(-1, 2)
    word_starts = np.flatnonzero(np.diff(encoding.word_ids[start:stop], prepend=-1, append=-1))
    firsts = np.searchsorted(spans[:, 1], [token.start for token in document.tokens], side="right")
    lasts = np.searchsorted(spans[:, 0], [token.end for token in document.tokens]) - 1
    tokens = np.flatnonzero(firsts <= lasts)
    # A causal model has seen the whole of a word only at its last piece.
    read = lasts if causal else firsts
    return _Pieces(opening, ids, closing, word_starts, tokens, read[tokens])


def _spans(whole: _Pieces, length: int, causal: bool) -> Iterator[tuple[int, int, int, int]]:
    """The fewest windows, evenly long. Each shows from left to right and scores low to high."""
    total, room = len(whole.ids), length - len(whole.opening) - len(whole.closing)
    if total <= room:
        yield 0, total, 0, total
        return
    margin = min(int(room * _MARGIN_SHARE), _WIDEST_MARGIN)
    before, after = (2 * margin, 0) if causal else (margin, margin)
    count = math.ceil((total - 2 * margin) / (room - 2 * margin))
    cuts = [before + (total - 2 * margin) * number // count for number in range(1, count)]
    starts = whole.word_starts
    for low, high in pairwise([0, *cuts, total]):
        left, right = max(low - before, 0), min(high + after, total)
        # A margin drops the stump of a word, which would read as another word.
        whole_left = starts[np.searchsorted(starts, left)]
        whole_right = starts[np.searchsorted(starts, right, side="right") - 1]
        left = whole_left if whole_left <= low else left
        yield left, whole_right if whole_right >= high else right, low, high
