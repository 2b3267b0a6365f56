"""Sums of trees that are stored as JSON and run on numpy alone."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from predictors.arrays import Floats

# A leaf's value, or [feature, threshold, tree for values up to it, tree for values above it].
Tree: TypeAlias = float | list[Any]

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


def export_tree(tree: Any, weight: float, node: int = 0) -> Tree:
    """From scikit-learn's `tree_`. Its features must be rounded to two decimals."""
    low, high = tree.children_left[node], tree.children_right[node]
    if low < 0:
        return round(weight * float(tree.value[node, 0, 0]), 4)
    split = [int(tree.feature[node]), round(float(tree.threshold[node]), 3)]
    return [*split, export_tree(tree, weight, low), export_tree(tree, weight, high)]


def _depth(tree: Tree) -> int:
    return 1 + max(map(_depth, tree[2:])) if isinstance(tree, list) else 0
