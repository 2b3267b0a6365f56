"""What a frozen encoder makes of each target."""

from collections.abc import Sequence

import numpy as np

from predictors.arrays import Floats
from predictors.complexity.interface import Target
from predictors.encoders.extra import needing_torch

_REACH = 8


def encoder_blocks(name: str, targets: Sequence[Target]) -> tuple[Floats, Floats, Floats]:
    """Mean states of the target alone, of the target in its context, and of that context."""
    with needing_torch("kernel", instead="features"):
        from predictors.encoders.reader import Reader
    reader = Reader(name)
    low, high = max(reader.depth // 3, 1), max(2 * reader.depth // 3, 1)

    # Some tokenizers take a word with no space before it for the end of another.
    texts, rows = np.unique([f" {target.span.text}" for target in targets], return_inverse=True)
    alone = np.zeros((len(texts), 3 * reader.width), np.float32)
    pieces = [reader.cropped(each) for each in reader.split(texts.tolist())]
    for index, states in reader.states(pieces, [low, high, reader.depth - 1]):
        alone[index] = _mean(states[:, 1:-1]).ravel()

    spans = [target.span.within(target.span.sentence(_REACH)) for target in targets]
    whole = reader.split([span.document.text for span in spans])
    pieces = [reader.cropped(p, span.characters[0]) for p, span in zip(whole, spans, strict=True)]
    in_context, context = np.zeros((2, len(spans), reader.width), np.float32)
    for index, states in reader.states(pieces, [low, high]):
        context[index] = _mean(states)[0]
        in_context[index] = _mean(states[:, pieces[index].covering(*spans[index].characters)])[1]
    return alone[rows], in_context, context


def _mean(states: Floats) -> Floats:
    means: Floats = states.sum(axis=1) / max(states.shape[1], 1)
    return means
