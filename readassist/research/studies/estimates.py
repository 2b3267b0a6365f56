"""Means of learners' percentages with 95% intervals, each learner counting once. Pure functions."""

from collections import Counter
from collections.abc import Sequence
from math import hypot, sqrt
from statistics import fmean, variance
from typing import NamedTuple

_Z = 1.959964
# With fewer learners away from the commonest value, their spread says little about the true one.
_FEWEST_DIFFERENT = 10


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(self.value, max(self.low, least), min(self.high, most))


def mean_of(values: Sequence[float]) -> Estimate:
    """Estimate a mean by Student's t, widened where nearly all learners have one value."""
    usual = _student(values)
    if not _is_lopsided(values):
        return usual
    # Agresti and Coull's remedy for a proportion: two more learners at each end of the scale.
    padded = _student([*values, 0, 0, 100, 100])
    low, high = min(usual.low, padded.low), max(usual.high, padded.high)
    return Estimate(usual.value, low, high).within(0, 100)


def difference(values: Sequence[float], others: Sequence[float]) -> Estimate:
    """Estimate the gap between two means by Welch's t, or by Newcombe's sum of widened ones."""
    if _is_lopsided(values) or _is_lopsided(others):
        ours, theirs = mean_of(values), mean_of(others)
        gap = ours.value - theirs.value
        below = hypot(ours.value - ours.low, theirs.high - theirs.value)
        above = hypot(ours.high - ours.value, theirs.value - theirs.low)
        return Estimate(gap, gap - below, gap + above)
    parts = [(variance(each) / len(each), len(each) - 1) for each in (values, others)]
    total = sum(part for part, _ in parts)
    freedom = total**2 / sum(part**2 / count for part, count in parts) if total**2 else 1
    return _around(fmean(values) - fmean(others), total, freedom)


def _is_lopsided(values: Sequence[float]) -> bool:
    alike = max(Counter(values).values())
    return alike >= len(values) / 2 and len(values) - alike < _FEWEST_DIFFERENT


def _student(values: Sequence[float]) -> Estimate:
    return _around(fmean(values), variance(values) / len(values), len(values) - 1)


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
