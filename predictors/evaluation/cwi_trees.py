"""Boosted trees on whole CWI instances. They learn what token labels lose: phrases and counts."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from predictors.arrays import Floats
from predictors.evaluation.cwi_features import Described

# The task asks whether anyone marked an instance. Learning the stricter cuts too measures better.
_LEAST_MARKS = (1, 2, 5)
_ROUNDS = 300


@dataclass(frozen=True)
class InstanceTrees:
    train: Described
    booster: Any

    @classmethod
    def fit(cls, train: Described) -> "InstanceTrees":
        from sklearn.ensemble import HistGradientBoostingClassifier

        features = np.hstack([train.features, marks_elsewhere(train, train)])
        booster = HistGradientBoostingClassifier(
            max_iter=_ROUNDS,
            learning_rate=0.05,
            max_features=0.3,
            min_samples_leaf=30,
            l2_regularization=5,
            early_stopping=False,
            random_state=0,
        ).fit(
            np.vstack([_asking(least, features) for least in _LEAST_MARKS]),
            np.concatenate([train.marks >= least for least in _LEAST_MARKS]),
        )
        return cls(train, booster)

    def logits(self, instances: Described) -> Floats:
        features = np.hstack([instances.features, marks_elsewhere(instances, self.train)])
        logits: Floats = self.booster.decision_function(_asking(1, features))
        return logits


def marks_elsewhere(instances: Described, train: Described) -> Floats:
    """How each instance's text, lemma and stem were judged in other paragraphs of `train`.

    For each of the three: how often it occurs, its share of complex ones, and its mean log marks.
    """
    # Sums of 1, of the label and of the log marks: overall, and for each paragraph.
    sums: dict[tuple[int, str, str | None], Floats] = defaultdict(lambda: np.zeros(3))
    terms = np.column_stack([np.ones(len(train.marks)), train.marks > 0, np.log1p(train.marks)])
    for spellings, paragraph, term in zip(train.spellings, train.paragraphs, terms, strict=True):
        for key in enumerate(spellings):
            sums[*key, None] += term
            sums[*key, paragraph] += term
    elsewhere = np.array([
        [sums[*key, None] - sums[*key, paragraph] for key in enumerate(spellings)]
        for spellings, paragraph in zip(instances.spellings, instances.paragraphs, strict=True)
    ])  # fmt: skip
    counts = elsewhere[..., :1]
    # Rounded, or the last digits would still tell of the marks that were subtracted.
    means = np.where(counts, elsewhere[..., 1:] / counts.clip(min=1), -1).round(6)
    return np.concatenate([counts, means], axis=2).reshape(len(elsewhere), -1)


def _asking(least_marks: int, features: Floats) -> Floats:
    return np.column_stack([features, np.full(len(features), least_marks)])
