"""The DLU paper's metrics, and calibration. Each is a fraction, or None where it is undefined."""

import numpy as np

from predictors.arrays import Flags, Floats

# The paper's grid for the adaptive threshold.
THRESHOLDS = np.arange(1, 100) / 100
# Narrow at the bottom, where nearly all words are.
CALIBRATION_EDGES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7)


class Ranking:
    """Scores sorted once, to be measured under many weightings of their tokens."""

    def __init__(self, clicked: Flags, scores: Floats) -> None:
        distinct, ranks = np.unique(scores, return_inverse=True)
        self._cells = 2 * ranks + clicked
        self._size = 2 * len(distinct)
        self._bins = np.digitize(scores, CALIBRATION_EDGES)
        self._errors = scores - clicked

    def auc(self, weights: Floats | None = None) -> float | None:
        """The chance that a looked-up word outranks another word; a tie counts half."""
        passed, clicked = np.bincount(self._cells, weights, self._size).reshape(-1, 2).T
        pairs = float(passed.sum()) * float(clicked.sum())
        return float(clicked @ (np.cumsum(passed) - passed / 2) / pairs) if pairs else None

    def calibration_error(self, weights: Floats | None = None) -> float | None:
        """The mean gap between predicted and observed look-up rates, over bins of the scores."""
        weights = np.ones(len(self._errors)) if weights is None else weights
        gaps = np.bincount(self._bins, weights * self._errors)
        return float(np.abs(gaps).sum() / weights.sum()) if weights.any() else None


def f_score(clicked: Flags | Floats, predicted: Flags, beta: float) -> float:
    worth = beta**2 * clicked.sum() + predicted.sum()
    return float((1 + beta**2) * clicked[predicted].sum() / worth) if worth else 0.0


def best_threshold(clicked: Flags | Floats, scores: Floats) -> float:
    """The threshold on the paper's grid with the highest F2; the middle one of a tie."""
    results = np.array([f_score(clicked, scores >= threshold, 2) for threshold in THRESHOLDS])
    best = THRESHOLDS[results == results.max()]
    return float(best[len(best) // 2])


def measure(clicked: Flags, scores: Floats, threshold: float | None) -> dict[str, float | None]:
    """F1 and F2 cut at 0.5, and adaptive F2 at `threshold`. One class alone has none of them."""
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
