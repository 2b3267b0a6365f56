"""Which word comes next, in which sentence, and what an answer does."""

from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from django.db import transaction
from fsrs import Rating

from readassist.accounts.models import User
from readassist.annotations.aids import Usage, examples_of
from readassist.reading.predicting import lookup_curve
from readassist.vocabulary import gaps, scheduling
from readassist.vocabulary.gaps import Gap
from readassist.vocabulary.models import Item, ItemQuerySet, Meeting, Review

NEW_WORDS_A_DAY = 20

# Short of 24 hours, so that someone who comes each evening gets a full share.
_DAY = timedelta(hours=20)
# A new sentence may have no other word that the learner is this likely to look up.
_TOO_HARD = 0.23
_CHOICES, _REMEMBERED = 6, timedelta(minutes=2)
_LOGITS = np.arange(-9, 2, 0.25)


class Queue(NamedTuple):
    """Words that are being forgotten come before new ones, which are held to a daily share."""

    old: ItemQuerySet
    new: ItemQuerySet

    def size(self) -> int:
        return self.old.count() + self.new.count()


def queue_of(learner: User, now: datetime) -> Queue:
    due = learner.items.due(now)
    begun = Review.objects.filter(item__learner=learner, number=0, at__gt=now - _DAY).count()
    new = due.filter(reviewed_at=None).order_by("-met_at", "pk")
    return Queue(
        due.exclude(reviewed_at=None).order_by("due_at"), new[: max(NEW_WORDS_A_DAY - begun, 0)]
    )


def next_item(learner: User, queue: Queue, now: datetime) -> Item | None:
    """Choose the next word, if possible not one that a recent sentence has just given away."""
    items = [*queue.old[:_CHOICES], *queue.new][:_CHOICES]
    recent = Review.objects.filter(item__learner=learner, at__gt=now - _REMEMBERED).order_by("-at")
    shown = Meeting.objects.filter(item__in=recent.values("item")[:_CHOICES]).exclude(text="")
    seen = list(shown.values_list("item", "text"))
    for item in items:
        if not any(pk != item.pk and gaps.find_gap(text, item.lemma) for pk, text in seen):
            return item
    return items[0] if items else None


def gap_for(learner: User, item: Item, number: int) -> Gap:
    """Choose a word's sentence: first the one they met, then new ones and their own in turn."""
    met = Meeting.objects.quotable(learner).filter(item=item)
    own = [Gap(*row) for row in met.values_list("text", "marks")[:5]]
    if (number % 2 or not own) and (new := _new_sentences(learner, item, own)):
        return new[number // 2 % len(new)]
    return own[number // 2 % len(own)] if own else gaps.alone(item.lemma)


@transaction.atomic
def record(item: Item, number: int, rating: Rating, now: datetime) -> Rating:
    """Record a review, and return the rating that counts: the first one given for it."""
    Item.objects.select_for_update(no_key=True).get(pk=item.pk)
    defaults = {"rating": rating.value, "at": now}
    review, is_new = item.reviews.get_or_create(number=number, defaults=defaults)
    if is_new:
        reviews = list(item.reviews.order_by("number").values_list("at", "rating"))
        lookups = list(item.meetings.values_list("at", flat=True))
        schedule = scheduling.replay(reviews, lookups)
        Item.objects.filter(pk=item.pk).update(changed_at=now, **schedule._asdict())
    item.refresh_from_db()
    return Rating(review.rating)


def _new_sentences(learner: User, item: Item, own: list[Gap]) -> list[Gap]:
    limit = float(np.interp(_TOO_HARD, lookup_curve(learner, _LOGITS), _LOGITS))
    usage, met = Usage(item.lemma, item.pos, item.sense), " ".join(gap.text for gap in own)
    found = examples_of(usage, met, learner.pk, article_id=0, limit=limit)
    return [Gap(example.text, example.marks[:2]) for example in found]
