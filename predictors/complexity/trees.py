"""The `features` model: boosted trees on word features. It needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from predictors.arrays import Floats
from predictors.complexity.features import feature_columns
from predictors.complexity.interface import Rated, Target
from predictors.learning.forest import Forest, export_tree
from predictors.learning.progress import Progress
from predictors.learning.settings import require
from predictors.learning.tasks import Kind

_FILE = "trees.json"


@dataclass(frozen=True)
class Boosting:
    trees: int = 300
    depth: int = 5
    learning_rate: float = 0.03

    def __post_init__(self) -> None:
        for name in ("trees", "depth", "learning_rate"):
            require(getattr(self, name) > 0, f"{name} must be above 0")


@dataclass(frozen=True)
class FeatureModel:
    forest: Forest

    def scores(self, targets: Sequence[Target]) -> Floats:
        if not targets:
            return np.empty(0)
        return self.forest.predict(feature_columns(targets)).clip(0, 1)

    def write(self, folder: Path) -> None:
        self.forest.write(folder / _FILE)


def boost(columns: Floats, scores: Floats, settings: Boosting) -> Forest:
    from sklearn.ensemble import GradientBoostingRegressor

    booster = GradientBoostingRegressor(
        n_estimators=settings.trees,
        max_depth=settings.depth,
        learning_rate=settings.learning_rate,
        min_samples_leaf=min(20, max(len(scores) // 10, 1)),
        max_features=0.2,
        subsample=0.7,
        random_state=0,
    ).fit(columns, scores)
    trees = (export_tree(tree.tree_, settings.learning_rate) for [tree] in booster.estimators_)
    return Forest([round(float(scores.mean()), 4), *trees])


def _train(examples: Sequence[Rated], settings: Boosting, progress: Progress) -> FeatureModel:
    progress(f"Growing {settings.trees} trees")
    targets, scores = zip(*examples, strict=True)
    return FeatureModel(boost(feature_columns(targets), np.array(scores), settings))


KIND = Kind(Boosting, _train, lambda folder: FeatureModel(Forest.read(folder / _FILE)))
