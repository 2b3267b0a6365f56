"""RMSE and AUC with intervals. Passages for one word are alike, so whole words are resampled."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.evaluation.bootstrap import RESAMPLES, interval
from predictors.evaluation.metrics import Ranking

CUTS = {"auc_20": 0.2, "auc_50": 0.5, "auc_80": 0.8}

_LENGTH_BANDS = 10

Statistic = Callable[[Floats], float | None]


class Measures:
    def __init__(self, ratings: Floats, words: Integers, lengths: Integers, folds: Integers):
        self.ratings, self.words, self.folds = ratings, words, folds
        edges = np.quantile(lengths, np.linspace(0, 1, _LENGTH_BANDS + 1)[1:-1])
        self._bands = np.digitize(lengths, np.unique(edges))

    def of(self, predictions: Floats) -> dict[str, Any]:
        squares = np.square(predictions - self.ratings)
        statistics: dict[str, Statistic] = {
            "rmse": lambda weights: float(np.sqrt(weights @ squares / weights.sum())),
            **{name: self._auc(predictions, cut, self.folds) for name, cut in CUTS.items()},
            "auc_like_length": self._auc(predictions, 0.5, self._bands * 1000 + self.folds),
        }
        result = {name: self._estimate(statistic) for name, statistic in statistics.items()}
        return result | {"r2": float(1 - squares.mean() / self.ratings.var())}

    def gain(self, first: Floats, second: Floats) -> dict[str, Any]:
        """In AUC at the median, with a two-sided p from the same paired bootstrap."""
        ours, theirs = (self._auc(each, 0.5, self.folds) for each in (first, second))

        def difference(weights: Floats) -> float:
            return (ours(weights) or 0.0) - (theirs(weights) or 0.0)

        drawn = np.array([difference(draws[self.words]) for draws in self._draws])
        tail = min((drawn <= 0).sum(), (drawn >= 0).sum())
        return {
            "value": difference(np.ones(len(first))),
            "interval": interval(drawn),
            "p": min(float(2 * (tail + 1) / (len(drawn) + 1)), 1.0),
        }

    def _auc(self, predictions: Floats, cut: float, groups: Integers) -> Statistic:
        """Over the pairs within each group. Folds' models differ, so no pair crosses two."""
        above: Flags = self.ratings > np.quantile(self.ratings, cut)
        members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
        rankings = [Ranking(above[rows], predictions[rows]) for rows in members]

        def auc(weights: Floats) -> float | None:
            won = total = 0.0
            for rows, ranking in zip(members, rankings, strict=True):
                own = weights[rows]
                pairs = float(own @ above[rows]) * float(own @ ~above[rows])
                won, total = won + pairs * (ranking.auc(own) or 0.0), total + pairs
            return won / total if total else None

        return auc

    def _estimate(self, statistic: Statistic) -> dict[str, Any]:
        drawn = [each for d in self._draws if (each := statistic(d[self.words])) is not None]
        value = statistic(np.ones(len(self.ratings)))
        return {"value": value, "interval": interval(np.array(drawn)) if drawn else None}

    @cached_property
    def _draws(self) -> Floats:
        count = int(self.words.max()) + 1
        chances = np.full(count, 1 / count)
        return np.random.default_rng(0).multinomial(count, chances, RESAMPLES).astype(float)
