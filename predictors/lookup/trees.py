"""Boosted trees that train with an offset.

scikit-learn grows each tree. Its own boosters take no offset, so the Newton steps are here.
"""

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.learning.forest import Forest, export_tree
from predictors.lookup.logistic import sigmoid

ROUNDS = 150
DEPTH = 6
LEARNING_RATE = 0.04
FEATURE_SHARE = 0.2
# A leaf needs about this many expected look-ups.
LEAST_LEAF_WEIGHT = 5.0

_MOST_SAMPLED = 20_000


def fit_forest(features: Floats, rows: Integers, labels: Integers, offsets: Floats) -> Forest:
    """Fit what `offsets` leave unexplained. Example i has the features `features[rows[i]]`."""
    from sklearn.tree import DecisionTreeRegressor

    used, rows = np.unique(rows, return_inverse=True)
    features, random = features[used], np.random.default_rng(0)
    sums, trees = np.zeros(len(features)), []
    for round_number in range(ROUNDS):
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
            max_depth=DEPTH,
            max_features=FEATURE_SHARE,
            min_weight_fraction_leaf=LEAST_LEAF_WEIGHT / weights.sum(),
            random_state=round_number,
        ).fit(features[drawn], pulls[drawn] / weights[drawn], weights[drawn], check_input=False)
        sums += LEARNING_RATE * regressor.predict(features, check_input=False)
        trees.append(export_tree(regressor.tree_, LEARNING_RATE))
    return Forest(trees or [0.0])


def _sample(errors: Floats, random: np.random.Generator) -> tuple[Integers, Floats]:
    """Examples, and their chances of being drawn. Most are easy words that teach little."""
    inclusion = np.clip(6 * np.abs(errors), 0.012, 0.6)
    inclusion *= min(1.0, _MOST_SAMPLED / inclusion.sum())
    sample = np.flatnonzero(random.random(len(errors)) < inclusion)
    return sample, inclusion[sample]
