"""Shares of few people. Pure functions."""

from math import comb, sqrt

FEW_READERS = 5
_Z = 1.645  # 90% of the time, the true share is in the range.
# A text has hundreds of words, so a surprise has to be both unlikely and large.
_UNLIKELY, _LARGE = 0.02, 0.2


def likely_range(count: int, total: int) -> tuple[float, float]:
    """Wilson's interval."""
    if not total:
        return 0.0, 1.0
    middle, size = count + _Z**2 / 2, total + _Z**2
    reach = _Z * sqrt(count * (total - count) / total + _Z**2 / 4)
    return max((middle - reach) / size, 0.0), min((middle + reach) / size, 1.0)


def surprise(count: int, total: int, plain: float, prompted: float) -> float:
    """How far the share is above the forecast, or below it. 0 where chance would explain that.

    Highlights bring look-ups, so a word is harder than forecast only above `prompted`, the forecast
    with them, and easier only below `plain`, the one without.
    """
    if total < FEW_READERS:
        return 0.0
    share = count / total
    if share - prompted >= _LARGE and _chance(range(count, total + 1), total, prompted) < _UNLIKELY:
        return share - plain
    if plain - share >= _LARGE and _chance(range(count + 1), total, plain) < _UNLIKELY:
        return share - plain
    return 0.0


def per_hundred(lookups: int, words_read: int) -> float | None:
    return 100 * lookups / words_read if words_read else None


def _chance(counts: range, total: int, each: float) -> float:
    return sum(comb(total, k) * each**k * (1 - each) ** (total - k) for k in counts)
