"""The paper's five classifiers."""

from collections.abc import Sequence
from typing import Any

from predictors.arrays import Flags, Floats

# The paper gives no weights for its vote.
_VOTES = {"random_forest": 2, "extra_trees": 2, "naive_bayes": 1, "neighbours": 1}
CLASSIFIERS = (*_VOTES, "voting")


def decisions(
    names: Sequence[str], trees: int, train: Floats, labels: Flags, test: Floats
) -> dict[str, Flags]:
    chances = {
        name: _classifier(name, trees).fit(train, labels).predict_proba(test)[:, 1]
        for name in (_VOTES if "voting" in names else names)
    }
    if "voting" in names:
        chances["voting"] = sum(_VOTES[n] * chances[n] for n in _VOTES) / sum(_VOTES.values())
    return {name: chances[name] > 0.5 for name in names}


def _classifier(name: str, trees: int) -> Any:
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    # One word in twenty is complex, and unweighted trees would hardly ever say so.
    growth = {"min_samples_leaf": 10, "class_weight": "balanced", "n_jobs": -1, "random_state": 0}
    return {
        "random_forest": RandomForestClassifier(trees, **growth),
        "extra_trees": ExtraTreesClassifier(trees, **growth),
        "naive_bayes": GaussianNB(),
        "neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier(3, algorithm="brute")),
    }[name]
