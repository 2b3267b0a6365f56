"""The DLU paper's metrics, calibration, and their curves.

A metric is a fraction, or None where it is undefined. A curve has few enough points to store.
"""

import numpy as np

from predictors.arrays import Flags, Floats

# The paper's grid for the adaptive threshold.
THRESHOLDS = np.arange(1, 100) / 100
# Narrow at the bottom, where nearly all words are.
CALIBRATION_EDGES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7)
ROC_POINTS = 60
FEWEST_IN_A_BIN = 20


class Ranking:
    """Scores sorted once, to be measured under many weightings of their tokens."""

    def __init__(self, clicked: Flags, scores: Floats) -> None:
        distinct, ranks = np.unique(scores, return_inverse=True)
        self._cells = 2 * ranks + clicked
        self._size = 2 * len(distinct)
        self._bins = np.digitize(scores, CALIBRATION_EDGES)
        self._errors = scores - clicked

    def auc(self, weights: Floats | None = None) -> float | None:
        """Return the chance that a looked-up word outranks another; a tie counts half."""
        passed, clicked = np.bincount(self._cells, weights, self._size).reshape(-1, 2).T
        pairs = float(passed.sum()) * float(clicked.sum())
        return float(clicked @ (np.cumsum(passed) - passed / 2) / pairs) if pairs else None

    def calibration_error(self, weights: Floats | None = None) -> float | None:
        """Return the mean gap between predicted and observed rates, over bins of the scores."""
        weights = np.ones(len(self._errors)) if weights is None else weights
        gaps = np.bincount(self._bins, weights * self._errors)
        return float(np.abs(gaps).sum() / weights.sum()) if weights.any() else None


def f_score(clicked: Flags | Floats, predicted: Flags, beta: float) -> float:
    worth = beta**2 * clicked.sum() + predicted.sum()
    return float((1 + beta**2) * clicked[predicted].sum() / worth) if worth else 0.0


def best_threshold(clicked: Flags | Floats, scores: Floats) -> float:
    """Find the threshold on the paper's grid with the highest F2; the middle one of a tie."""
    results = np.array([f_score(clicked, scores >= threshold, 2) for threshold in THRESHOLDS])
    best = THRESHOLDS[results == results.max()]
    return float(best[len(best) // 2])


def measure(clicked: Flags, scores: Floats, threshold: float | None) -> dict[str, float | None]:
    """Compute every metric. F1 and F2 cut at 0.5, and adaptive F2 at `threshold`."""
    ranking = Ranking(clicked, scores)
    auc = ranking.auc()
    cuts = {"f1": (0.5, 1), "f2": (0.5, 2), "adaptive_f2": (threshold, 2)}
    return {
        "tokens": len(clicked),
        "positives": int(clicked.sum()),
        **{
            name: None if auc is None or cut is None else f_score(clicked, scores >= cut, beta)
            for name, (cut, beta) in cuts.items()
        },
        "auc": auc,
        "calibration_error": ranking.calibration_error(),
        "accuracy": float(np.mean((scores >= 0.5) == clicked)) if len(clicked) else None,
    }


def roc(clicked: Flags, scores: Floats) -> list[list[float]]:
    """Return false and true positive rates, evenly spaced. Both labels must occur."""
    _, ranks = np.unique(-scores, return_inverse=True)
    false, true = (
        np.append(0, np.bincount(ranks, own).cumsum() / own.sum()) for own in (~clicked, clicked)
    )
    along = false + true
    after = np.searchsorted(along, np.linspace(0, 2, ROC_POINTS)).clip(max=len(along) - 1)
    # Tied scores make one long step, which needs its start as well as its end.
    is_long = along[after] - along[(after - 1).clip(0)] > 2 / ROC_POINTS
    kept = np.union1d(after, after[is_long] - 1)
    return [[round(float(false[at]), 4), round(float(true[at]), 4)] for at in kept]


def calibration(clicked: Flags, scores: Floats) -> list[list[float]]:
    """Return the predicted rate, the observed rate and the word count of each well-filled bin."""
    bins = np.digitize(scores, CALIBRATION_EDGES)
    return [
        [round(float(scores[own].mean()), 4), round(float(clicked[own].mean()), 4), int(own.sum())]
        for own in (bins == number for number in np.unique(bins))
        if own.sum() >= FEWEST_IN_A_BIN
    ]
