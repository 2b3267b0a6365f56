"""Opening an article: carry on with a reading, or begin one."""

import uuid
from typing import NamedTuple

from django.db import IntegrityError
from django.db.models import QuerySet

from readassist.accounts.models import User
from readassist.library.models import Article, document_of
from readassist.reading.highlights import (
    WITHHOLDING_RATE,
    Candidates,
    candidates_in,
    eligible_tokens,
    shown_tokens,
)
from readassist.reading.log import steps_of
from readassist.reading.models import Event, Kind, Reading
from readassist.reading.predicting import predict
from readassist.reading.replay import known_tokens
from readassist.reading.seams import Terms
from readassist.runtime.caching import kept
from readassist.runtime.compiled import Compiled
from readassist.scoring.models import pack


@Compiled
def _latest_reading(learner_id: int, article_id: int) -> QuerySet[Reading]:
    readings = Reading.objects.filter(learner=learner_id, article=article_id).with_is_free()
    return readings.defer("scores", "eligible", "conditions").order_by("-number")[:1]


class SoFar(NamedTuple):
    """The tokens already looked up or marked as known, and the furthest paragraph seen."""

    looked_up: frozenset[int] = frozenset()
    known: frozenset[int] = frozenset()
    paragraph: int = 0


def open_article(
    learner: User, article: Article, terms: Terms | None = None
) -> tuple[Reading, SoFar]:
    last = _latest_reading.first(learner.pk, article.pk)
    if terms:
        own = learner.readings.filter(
            article=article, version=terms.version_id, conditions=terms.conditions
        )
        if unfinished := own.filter(finished_at=None).order_by("number").first():
            return unfinished, _resume(unfinished, learner)
    elif last and _can_resume(last, learner, article):
        return last, _resume(last, learner)
    try:
        return _begin(learner, article, last.number + 1 if last else 1, terms), SoFar()
    except IntegrityError:
        if _latest_reading.first(learner.pk, article.pk) == last:
            raise
        return open_article(learner, article, terms)  # A second tab opened it at the same moment.


def _can_resume(reading: Reading, learner: User, article: Article) -> bool:
    """A reading keeps its highlights, so a new text or a new level needs a new reading."""
    return (
        reading.is_free
        and reading.finished_at is None
        and reading.version_id == article.current_version_id
        and (reading.l1, reading.cefr_self) == (learner.l1, learner.cefr_self)
    )


def _resume(reading: Reading, learner: User) -> SoFar:
    Event(
        learner=learner,
        reading=reading,
        client_id=uuid.uuid4(),
        kind=Kind.RESUMED,
        highlights_on=learner.highlights_on,
    ).append()
    steps = steps_of(reading.pk)
    lookups = (range(step.start, step.end) for step in steps if step.kind == Kind.LOOKUP)
    return SoFar(
        frozenset(index for span in lookups for index in span),
        frozenset(known_tokens(document_of(reading.version_id), steps)),
        max((number for step in steps for number in step.paragraphs), default=0),
    )


@kept(lambda candidates: len(candidates.tokens) + 1)
def _candidates(version_id: int) -> Candidates:
    return candidates_in(document_of(version_id))


def _begin(learner: User, article: Article, number: int, terms: Terms | None) -> Reading:
    version_id = terms.version_id if terms else article.current_version_id
    assert version_id is not None
    model, probabilities = predict(learner, version_id, terms.model_id if terms else None)
    eligible = eligible_tokens(_candidates(version_id), probabilities, model.threshold)
    shown = shown_tokens(eligible, seed=f"{learner.research_id}:{version_id}")
    has_highlights = terms.has_highlights if terms else None
    return Reading.objects.create(
        learner=learner,
        article=article,
        version_id=version_id,
        number=number,
        l1=learner.l1,
        cefr_self=learner.cefr_self,
        cefr_estimated=learner.cefr_estimated,
        under_16=learner.under_16,
        age_confirmed=learner.age_confirmed,
        is_simulated=learner.is_simulated,
        model_id=model.pk,
        scores=pack(probabilities),
        eligible=eligible,
        shown=[] if has_highlights is False else shown,
        withholding_rate=WITHHOLDING_RATE,
        highlights_on=learner.highlights_on if has_highlights is None else has_highlights,
        conditions=terms.conditions if terms else {},
    )
