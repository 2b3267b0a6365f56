"""The fitted vote as plain numbers, which run on numpy alone.

scikit-learn's own objects load only in the version that saved them, and its trees follow their
indices unchecked, so a foreign file could crash the worker.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from predictors.arrays import Floats
from predictors.learning.forest import Forest, Tree
from predictors.lookup.logistic import logit, sigmoid


class Vote:
    """`averaged` trees hold probabilities, `boosted` ones add up to a logit, and `networks` are
    layers of [weights, biases]. Logistic regression is a network of one layer.
    """

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.fields = fields
        self._averaged = [Forest(trees) for trees in fields["averaged"]]
        self._boosted = [Forest(trees) for trees in fields["boosted"]]
        self._networks = [
            [(np.array(weights, float), np.array(biases, float)) for weights, biases in layers]
            for layers in fields["networks"]
        ]

    @classmethod
    def of(cls, voting_classifier: Any) -> "Vote":
        voters = voting_classifier.named_estimators_
        scaler, network = voters["network"]
        line_scaler, line = voters["linear"]
        return cls({
            "averaged": [_averaged(voters["forest"]), _averaged(voters["bagging"])],
            "boosted": [_boosted(voters["boosting"]), _binned(voters["histogram"])],
            "networks": [
                _layers(scaler, network.coefs_, network.intercepts_),
                _layers(line_scaler, [line.coef_.T], [line.intercept_]),
            ],
        })  # fmt: skip

    def probabilities(self, features: Floats) -> Floats:
        votes: list[Floats] = [each.predict(features) / len(each.trees) for each in self._averaged]
        votes += [sigmoid(each.predict(features)) for each in self._boosted]
        for *hidden, (weights, biases) in self._networks:
            values = features
            for hidden_weights, hidden_biases in hidden:
                values = np.maximum(values @ hidden_weights + hidden_biases, 0)
            votes.append(sigmoid(values @ weights + biases)[:, 0])
        mean: Floats = np.mean(votes, axis=0)
        return mean


def _averaged(forest: Any) -> list[Tree]:
    return [_tree(each.tree_, each.tree_.value[:, 0, 1]) for each in forest.estimators_]


def _boosted(booster: Any) -> list[Tree]:
    trees = [each.tree_ for each in booster.estimators_[:, 0]]
    start = float(logit(booster.init_.class_prior_)[1])
    return [start, *(_tree(tree, booster.learning_rate * tree.value[:, 0, 0]) for tree in trees)]


def _binned(booster: Any) -> list[Tree]:
    """scikit-learn has no public view of these trees. A test compares the two predictions."""

    def branch(nodes: Any, index: int) -> Tree:
        node = nodes[index]
        if node["is_leaf"]:
            return round(float(node["value"]), 6)
        split = [int(node["feature_idx"]), _cut(node["num_threshold"])]
        return [*split, branch(nodes, node["left"]), branch(nodes, node["right"])]

    trees = [branch(predictor.nodes, 0) for [predictor] in booster._predictors]
    return [booster._baseline_prediction.item(), *trees]


def _tree(tree: Any, values: Floats) -> Tree:
    lows, highs = tree.children_left, tree.children_right
    features, thresholds = tree.feature, tree.threshold

    def branch(node: int) -> Tree:
        if lows[node] < 0:
            return round(float(values[node]), 6)
        split = [int(features[node]), _cut(thresholds[node])]
        return [*split, branch(lows[node]), branch(highs[node])]

    return branch(0)


def _cut(threshold: float) -> float:
    """The float32 that splits float32 features as this threshold does, in its shortest form."""
    nearest = np.float32(threshold)
    below = np.nextafter(nearest, np.float32(-np.inf))
    return float(str(nearest if float(nearest) <= threshold else below))


def _layers(scaler: Any, weights: list[Floats], biases: list[Floats]) -> list[Any]:
    """With the scaling folded into the first layer."""
    first = weights[0] / scaler.scale_[:, None]
    layers = [(first, biases[0] - scaler.mean_ @ first), *zip(weights[1:], biases[1:], strict=True)]
    return [[matrix.tolist(), vector.tolist()] for matrix, vector in layers]
