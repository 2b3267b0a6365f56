"""Linear stacking on out-of-fold predictions, and the shared task's five metrics."""

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.replication.lcp.data import TEST

Metrics = dict[str, float | None]


def stacked(predictions: Floats, scores: Floats, folds: Integers) -> tuple[Floats, Floats]:
    """The stack's predictions, and its weights with the intercept last.

    A training row is predicted by weights fitted on the other folds, and a test row by all folds.
    """
    design = np.column_stack([predictions, np.ones(len(predictions))])
    result, weights = np.empty(len(design)), np.zeros(design.shape[1])
    for fold in [*np.unique(folds[folds != TEST]), TEST]:
        train = (folds != fold) & (folds != TEST)
        weights = np.linalg.lstsq(design[train], scores[train])[0]
        result[folds == fold] = design[folds == fold] @ weights
    return result.clip(0, 1), weights


def measure(scores: Floats, predictions: Floats) -> Metrics:
    from scipy.stats import rankdata

    errors = predictions - scores
    return {
        "pearson": _correlation(scores, predictions),
        "spearman": _correlation(rankdata(scores), rankdata(predictions)),
        "mae": float(np.abs(errors).mean()),
        "mse": float(np.square(errors).mean()),
        "r2": float(1 - np.square(errors).mean() / scores.var()) if np.ptp(scores) else None,
    }


def pearson_interval(scores: Floats, predictions: Floats) -> list[float] | None:
    """The middle 95% of a bootstrap over rows."""
    draws = np.random.default_rng(0).integers(len(scores), size=(1000, len(scores)))
    found = [
        r for rows in draws if (r := _correlation(scores[rows], predictions[rows])) is not None
    ]
    return np.quantile(found, [0.025, 0.975]).tolist() if found else None


def _correlation(first: Floats, second: Floats) -> float | None:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else None
