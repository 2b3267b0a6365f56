"""Means over learners with 95% intervals, each learner counting once. Pure functions."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, variance
from typing import NamedTuple

_Z = 1.959964


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(self.value, max(self.low, least), min(self.high, most))


def mean_of(values: Sequence[float]) -> Estimate:
    """By Student's t, which a small arm needs: resampling it would give too narrow an interval."""
    return _around(fmean(values), variance(values) / len(values), len(values) - 1)


def difference(values: Sequence[float], others: Sequence[float]) -> Estimate:
    """By Welch's t."""
    parts = [(variance(each) / len(each), len(each) - 1) for each in (values, others)]
    total = sum(part for part, _ in parts)
    freedom = total**2 / sum(part**2 / count for part, count in parts) if total**2 else 1
    return _around(fmean(values) - fmean(others), total, freedom)


def _around(value: float, squared_error: float, freedom: float) -> Estimate:
    reach = _critical_t(freedom) * sqrt(squared_error)
    return Estimate(value, value - reach, value + reach)


def _critical_t(freedom: float) -> float:
    """Fisher's series, within 0.3% from four degrees of freedom. scipy is too large for a page."""
    z = _Z
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, start=1))
