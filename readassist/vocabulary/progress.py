"""A learner's figures for each day, week or month. None stands for no figure, which is not 0."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from django.db.models import Count, DateField, Sum
from django.db.models.functions import Coalesce, Trunc

from readassist.accounts.models import User

FEWEST, MOST = 7, 14
Values = Sequence[float | None]


class Periods(NamedTuple):
    """`unit` is one that Postgres can truncate to. `starts` are oldest first, up to today's."""

    unit: str
    starts: list[date]


def periods(first: date, today: date) -> Periods:
    """Cut a learner's time on the site into days, weeks or months.

    The finest unit that reaches back to `first` in `MOST` steps, or else the latest months.
    """
    monday, month = today - timedelta(today.weekday()), 12 * today.year + today.month - 1
    choices = {
        "day": [today - timedelta(days=n) for n in range(MOST)],
        "week": [monday - timedelta(weeks=n) for n in range(MOST)],
        "month": [date((month - n) // 12, (month - n) % 12 + 1, 1) for n in range(MOST)],
    }
    unit = next((unit for unit, starts in choices.items() if starts[-1] <= first), "month")
    needed = 1 + sum(start > first for start in choices[unit])
    return Periods(unit, choices[unit][: max(needed, FEWEST)][::-1])


class Series(NamedTuple):
    words_read: Values
    lookups_a_hundred: Values
    words_learned: Values
    level: Values
    # Also before the first period.
    all_words_read: int


def series_of(learner: User, periods: Periods) -> Series:
    def period(time: str | Coalesce) -> Trunc:
        return Trunc(time, periods.unit, output_field=DateField())

    readings = (
        learner.evidence.with_new_words()
        .values_list(period(Coalesce("reading__finished_at", "reading__started_at")))
        .annotate(Sum("new_words", default=0), Sum("lookups", default=0))
    )
    erased = learner.erased_readings.values_list(period("at"))
    words, lookups = Counter[date](), Counter[date]()
    for start, read, looked_up in (*readings, *erased.annotate(Sum("words_read"), Sum("lookups"))):
        words[start] += read
        lookups[start] += looked_up
    rates = {start: 100 * lookups[start] / count for start, count in words.items() if count}
    learned: dict[date, int] = dict(
        learner.items.learned().values_list(period("learned_at")).annotate(Count("pk"))
    )
    earlier = sum(count for start, count in learned.items() if start < periods.starts[0])
    totals = accumulate((learned.get(start, 0) for start in periods.starts), initial=earlier)
    levels = dict(learner.level_estimates.order_by("at").values_list(period("at"), "level"))
    return Series(
        [words[start] for start in periods.starts],
        [rates.get(start) for start in periods.starts],
        [*totals][1:],
        [levels.get(start) for start in periods.starts],
        words.total(),
    )


def articles_finished(learner: User) -> int:
    finished = learner.readings.exclude(finished_at=None).values("article").distinct()
    return finished.count() + learner.erased_readings.filter(finished_an_article=True).count()
