"""When a word comes back, by FSRS, and what that tells the learner model about single words."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from fsrs import Card, Rating, Scheduler, State

from predictors.arrays import Floats, Integers
from readassist.runtime.caching import Compiled, among
from readassist.vocabulary.models import Item

# A word is learned once FSRS expects it to last this many days.
LEARNED_DAYS = 7

# One short step, so that a missed word returns in the same sitting and a right one in days.
_STEPS = [timedelta(minutes=1)]
_SCHEDULER = Scheduler(learning_steps=_STEPS, relearning_steps=_STEPS, enable_fuzzing=False)
# The least chance of a look-up for a word that was missed in its latest review.
_MISSED = 0.5


class Schedule(NamedTuple):
    """The derived columns of an `Item`."""

    due_at: datetime
    reviewed_at: datetime
    was_recalled: bool
    stability: float | None
    learned_at: datetime | None


def replay(reviews: Sequence[tuple[datetime, int]], lookups: Sequence[datetime]) -> Schedule:
    """Work out a word's schedule from its history.

    After one or more reviews, oldest first. A look-up between two of them is a lapse.
    """
    card, learned_at = Card(card_id=0, due=reviews[0][0]), None
    for at, rating in reviews:
        since = card.last_review or at
        if lapses := [time for time in lookups if since < time < at]:
            card, learned_at = _SCHEDULER.review_card(card, Rating.Again, max(lapses))[0], None
        card, _ = _SCHEDULER.review_card(card, Rating(rating), at)
        lasts = rating != Rating.Again and (card.stability or 0) >= LEARNED_DAYS
        learned_at = (learned_at or at) if lasts else None
    return Schedule(card.due, at, rating != Rating.Again, card.stability, learned_at)


def chance_of_recall(stability: float, reviewed_at: datetime, now: datetime) -> float:
    card = Card(0, State.Review, stability=stability, due=now, last_review=reviewed_at)
    return _SCHEDULER.get_card_retrievability(card, now)


@Compiled
def _remembered(learner_id: int, keys: list[int]) -> QuerySet[Item, Any]:
    """Of a lemma's senses, the one touched last. To miss `call off` is not to miss `call`."""
    return (
        (Item.objects.known() | Item.objects.single_words())
        .filter(among("lemma_key", keys), learner=learner_id)
        .order_by("lemma_key", "-changed_at")
        .distinct("lemma_key")
        .values_list("lemma_key", "is_known", "met_at", "reviewed_at", "was_recalled", "stability")
    )


def known_among(learner_id: int, keys: list[int]) -> list[int]:
    return [key for key, is_known, *_ in _remembered(learner_id, keys) if is_known]


def corrected_chances(learner_id: int, lemmas: Integers, chances: Floats) -> Floats:
    corrected, now = chances.copy(), timezone.now()
    rows = _remembered(learner_id, np.unique(lemmas).tolist())
    for key, is_known, met_at, reviewed_at, was_recalled, stability in rows:
        if is_known:
            corrected[lemmas == key] = 0
        elif reviewed_at is None or reviewed_at < met_at:
            continue
        elif was_recalled:
            corrected[lemmas == key] *= 1 - chance_of_recall(stability, reviewed_at, now)
        else:
            corrected[lemmas == key] = corrected[lemmas == key].clip(_MISSED)
    return corrected
