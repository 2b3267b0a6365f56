"""Readers by level and by first language."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

from readassist.accounts.languages import language_name
from readassist.classrooms.reports.statistics import FEW_READERS, per_hundred

SPLITS = ("level", "l1")
NO_LANGUAGE = "none"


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
    """The levels in order, and then the languages, commonest first."""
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
