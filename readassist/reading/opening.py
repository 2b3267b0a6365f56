"""Opening an article: carry on with a reading, or begin one."""

import uuid
from typing import NamedTuple

from django.db import IntegrityError
from django.db.models import QuerySet

from readassist.accounts.models import User
from readassist.annotations.models import pack
from readassist.library.models import Article, document_of
from readassist.reading import seams
from readassist.reading.evidence import lemmas_of
from readassist.reading.highlights import (
    WITHHOLDING_RATE,
    Candidates,
    candidates_in,
    eligible_tokens,
    predict,
    shown_tokens,
)
from readassist.reading.log import steps_of
from readassist.reading.models import Event, Kind, Reading
from readassist.reading.replay import known_tokens, place_reached
from readassist.reading.seams import Terms
from readassist.runtime.caching import Compiled, lru_cache_by_tokens


@Compiled
def _latest_reading(learner_id: int, article_id: int) -> QuerySet[Reading]:
    readings = Reading.objects.filter(learner=learner_id, article=article_id).with_is_free()
    return readings.defer("scores", "conditions").order_by("-number")[:1]


class SoFar(NamedTuple):
    """The tokens already looked up or marked as known, and where to carry on."""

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
    elif last and _can_resume(last, article):
        return last, _resume(last, learner)
    try:
        return _begin(learner, article, last.number + 1 if last else 1, terms), SoFar()
    except IntegrityError:
        if _latest_reading.first(learner.pk, article.pk) == last:
            raise
        return open_article(learner, article, terms)  # A second tab opened it at the same moment.


def _can_resume(reading: Reading, article: Article) -> bool:
    is_current = reading.version_id == article.current_version_id
    return reading.is_free and reading.finished_at is None and is_current


def _resume(reading: Reading, learner: User) -> SoFar:
    def append(kind: Kind, **fields: object) -> None:
        Event(
            learner=learner, reading=reading, client_id=uuid.uuid4(), kind=kind, **fields
        ).append()

    append(Kind.RESUMED, highlights_on=learner.highlights_on)
    document, steps = document_of(reading.version_id), steps_of(reading.pk)
    known = known_tokens(document, steps)
    known.update(step.start for step in steps if step.kind == Kind.DIMMED)
    for index in _known_since(reading, [at for at in reading.eligible if at not in known]):
        append(Kind.DIMMED, highlights_on=False, start=index)
        known.add(index)
    lookups = (range(step.start, step.end) for step in steps if step.kind == Kind.LOOKUP)
    looked_up = frozenset(index for span in lookups for index in span)
    return SoFar(looked_up, frozenset(known), place_reached(document, steps))


def _known_since(reading: Reading, tokens: list[int]) -> list[int]:
    """Pick the tokens whose word the learner has marked as known somewhere else."""
    keys = lemmas_of(reading.version_id)[tokens].tolist()
    known = {key for ask in seams.known_words for key in ask(reading.learner_id, keys)}
    return [index for index, key in zip(tokens, keys, strict=True) if key in known]


@lru_cache_by_tokens(lambda candidates: len(candidates.tokens) + 1)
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
