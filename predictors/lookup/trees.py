"""Boosted trees that train with an offset, are stored as JSON and run on numpy alone.

scikit-learn grows each tree. Its own boosters take no offset, so the Newton steps are here.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.lookup.logistic import sigmoid

# A leaf's value, or [feature, threshold, tree for values up to it, tree for values above it].
Tree: TypeAlias = float | list[Any]

ROUNDS = 150
DEPTH = 6
LEARNING_RATE = 0.04
FEATURE_SHARE = 0.2
# A leaf needs about this many expected look-ups.
LEAST_LEAF_WEIGHT = 5.0

_MOST_SAMPLED = 20_000
_CHUNK = 512


class Forest:
    """The trees as flat arrays, so that all of them take a step at once."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = list(trees)
        queue, nodes = list(trees), []
        for index, node in enumerate(queue):
            if isinstance(node, list):
                feature, threshold, low, high = node
                nodes.append((feature, threshold, len(queue), 0.0))
                queue += [low, high]
            else:
                nodes.append((0, np.inf, index, node))
        feature, threshold, low, self._values = np.array(nodes, dtype=float).T.copy()
        self._features, self._low = feature.astype(np.intp), low.astype(np.intp)
        self._thresholds = threshold.astype(np.float32)
        self._depth = max(map(_depth, trees))

    def predict(self, features: Floats) -> Floats:
        sums = np.empty(len(features))
        for start in range(0, len(features), _CHUNK):
            sums[start : start + _CHUNK] = self._descend(features[start : start + _CHUNK])
        return sums

    def _descend(self, features: Floats) -> Floats:
        cells, row_starts = features.ravel(), np.arange(len(features))[:, None] * features.shape[1]
        nodes = np.tile(np.arange(len(self.trees)), (len(features), 1))
        for _ in range(self._depth):
            above = cells[row_starts + self._features[nodes]] > self._thresholds[nodes]
            nodes = self._low[nodes] + above
        sums: Floats = self._values[nodes].sum(axis=1)
        return sums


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
        trees.append(_export(regressor.tree_, 0))
    return Forest(trees or [0.0])


def _sample(errors: Floats, random: np.random.Generator) -> tuple[Integers, Floats]:
    """Examples, and their chances of being drawn. Most are easy words that teach little."""
    inclusion = np.clip(6 * np.abs(errors), 0.012, 0.6)
    inclusion *= min(1.0, _MOST_SAMPLED / inclusion.sum())
    sample = np.flatnonzero(random.random(len(errors)) < inclusion)
    return sample, inclusion[sample]


def _export(tree: Any, node: int) -> Tree:
    low, high = tree.children_left[node], tree.children_right[node]
    if low < 0:
        return round(LEARNING_RATE * float(tree.value[node, 0, 0]), 4)
    split = [int(tree.feature[node]), round(float(tree.threshold[node]), 3)]
    return [*split, _export(tree, low), _export(tree, high)]


def _depth(tree: Tree) -> int:
    return 1 + max(map(_depth, tree[2:])) if isinstance(tree, list) else 0
