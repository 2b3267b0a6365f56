"""Kapelner's trade: the more contexts are thrown out, the fewer of those kept mislead."""

from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats

# The shares of Kapelner's data below a rating of 0, below 0.5, and up to 1.
_QUANTILES = (0.151, 0.463, 0.81)
_MOST_MISLEADING = 0.01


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
    """Each row throws out an equal share more. Classes are quantiles of the ratings."""
    low, middle, high = np.quantile(ratings, _QUANTILES)
    classes = ratings <= low, (low < ratings) & (ratings <= middle), ratings >= high
    thresholds = np.unique(np.quantile(predictions, np.arange(steps) / steps))
    return [_kept(float(each), predictions >= each, classes) for each in thresholds]


def safe_threshold(ratings: Floats, predictions: Floats) -> float:
    """The lowest at which one kept context in a hundred misleads, and never below the median."""
    rows = threshold_table(ratings, predictions, steps=100)
    safe = next((row for row in rows if row.misleading <= _MOST_MISLEADING), rows[-1])
    return max(safe.threshold, float(np.median(predictions)))


def _kept(threshold: float, kept: Flags, classes: tuple[Flags, Flags, Flags]) -> Kept:
    misleading, neutral, rich = (float(members[kept].mean()) for members in classes)
    lost = float(1 - kept.mean()), float(1 - kept[classes[2]].mean())
    return Kept(threshold, int(kept.sum()), misleading, neutral, rich, *lost)
