"""The two-sided paired permutation tests of the DLU paper's appendix H.

A resample swaps the two models' scores for each token with probability one half, as
`scipy.stats.permutation_test(permutation_type="samples")` does. Neither metric is computed afresh
for each resample, so the tests take a second where that would take minutes.
"""

from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers

RESAMPLES = 9999
SEED = 1848
_SWAPS_AT_ONCE = 2**21
# Differences that are equal in theory may differ by this much in floating point.
_ROUNDING = 1e-14


class Outcome(NamedTuple):
    """`difference` is the first model's metric minus the second's."""

    difference: float
    p_value: float


def auc_test(clicked: Flags, first: Floats, second: Floats, resamples: int = RESAMPLES) -> Outcome:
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
    """Each token's share of the difference in AUC. Swapping its scores negates its share alone.

    The share is how much further the first score lies on its right side than the second does,
    among both models' scores for the other class.
    """
    shares = np.zeros(len(clicked))
    for own, sign in ((clicked, 1), (~clicked, -1)):
        others = np.sort(np.concatenate([first[~own], second[~own]]))
        lead = _twice_below(others, first[own]) - _twice_below(others, second[own])
        shares[own] = sign * lead / (2 * len(others) * own.sum())
    return shares


def f1_test(clicked: Flags, first: Floats, second: Floats, resamples: int = RESAMPLES) -> Outcome:
    """Only tokens that one model flags and the other does not are changed by a swap."""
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
