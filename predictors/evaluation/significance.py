"""Tests of a difference between two models: a bootstrap over learners, and permutation tests.

The paired bootstrap shows how much a difference depends on who happened to read.

The two-sided paired permutation tests are those of the DLU paper's appendix H. A resample swaps the
two models' scores for each token with probability one half, as
`scipy.stats.permutation_test(permutation_type="samples")` does. Neither metric is computed afresh
for each resample, so the tests take a second where that would take minutes.
"""

from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.ml.metrics import Ranking

BOOTSTRAP_RESAMPLES = 1000
PERMUTATIONS = 9999
SEED = 1848
_SWAPS_AT_ONCE = 2**21
# Differences that are equal in theory may differ by this much in floating point.
_ROUNDING = 1e-14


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
    for _ in range(BOOTSTRAP_RESAMPLES):
        draws = np.bincount(random.integers(count, size=count), minlength=count)
        weights = draws.astype(np.float64)[learners]
        # A resample without look-ups has no AUC for either model, and so shows no gain.
        gain = (ours.auc(weights) or 0.0) - (theirs.auc(weights) or 0.0)
        rise = (ours.calibration_error(weights) or 0.0) - (theirs.calibration_error(weights) or 0.0)
        rows.append((gain, rise))
    return Differences(*np.array(rows).T)


def interval(differences: Floats) -> list[float]:
    """Return the ends of the middle 95% of the resamples."""
    return [float(end) for end in np.quantile(differences, [0.025, 0.975])]


def p_value(differences: Floats) -> float:
    """Return a two-sided p: twice the share on the rarer side of zero, counting one more."""
    tail = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (tail + 1) / (len(differences) + 1))


class Outcome(NamedTuple):
    """`difference` is the first model's metric minus the second's."""

    difference: float
    p_value: float


def auc_test(
    clicked: Flags, first: Floats, second: Floats, resamples: int = PERMUTATIONS
) -> Outcome:
    shares = auc_shares(clicked, first, second)
    shares = shares[shares != 0]
    random, observed = np.random.default_rng(SEED), float(shares.sum())
    rows = max(1, _SWAPS_AT_ONCE // max(1, len(shares)))
    swapped = [
        random.integers(2, size=(min(rows, resamples - done), len(shares)), dtype=bool) @ shares
        for done in range(0, resamples, rows)
    ]
    return Outcome(observed, _two_sided(observed - 2 * np.concatenate(swapped), observed))


def auc_shares(clicked: Flags, first: Floats, second: Floats) -> Floats:
    """Split the difference in AUC by token. Swapping a token's scores negates its share.

    The share is how much further the first score lies on its right side than the second does,
    among both models' scores for the other class.
    """
    shares = np.zeros(len(clicked))
    for own, sign in ((clicked, 1), (~clicked, -1)):
        others = np.sort(np.concatenate([first[~own], second[~own]]))
        lead = _twice_below(others, first[own]) - _twice_below(others, second[own])
        shares[own] = sign * lead / (2 * len(others) * own.sum())
    return shares


def f1_test(
    clicked: Flags, first: Floats, second: Floats, resamples: int = PERMUTATIONS
) -> Outcome:
    """Test the difference in F1. A swap changes only tokens that just one model flags."""
    ours, theirs = first >= 0.5, second >= 0.5

    def by_class(flagged: Flags) -> Integers:
        return np.array([(flagged & clicked).sum(), (flagged & ~clicked).sum()])

    def f1(counts: Integers) -> Floats:
        scores: Floats = 2 * counts[..., 0] / (clicked.sum() + counts.sum(axis=-1))
        return scores

    agreed, disputed = by_class(ours & theirs), by_class(ours ^ theirs)
    to_first = np.random.default_rng(SEED).binomial(disputed, 0.5, size=(resamples, 2))
    null = f1(agreed + to_first) - f1(agreed + disputed - to_first)
    observed = float(f1(by_class(ours)) - f1(by_class(theirs)))
    return Outcome(observed, _two_sided(null, observed))


def _twice_below(ordered: Floats, scores: Floats) -> Integers:
    """Twice the number of values below each score, with a tie counting half."""
    return np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")


def _two_sided(null: Floats, observed: float) -> float:
    """Twice the smaller tail, with the observed value counted as one of the resamples."""
    tail = min((null <= observed + _ROUNDING).sum(), (null >= observed - _ROUNDING).sum())
    return min(1.0, float(2 * (tail + 1) / (len(null) + 1)))
