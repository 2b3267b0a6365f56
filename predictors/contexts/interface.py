from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from predictors.arrays import Floats
from predictors.contexts import features
from predictors.learning.tasks import Writable
from predictors.text.document import Span

MOST_CLUES = 3


@dataclass(frozen=True)
class Context:
    """The passage is the span's whole document."""

    target: Span

    @cached_property
    def features(self) -> Floats:
        # Rounded, so that no platform's last digit crosses a tree's threshold.
        return np.fromiter(features.named(self.target).values(), float).round(2).astype(np.float32)


class Rated(NamedTuple):
    """`score` is from 0, the lowest rating in the data, to 1, the highest."""

    word: str
    context: Context
    score: float


class Assessment(NamedTuple):
    """`clues` are the positions of the tokens that tell most about the target."""

    score: float
    clues: tuple[int, ...]


class ContextModel(Writable, Protocol):
    def assess(self, contexts: Sequence[Context]) -> list[Assessment]: ...


def feature_rows(contexts: Sequence[Context]) -> Floats:
    rows = np.array([context.features for context in contexts], np.float32)
    return rows.reshape(len(contexts), len(features.names()))
