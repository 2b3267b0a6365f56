"""Sums of trees that are stored as JSON and run on numpy alone, and boosting with an offset.

scikit-learn grows each tree. Its own boosters take no offset, so the Newton steps are here.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.ml.logistic import sigmoid
from predictors.ml.settings import require

# A leaf's value, or [feature, threshold, tree for values up to it, tree for values above it].
Tree: TypeAlias = float | list[Any]

_CHUNK = 512
FEATURE_SHARE = 0.2
# A leaf needs about this many expected look-ups.
LEAST_LEAF_WEIGHT = 5.0
_MOST_SAMPLED = 20_000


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

    @classmethod
    def read(cls, path: Path) -> "Forest":
        return cls(json.loads(path.read_bytes()))

    def write(self, path: Path) -> None:
        path.write_bytes(json.dumps(self.trees, separators=(",", ":")).encode())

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


def export_tree(tree: Any, weight: float) -> Tree:
    """Convert scikit-learn's regression `tree_`, whose features are rounded to two decimals."""
    return nested_tree(tree, weight * tree.value[:, 0, 0], 4, lambda cut: round(cut, 3))


def nested_tree(tree: Any, values: Floats, digits: int, cut: Callable[[float], float]) -> Tree:
    """Convert any `tree_`, with `values` by node to so many `digits`, and thresholds by `cut`."""
    lows, highs = tree.children_left, tree.children_right
    features, thresholds = tree.feature, tree.threshold

    def branch(node: int) -> Tree:
        if lows[node] < 0:
            return round(float(values[node]), digits)
        split = [int(features[node]), cut(float(thresholds[node]))]
        return [*split, branch(lows[node]), branch(highs[node])]

    return branch(0)


def _depth(tree: Tree) -> int:
    return 1 + max(map(_depth, tree[2:])) if isinstance(tree, list) else 0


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
