"""ROC and calibration curves, as few enough points to store and draw."""

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.evaluation.metrics import CALIBRATION_EDGES

ROC_POINTS = 60
FEWEST_IN_A_BIN = 20


def roc(clicked: Flags, scores: Floats) -> list[list[float]]:
    """False and true positive rates, evenly spaced along the curve. Both labels must occur."""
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
    """The predicted rate, the observed rate and the number of words, in each bin with enough."""
    bins = np.digitize(scores, CALIBRATION_EDGES)
    return [
        [round(float(scores[own].mean()), 4), round(float(clicked[own].mean()), 4), int(own.sum())]
        for own in (bins == number for number in np.unique(bins))
        if own.sum() >= FEWEST_IN_A_BIN
    ]
