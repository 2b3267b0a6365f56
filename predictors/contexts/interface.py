from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from predictors.arrays import Floats
from predictors.contexts import features
from predictors.learning.tasks import Writable
from predictors.text.document import Span

MOST_CLUES = 3
# The nearness, as a cosine, that a word has for being tied to the target in WordNet.
KINDRED_NEARNESS = 0.3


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
    """`clues` are the tokens that tell most, best first, each with its nearness to the target."""

    score: float
    clues: Mapping[int, float]

    @property
    def helpfulness(self) -> float:
        """For news. The score is blind to the target, and rates any detailed sentence highly."""
        return min(self.score, 1) / 2 + sum(self.clues.values())


class ContextModel(Writable, Protocol):
    def assess(self, contexts: Sequence[Context]) -> list[Assessment]: ...


def feature_rows(contexts: Sequence[Context]) -> Floats:
    rows = np.array([context.features for context in contexts], np.float32)
    return rows.reshape(len(contexts), len(features.names()))
