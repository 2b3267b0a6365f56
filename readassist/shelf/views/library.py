"""The first page: a welcome for strangers, the library for learners."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from readassist.accounts.access import signed_in
from readassist.forms import search_text
from readassist.library.models import NEWEST_FIRST, Topic, Visibility
from readassist.shelf.cards import Shelf
from readassist.shelf.recommending import recommended, unfinished
from readassist.shelf.searching import search
from readassist.shelf.views.welcome import welcome
from readassist.vocabulary.reviewing import queue_of

PAGE_SIZE, ROW, LAST_PAGE = 18, 3, 10_000


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return welcome(request)
    learner, now = signed_in(request), timezone.now()
    shelf, query, number = Shelf(learner, now), search_text(request), _page_number(request)
    topic = Topic(request.GET["topic"]) if request.GET.get("topic") in Topic.values else None
    only_samples = "samples" in request.GET
    found = [] if only_samples else _found(shelf, query, topic, start=(number - 1) * PAGE_SIZE)
    groups = {"found": found[:PAGE_SIZE]}
    context: dict[str, object] = {"query": query, "topic": topic, "topics": Topic.choices}
    is_front = number == 1 and not (query or topic)
    if only_samples or (is_front and len(found) <= PAGE_SIZE):
        groups["samples"] = list(shelf.articles.samples().values_list("pk", flat=True))
    if is_front and not only_samples:
        groups["unfinished"] = unfinished(shelf, ROW)
        groups["recommended"] = recommended(shelf, ROW)
        context["is_front"] = True
        context["to_review"] = queue_of(learner, now).size()
        context["offer_check"] = not learner.checks.in_force().exists()
    context |= {"number": number, "has_next": len(found) > PAGE_SIZE, **shelf.cards(**groups)}
    return render(request, "shelf/library.html", context)


def _found(shelf: Shelf, query: str, topic: Topic | None, start: int) -> list[int]:
    """A page of ids, and one more if there is a next page."""
    end = start + PAGE_SIZE + 1
    articles = shelf.articles.filter(topics__contains=[topic]) if topic else shelf.articles
    if query:
        return search(articles, query, end)[start:]
    if not topic:
        articles = articles.news().filter(visibility=Visibility.PUBLIC)
    return list(articles.order_by(*NEWEST_FIRST).values_list("pk", flat=True)[start:end])


def _page_number(request: HttpRequest) -> int:
    text = request.GET.get("page", "")
    return min(max(int(text), 1), LAST_PAGE) if text.isdecimal() and len(text) < 10 else 1
