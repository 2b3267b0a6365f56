"""The active model's quality on new clicks: what each reading was served, against its evidence."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q
from django.utils import timezone

from predictors.arrays import Flags, Floats
from predictors.corpora.dlu import IGNORED
from predictors.evaluation.breakdown import FEWEST_LEARNERS, figures
from predictors.lookup.history import without_repeats
from predictors.lookup.logistic import logit, sigmoid
from readassist.annotations.models import unpack
from readassist.annotations.scores import Served
from readassist.reading.evidence import observation
from readassist.reading.models import Reading
from readassist.training.snapshot import settled_readings

# For each unit: its days, and how many weeks are shown.
UNITS = {"day": (1, 3), "week": (7, 12)}
# In a period. This bounds the page's work, however large the log is.
MOST_READINGS = 200
MOST_LISTED = 2000
_AT_AN_END = 21


class Outcome(NamedTuple):
    learner: int
    clicked: Flags
    scores: Floats


class Period(NamedTuple):
    first: date
    last: date
    outcomes: list[Outcome]
    is_sample: bool

    @property
    def learners(self) -> int:
        return len({outcome.learner for outcome in self.outcomes})

    def joined(self, later: "Period") -> "Period":
        outcomes = self.outcomes + later.outcomes
        return Period(self.first, later.last, outcomes, self.is_sample or later.is_sample)


def quality(model: Served, unit: str) -> list[dict[str, Any]]:
    """Measure the served model in each period that has enough learners, oldest first."""
    (days, weeks), today = UNITS[unit], timezone.now().date()
    rows = []
    for age in reversed(range(weeks)):
        monday = today - timedelta(days=today.weekday(), weeks=age)
        starts = [monday + timedelta(days=day) for day in range(0, 7, days)]
        periods = [_period(model, start, days) for start in starts if start <= today]
        rows += [_row(period, model.threshold) for period in merge_small(periods)]
    return rows


def merge_small(week: Sequence[Period]) -> list[Period]:
    """Join days until each run has enough learners, so that the week's total gives none away."""
    runs: list[Period] = []
    for period in week:
        if period.outcomes:
            is_open = runs and runs[-1].learners < FEWEST_LEARNERS
            runs.append(runs.pop().joined(period) if is_open else period)
    if len(runs) > 1 and runs[-1].learners < FEWEST_LEARNERS:
        runs[-2:] = [runs[-2].joined(runs[-1])]
    return [run for run in runs if run.learners >= FEWEST_LEARNERS]


def _row(period: Period, threshold: float) -> dict[str, Any]:
    clicked = np.concatenate([outcome.clicked for outcome in period.outcomes])
    scores = np.concatenate([outcome.scores for outcome in period.outcomes])
    return figures(clicked, scores, threshold) | {
        "first": period.first,
        "last": period.last,
        "is_sample": period.is_sample,
        "learners": period.learners,
        "readings": len(period.outcomes),
    }


def _period(model: Served, first: date, days: int) -> Period:
    start = datetime.combine(first, time(), UTC)
    within = Q(started_at__gte=start, started_at__lt=start + timedelta(days=days))
    ids, is_sample = _sample(within)
    rows = (
        settled_readings()
        .filter(within, pk__in=ids, model=model.pk, evidence__isnull=False)
        .values_list(
            "learner", "scores", "evidence__labels", "evidence__lemmas", "evidence__highlighted"
        )
    )
    outcomes = [_outcome(model.personal.highlight_offset, *row) for row in rows]
    return Period(first, first + timedelta(days=days - 1), outcomes, is_sample)


def _sample(within: Q) -> tuple[list[int], bool]:
    """The ids of a period's readings, evenly spaced if they are many, and whether they were."""
    in_order = Reading.objects.filter(within).order_by("started_at").values_list("pk", flat=True)
    ids: Sequence[int] = list(in_order[:MOST_LISTED])
    if len(ids) == MOST_LISTED:
        # Ids grow with time, so the two ends give the rest. Medians ignore a backdated reading.
        ends = ids[:_AT_AN_END], in_order.reverse()[:_AT_AN_END]
        first, last = sorted(map(median_low, ends))
        ids = range(first, last + 1)
    count = min(len(ids), MOST_READINGS)
    return [ids[n * len(ids) // count] for n in range(count)], count < len(ids)


def _outcome(offset: float, learner: int, served: Any, *evidence: Any) -> Outcome:
    """The served chance leaves the highlight out, so its offset goes back on where one was seen."""
    seen = observation(logit(unpack(served).astype(float)), *evidence)
    labels = without_repeats(seen.labels, seen.lemmas)
    counted = labels != IGNORED
    scores = sigmoid(seen.logits + offset * seen.highlighted)
    return Outcome(learner, labels[counted] == 1, scores[counted])
