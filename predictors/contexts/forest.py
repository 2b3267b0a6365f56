"""The `forest` model of Kapelner et al.: a random forest on lexical features. It needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from predictors.arrays import Floats
from predictors.contexts import neighbours
from predictors.contexts.interface import (
    KINDRED_NEARNESS,
    MOST_CLUES,
    Assessment,
    Context,
    Rated,
    feature_rows,
)
from predictors.ml import Kind, Progress
from predictors.ml.settings import require_positive
from predictors.ml.trees import Forest, export_tree

_FILE = "trees.json"


@dataclass(frozen=True)
class ForestSettings:
    """`sample` is the most rows that a tree draws."""

    trees: int = 100
    leaf: int = 5
    sample: int = 10_000

    def __post_init__(self) -> None:
        require_positive(self, "trees", "leaf", "sample")


@dataclass(frozen=True)
class ForestModel:
    """Its trees hold a hundred times the score, so that their leaves round well."""

    forest: Forest

    def scores(self, rows: Floats) -> Floats:
        return self.forest.predict(rows) / 100

    def assess(self, contexts: Sequence[Context]) -> list[Assessment]:
        scores = self.scores(feature_rows(contexts))
        return [
            Assessment(float(score), _clues(context))
            for context, score in zip(contexts, scores, strict=True)
        ]

    def write(self, folder: Path) -> None:
        self.forest.write(folder / _FILE)


def _clues(context: Context) -> dict[int, float]:
    clues = dict.fromkeys(neighbours.kindred(context.target), KINDRED_NEARNESS)
    for place in neighbours.loosely_tied(context.target):
        clues.setdefault(place, 2 * KINDRED_NEARNESS / 3)
    return dict(list(clues.items())[:MOST_CLUES])


def _train(examples: Sequence[Rated], settings: ForestSettings, progress: Progress) -> ForestModel:
    from sklearn.ensemble import RandomForestRegressor

    forest = RandomForestRegressor(
        settings.trees,
        min_samples_leaf=settings.leaf,
        max_features=1 / 3,
        max_samples=min(settings.sample, len(examples)),
        random_state=0,
    ).fit(feature_rows([each.context for each in examples]), np.array([e.score for e in examples]))
    return ForestModel(
        Forest([export_tree(t.tree_, 100 / settings.trees) for t in forest.estimators_])
    )


KIND = Kind.of(ForestSettings, _train, lambda folder: ForestModel(Forest.read(folder / _FILE)))
