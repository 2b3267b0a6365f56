from typing import NamedTuple

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_http_methods
from fsrs import Rating

from readassist.accounts.access import signed_in
from readassist.vocabulary import gaps, reviewing
from readassist.vocabulary.choosing import meanings_for
from readassist.vocabulary.gaps import Gap
from readassist.vocabulary.models import Item

_LONGEST_ANSWER = 100


class Card(NamedTuple):
    """A question. It travels in the form, so that the answer is judged on the sentence shown."""

    item: Item
    number: int
    gap: Gap
    helped: bool = False

    @property
    def token(self) -> str:
        return signing.dumps([self.item.pk, self.number, self.gap, self.helped], salt=__name__)


@require_http_methods(["GET", "HEAD", "POST"])
def review(request: HttpRequest) -> HttpResponse:
    learner, now = signed_in(request), timezone.now()
    card = _posted_card(request)
    context = _answer(request, card) if card else {}
    queue = reviewing.queue_of(learner, now)
    if not card and (item := reviewing.next_item(learner, queue, now)):
        number = item.reviews.count()
        context["card"] = Card(item, number, reviewing.gap_for(learner, item, number))
        if item.is_unsure:
            listed = meanings_for(item.lemma, item.pos, learner)
            own = [each for each in listed if each.credit == item.credit and not each.is_offensive]
            context["to_confirm"] = sorted(own, key=lambda each: each.sense != item.sense)
    elif not card:
        context["next"] = (
            learner.items.reviewable().filter(due_at__gt=now).order_by("due_at").first()
        )
        context["has_more_new"] = learner.items.due(now).exists()
    return render(request, "vocabulary/review.html", {"left": queue.size(), **context})


def _posted_card(request: HttpRequest) -> Card | None:
    try:
        item_id, number, gap, helped = signing.loads(request.POST.get("card", ""), salt=__name__)
    except signing.BadSignature:
        return None
    item = signed_in(request).items.filter(pk=item_id).first()
    return Card(item, number, Gap(*gap), helped) if item else None


def _answer(request: HttpRequest, card: Card) -> dict[str, object]:
    action, typed = request.POST.get("action"), request.POST.get("typed", "")[:_LONGEST_ANSWER]
    if action == "help":
        return {"card": card._replace(helped=True), "typed": typed}
    if action == "give-up":
        rating, typed = Rating.Again, ""
    elif typed.strip():
        rating = gaps.rate(typed, card.gap.answer, card.item.lemma, helped=card.helped)
    else:
        return {"card": card, "is_blank": True}
    counted = reviewing.record(card.item, card.number, rating, timezone.now())
    is_right = gaps.is_right(typed, card.gap.answer, card.item.lemma, helped=card.helped)
    return {"card": card, "typed": typed, "rating": counted.name.lower(), "is_right": is_right}
