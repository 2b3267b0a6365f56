"""RMSE and AUC with intervals, and the importance of the forest's features.

Passages for one word are alike, so whole words are resampled.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.contexts import features, forest
from predictors.contexts.interface import Rated, feature_rows
from predictors.evaluation.significance import BOOTSTRAP_RESAMPLES, interval, p_value
from predictors.ml import Progress
from predictors.ml.metrics import Ranking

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
        """Measure the gain in AUC at the median, with a two-sided p from the paired bootstrap."""
        ours, theirs = (self._auc(each, 0.5, self.folds) for each in (first, second))

        def difference(weights: Floats) -> float:
            return (ours(weights) or 0.0) - (theirs(weights) or 0.0)

        drawn = np.array([difference(draws[self.words]) for draws in self._draws])
        return {
            "value": difference(np.ones(len(first))),
            "interval": interval(drawn),
            "p": p_value(drawn),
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
        return (
            np.random.default_rng(0).multinomial(count, chances, BOOTSTRAP_RESAMPLES).astype(float)
        )


def importance(
    examples: list[Rated], folds: Integers, settings: forest.ForestSettings, progress: Progress
) -> dict[str, dict[str, float]]:
    """Measure the rise in held-out error when each feature or family is shuffled, as a share."""
    progress("Measuring the importance of the forest's features")
    names = features.names()
    groups = {name: [column] for column, name in enumerate(names)}
    for family in features.FAMILIES:
        groups[family] = [at for at, name in enumerate(names) if name.startswith(f"{family}.")]
    random, errors = np.random.default_rng(0), dict.fromkeys(["", *groups], 0.0)
    for fold in np.unique(folds):
        train = [examples[row] for row in np.flatnonzero(folds != fold)]
        held = [examples[row] for row in np.flatnonzero(folds == fold)]
        model = forest.KIND.train(train, settings, progress)
        rows, scores = feature_rows([e.context for e in held]), np.array([e.score for e in held])
        for name in errors:
            shuffled, columns = rows.copy(), groups.get(name, [])
            shuffled[:, columns] = random.permutation(rows[:, columns])
            errors[name] += float(np.square(model.scores(shuffled) - scores).sum())
    ranked = sorted(groups, key=lambda name: -errors[name])
    rises = {name: errors[name] / errors[""] - 1 for name in ranked}
    return {
        "families": {name: rise for name, rise in rises.items() if name in features.FAMILIES},
        "features": {name: rise for name, rise in rises.items() if name in names},
    }
