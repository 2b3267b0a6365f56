"""Reading the log back: outcomes, and the DLU records made of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from predictors.corpora.dlu import Record
from readassist.library.models import document_of
from readassist.reading.models import Event, Reading, ReadingQuerySet
from readassist.reading.replay import Outcome, Step, replay
from readassist.runtime.caching import Compiled

_BATCH = 500


@contextmanager
def consistent_view() -> Iterator[None]:
    """Let every query inside see the log as it was at the first, while learners keep clicking."""
    is_outermost = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if is_outermost:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def outcomes(readings: Sequence[Reading]) -> Iterator[Outcome]:
    """Replay each reading, with one query for all their events."""
    steps: dict[int, list[Step]] = defaultdict(list)
    events = Event.objects.filter(reading__in=[reading.pk for reading in readings])
    for reading_id, *columns in events.order_by("at", "pk").values_list("reading", *Step._fields):
        steps[reading_id].append(Step(*columns))
    for reading in readings:
        yield outcome_of(reading, steps[reading.pk])


def outcome_of(reading: Reading, steps: Sequence[Step]) -> Outcome:
    return replay(
        document_of(reading.version_id),
        steps,
        started_at=reading.started_at,
        eligible=reading.eligible,
        shown=set(reading.shown),
    )


def steps_of(reading_id: int) -> list[Step]:
    return [Step(*row) for row in _steps(reading_id)]


@Compiled
def _steps(reading_id: int) -> QuerySet[Event, Any]:
    return Event.objects.filter(reading=reading_id).order_by("at", "pk").values_list(*Step._fields)


def replayed(readings: ReadingQuerySet) -> Iterator[tuple[Reading, Outcome]]:
    """Stream any number of readings, each with its learner and its outcome."""
    rows = readings.select_related("learner").defer("scores").iterator(_BATCH)
    while batch := list(islice(rows, _BATCH)):
        yield from zip(batch, outcomes(batch), strict=True)


def as_record(reading: Reading, outcome: Outcome, order: int) -> Record:
    """Turn a reading into a DLU record for training.

    For training. The estimated level is left out, since it is made of the same evidence.
    """
    document = document_of(reading.version_id)
    return Record(
        user_id=reading.learner.research_id,
        doc_id=f"article-{reading.article_id}",
        order=order,
        l1=reading.l1 or None,
        cefr_self=reading.cefr_self,
        cefr_estimated=None,
        tokens=tuple(token.text for token in document.tokens),
        labels=outcome.needs,
        extra={"highlighted": list(outcome.highlighted), "withheld": list(outcome.withheld)},
        document=document,
    )
