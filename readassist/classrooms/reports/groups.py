"""Shares of few people, and readers grouped by level and by first language."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import comb, sqrt
from typing import NamedTuple

from django.utils.translation import gettext as _

from readassist.accounts.languages import language_name

FEW_READERS = 5
_Z = 1.645  # 90% of the time, the true share is in the range.
# A text has hundreds of words, so a surprise has to be both unlikely and large.
_UNLIKELY, _LARGE = 0.02, 0.2
SPLITS = ("level", "l1")
NO_LANGUAGE = "none"


def likely_range(count: int, total: int) -> tuple[float, float]:
    """Return Wilson's interval for a share."""
    if not total:
        return 0.0, 1.0
    middle, size = count + _Z**2 / 2, total + _Z**2
    reach = _Z * sqrt(count * (total - count) / total + _Z**2 / 4)
    return max((middle - reach) / size, 0.0), min((middle + reach) / size, 1.0)


def surprise(count: int, total: int, plain: float, prompted: float) -> float:
    """Return how far a share is from its forecast, or 0 where chance would explain that.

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


class Totals(NamedTuple):
    """Of one or more counted readings by one pupil."""

    member: int
    level: str
    l1: str
    words_read: int
    lookups: int


@dataclass
class Group:
    split: str
    value: str
    members: set[int] = field(default_factory=set)
    words_read: int = 0
    lookups: int = 0
    hardest: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        if self.split == "level":
            return self.value
        return _("Other or not given") if self.value == NO_LANGUAGE else language_name(self.value)

    @property
    def readers(self) -> int:
        return len(self.members)

    @property
    def is_uncertain(self) -> bool:
        return self.readers < FEW_READERS

    @property
    def rate(self) -> float | None:
        return per_hundred(self.lookups, self.words_read)


def value_of(reader: object, split: str) -> str:
    return getattr(reader, split) or NO_LANGUAGE


def groups_of(totals: Iterable[Totals]) -> list[Group]:
    """Group readers by level in order, and then by first language, commonest first."""
    found: dict[str, dict[str, Group]] = defaultdict(dict)
    for row in totals:
        for split in SPLITS:
            value = value_of(row, split)
            group = found[split].setdefault(value, Group(split, value))
            group.members.add(row.member)
            group.words_read += row.words_read
            group.lookups += row.lookups
    levels = sorted(found["level"].values(), key=lambda group: group.value)
    return levels + sorted(found["l1"].values(), key=lambda group: (-group.readers, group.name))
