"""Boosted trees that train with an offset.

scikit-learn grows each tree. Its own boosters take no offset, so the Newton steps are here.
"""

from dataclasses import dataclass

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.learning.forest import Forest, export_tree
from predictors.learning.settings import require
from predictors.lookup.logistic import sigmoid

FEATURE_SHARE = 0.2
# A leaf needs about this many expected look-ups.
LEAST_LEAF_WEIGHT = 5.0

_MOST_SAMPLED = 20_000


@dataclass(frozen=True)
class Boosting:
    trees: int = 150
    depth: int = 6
    learning_rate: float = 0.04

    def __post_init__(self) -> None:
        require(1 <= self.trees <= 2000, "trees must be from 1 to 2000")
        require(1 <= self.depth <= 12, "depth must be from 1 to 12")
        require(0 < self.learning_rate <= 1, "learning_rate must be above 0 and at most 1")


USUAL = Boosting()


def fit_forest(
    features: Floats, rows: Integers, labels: Integers, offsets: Floats, boosting: Boosting = USUAL
) -> Forest:
    """Fit what `offsets` leave unexplained. Example i has the features `features[rows[i]]`."""
    from sklearn.tree import DecisionTreeRegressor

    used, rows = np.unique(rows, return_inverse=True)
    features, random = features[used], np.random.default_rng(0)
    sums, trees = np.zeros(len(features)), []
    for round_number in range(boosting.trees):
        chance = sigmoid(sums[rows] + offsets).clip(1e-6, 1 - 1e-6)
        errors = labels - chance
        sample, inclusion = _sample(errors, random)
        # Examples that share a row share every leaf, so a tree need only see their sums.
        pulls = np.bincount(rows[sample], errors[sample] / inclusion)
        weights = np.bincount(rows[sample], chance[sample] * (1 - chance[sample]) / inclusion)
        if weights.sum() < 2 * LEAST_LEAF_WEIGHT:
            continue
        drawn = np.flatnonzero(weights)
        regressor = DecisionTreeRegressor(
            max_depth=boosting.depth,
            max_features=FEATURE_SHARE,
            min_weight_fraction_leaf=LEAST_LEAF_WEIGHT / weights.sum(),
            random_state=round_number,
        ).fit(features[drawn], pulls[drawn] / weights[drawn], weights[drawn], check_input=False)
        sums += boosting.learning_rate * regressor.predict(features, check_input=False)
        trees.append(export_tree(regressor.tree_, boosting.learning_rate))
    return Forest(trees or [0.0])


def _sample(errors: Floats, random: np.random.Generator) -> tuple[Integers, Floats]:
    """Examples, and their chances of being drawn. Most are easy words that teach little."""
    inclusion = np.clip(6 * np.abs(errors), 0.012, 0.6)
    inclusion *= min(1.0, _MOST_SAMPLED / inclusion.sum())
    sample = np.flatnonzero(random.random(len(errors)) < inclusion)
    return sample, inclusion[sample]
