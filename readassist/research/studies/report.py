"""What a study has found, among the learners who still agree to take part."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, F, OuterRef, Q, Subquery, Sum
from django.utils.translation import gettext as _
from fsrs import Rating

from predictors.evaluation import FEWEST_LEARNERS
from readassist.reading.models import Event, ReadingQuerySet
from readassist.research.models import Arm, Study
from readassist.research.selection import releasable
from readassist.research.studies.estimates import Estimate, difference, mean_of
from readassist.vocabulary.models import Meeting, Review

# A review sooner after the look-up tests no memory of it.
RETENTION_AFTER = timedelta(hours=12)

# For each learner: a count, and what it is a share of.
Shares = Iterable[tuple[int, int, int]]


class Cell(NamedTuple):
    """Without an estimate if too few learners have a value."""

    arm: Arm
    learners: int
    estimate: Estimate | None
    against_first: Estimate | None


class Measure(NamedTuple):
    name: str
    cells: list[Cell]


def measures(study: Study) -> list[Measure]:
    readings = releasable().filter(conditions__study=study.pk)
    arms, arm_of = (
        list(study.arms.select_related("model")),
        dict(study.enrolments.values_list("learner", "arm")),
    )
    counted = Q(evidence__isnull=False)
    by_learner = readings.order_by().values_list("learner")
    shares: dict[str, Shares] = {
        _("Look-ups in 100 words"): _lookups(readings.filter(counted)),
        _("Readings finished, %"): by_learner.annotate(
            done=Count("finished_at", filter=counted), begun=Count("pk")
        ),
        _("Words remembered, %"): _retention(readings),
    }
    return [Measure(name, _cells(arms, arm_of, rows)) for name, rows in shares.items()]


def _lookups(readings: ReadingQuerySet) -> Shares:
    """From the log, since evidence lacks a look-up that no later event followed."""
    is_word_or_phrase = Q(end=F("start") + 1) | Q(is_phrase=True)
    events = Event.objects.lookups().filter(is_word_or_phrase, reading__in=readings)
    spans = events.values_list("learner", "reading", "start", "end")
    counts = Counter(learner for learner, *_ in spans.distinct().iterator(5000))
    words = readings.order_by().values_list("learner").annotate(Sum("evidence__words_read"))
    return [(learner, counts[learner], read) for learner, read in words]


def _retention(readings: ReadingQuerySet) -> Shares:
    """Each word that was looked up in the study, at its first review some time after that."""
    later = Review.objects.filter(item=OuterRef("item"), at__gte=OuterRef("at") + RETENTION_AFTER)
    first_meetings = (
        Meeting.objects.filter(reading__in=readings).order_by("item", "at").distinct("item")
    )
    rows = Meeting.objects.filter(pk__in=first_meetings.values("pk")).alias(
        rating=Subquery(later.order_by("number").values("rating")[:1])
    )
    return (
        rows.filter(rating__isnull=False)
        .values_list("item__learner")
        .annotate(right=Count("pk", filter=Q(rating__gt=Rating.Again.value)), asked=Count("pk"))
    )


def _cells(arms: list[Arm], arm_of: dict[int, int], rows: Shares) -> list[Cell]:
    values = defaultdict(list)
    for learner, count, total in rows:
        if total and learner in arm_of:
            values[arm_of[learner]].append(100 * count / total)
    first, cells = values[arms[0].pk], []
    for arm in arms:
        own = values[arm.pk]
        is_enough = len(own) >= FEWEST_LEARNERS
        can_compare = is_enough and own is not first and len(first) >= FEWEST_LEARNERS
        estimate = mean_of(own).within(0, 100) if is_enough else None
        cells.append(Cell(arm, len(own), estimate, difference(own, first) if can_compare else None))
    return cells
