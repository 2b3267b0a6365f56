"""What a context model provides, its training examples, and the threshold on its scores.

The threshold is Kapelner's trade: the more contexts are thrown out, the fewer of the rest mislead.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.contexts import features
from predictors.corpora.passages import Passage
from predictors.ml.kinds import Writable
from predictors.text import Span, analyse_around

MOST_CLUES = 3
# The nearness, as a cosine, that a word has for being tied to the target in WordNet.
KINDRED_NEARNESS = 0.3
# The shares of Kapelner's data below a rating of 0, below 0.5, and up to 1.
_QUANTILES = (0.151, 0.463, 0.81)
_MOST_MISLEADING = 0.01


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


def rated(passages: Sequence[Passage]) -> list[Rated]:
    """Turn passages into examples, with ratings scaled from 0 to 1 as in Nam et al."""
    lowest, highest = min(each.rating for each in passages), max(each.rating for each in passages)
    return [
        Rated(
            word, Context(analyse_around(text, start, end)), (rating - lowest) / (highest - lowest)
        )
        for word, text, start, end, rating in passages
    ]


class Kept(NamedTuple):
    """Of the contexts that reach a threshold, the share in each class."""

    threshold: float
    kept: int
    misleading: float
    neutral: float
    rich: float
    thrown_out: float
    rich_thrown_out: float


def threshold_table(ratings: Floats, predictions: Floats, steps: int = 10) -> list[Kept]:
    """Tabulate what is kept at thresholds that each throw out an equal share more."""
    low, middle, high = np.quantile(ratings, _QUANTILES)
    classes = ratings <= low, (low < ratings) & (ratings <= middle), ratings >= high
    thresholds = np.unique(np.quantile(predictions, np.arange(steps) / steps))
    return [_kept(float(each), predictions >= each, classes) for each in thresholds]


def safe_threshold(ratings: Floats, predictions: Floats) -> float:
    """Find the lowest threshold, from the median up, at which 1% of kept contexts mislead."""
    rows = threshold_table(ratings, predictions, steps=100)
    safe = next((row for row in rows if row.misleading <= _MOST_MISLEADING), rows[-1])
    return max(safe.threshold, float(np.median(predictions)))


def _kept(threshold: float, kept: Flags, classes: tuple[Flags, Flags, Flags]) -> Kept:
    misleading, neutral, rich = (float(members[kept].mean()) for members in classes)
    lost = float(1 - kept.mean()), float(1 - kept[classes[2]].mean())
    return Kept(threshold, int(kept.sum()), misleading, neutral, rich, *lost)
