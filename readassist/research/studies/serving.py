"""Putting learners into arms, and what an arm does to a reading."""

import secrets
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Count, Exists, QuerySet, Subquery

from readassist.accounts.models import User
from readassist.annotations.models import ModelVersion, Scores
from readassist.library.models import Article
from readassist.reading.seams import Terms
from readassist.research.models import Arm, Enrolment, Study


@transaction.atomic
def start(name: str, model_ids: Sequence[int | None], researcher: User) -> Study:
    study = Study.objects.create(name=name, started_by=researcher)
    Arm.objects.bulk_create(Arm(study=study, model_id=each) for each in model_ids)
    return study


def study_of(user_id: int) -> Subquery:
    """Select the running study, for a learner who has agreed to take part."""
    agrees = User.objects.agreed_to_research(studies=True).filter(pk=user_id, is_simulated=False)
    return Subquery(Study.objects.filter(Exists(agrees), is_running=True).values("pk")[:1])


def terms_in(learner: User, article: Article, study_id: int) -> Terms | None:
    """Return the terms of a learner's arm for an article.

    None until every arm's model has scored the text, so that all arms have the same texts.
    """
    version_id = article.current_version_id
    assert version_id is not None
    scored = Scores.objects.filter(version=version_id).values("model")
    if Arm.objects.filter(study=study_id, model__isnull=False).exclude(model__in=scored).exists():
        return None
    own = Arm.objects.filter(study=study_id, enrolments__learner=learner)
    arm = own.first() or _enrol(learner, study_id)
    conditions = {"study": study_id, "arm": arm.pk}
    return Terms(version_id, None if arm.model_id else False, conditions, arm.model_id)


def models_in_use() -> QuerySet[ModelVersion]:
    return ModelVersion.objects.filter(arms__study__is_running=True)


@transaction.atomic
def _enrol(learner: User, study_id: int) -> Arm:
    """At random among the smallest arms, which keeps them within one learner of each other."""
    study = Study.objects.select_for_update(no_key=True).get(pk=study_id)
    arms = list(study.arms.annotate(size=Count("enrolments")))
    fewest = min(arm.size for arm in arms)
    drawn = secrets.choice([arm for arm in arms if arm.size == fewest])
    return Enrolment.objects.get_or_create(study=study, learner=learner, defaults={"arm": drawn})[
        0
    ].arm
