"""What the check in force says about a learner today."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet

from predictors.arrays import Floats
from predictors.lookup.ability import Evidence
from predictors.placement import bank, check
from readassist.placement.models import Check, answers_in
from readassist.runtime.compiled import Compiled

# Learners improve, so a check counts half as much after this time.
HALF_LIFE = timedelta(days=180)


class Result(NamedTuple):
    """For the look-up curve, and for the level."""

    evidence: Evidence
    likelihood: Floats


def result_of(learner_id: int, now: datetime) -> Result | None:
    row = _in_force.first(learner_id)
    return _faded(*row, now=now) if row else None


def results_of(learner_ids: Collection[int], now: datetime) -> dict[int, Result]:
    """For those who have one."""
    checks = Check.objects.filter(learner__in=learner_ids, is_trusted=True)
    newest = checks.order_by("learner", "-number").distinct("learner")
    return {
        row.learner_id: _faded(row.pk, row.cefr_self, row.finished_at or now, now=now)
        for row in newest
    }


def _faded(check_id: int, level: str, finished_at: datetime, *, now: datetime) -> Result:
    evidence, likelihood = _when_fresh(check_id, level)
    weight = 0.5 ** ((now - finished_at) / HALF_LIFE)
    faded = evidence._replace(clicks=weight * evidence.clicks, seen=weight * evidence.seen)
    return Result(faded, likelihood**weight)


@cache
def usual_evidence(level: str) -> Evidence:
    return check.expected_evidence(level, bank.words())


@Compiled
def _in_force(learner_id: int) -> QuerySet[Check, Any]:
    checks = Check.objects.filter(learner=learner_id).in_force()
    return checks.values_list("pk", "cefr_self", "finished_at")


@lru_cache(maxsize=2048)
def _when_fresh(check_id: int, level: str) -> Result:
    answers = answers_in(check_id)
    return Result(check.evidence(answers, level), check.likelihood(answers))
