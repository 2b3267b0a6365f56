"""The paired bootstrap over learners: how much a difference depends on who happened to read."""

from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.evaluation.metrics import Ranking

RESAMPLES = 1000


class Differences(NamedTuple):
    """The first model minus the second, for each resample."""

    auc: Floats
    calibration_error: Floats


def resample_learners(
    clicked: Flags, first: Floats, second: Floats, learners: Integers
) -> Differences:
    """Draw whole learners, the same ones for both models. `learners` numbers them from 0."""
    ours, theirs = Ranking(clicked, first), Ranking(clicked, second)
    random, count = np.random.default_rng(0), int(learners.max()) + 1
    rows = []
    for _ in range(RESAMPLES):
        draws = np.bincount(random.integers(count, size=count), minlength=count)
        weights = draws.astype(np.float64)[learners]
        # A resample without look-ups has no AUC for either model, and so shows no gain.
        gain = (ours.auc(weights) or 0.0) - (theirs.auc(weights) or 0.0)
        rise = (ours.calibration_error(weights) or 0.0) - (theirs.calibration_error(weights) or 0.0)
        rows.append((gain, rise))
    return Differences(*np.array(rows).T)


def interval(differences: Floats) -> list[float]:
    """The middle 95%."""
    return [float(end) for end in np.quantile(differences, [0.025, 0.975])]


def p_value(differences: Floats) -> float:
    """Twice the share of resamples on the rarer side of zero, counting one more there."""
    tail = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (tail + 1) / (len(differences) + 1))
