"""The reader page, and the page after it."""

import uuid

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET

from readassist.accounts.access import signed_in
from readassist.aids.serving import with_rough_level
from readassist.library.models import Article, document_of
from readassist.reading import markup
from readassist.reading.log import outcomes
from readassist.reading.models import Reading
from readassist.reading.opening import open_article
from readassist.reading.panel import word_at
from readassist.runtime.compiled import Compiled

MOST_WORDS_IN_SUMMARY = 60


@Compiled
def _readable_article(user_id: int, article_id: int) -> QuerySet[Article]:
    shelf = Article.objects.visible_to(user_id).on_shelf()
    return with_rough_level(shelf.for_cards()).filter(pk=article_id)


@require_GET
def read(request: HttpRequest, article_id: int) -> HttpResponse:
    learner = signed_in(request)
    article = _readable_article.first(learner.pk, article_id)
    if article is None:
        raise Http404
    reading, so_far = open_article(learner, article)
    plain = markup.plain_version(reading.version_id)
    paragraphs = markup.paragraphs(plain, set(reading.shown), so_far.looked_up)
    context = {
        "article": article,
        "reading": reading,
        "paragraphs": paragraphs,
        "resume": so_far.paragraph,
        "finish_id": uuid.uuid4(),
    }
    return render(request, "reading/reader.html", context)


@require_GET
def summary(request: HttpRequest, reading_id: int) -> HttpResponse:
    readings = Reading.objects.open_to(signed_in(request)).with_aids().exclude(finished_at=None)
    reading = get_object_or_404(readings.select_related("article"), pk=reading_id)
    document = document_of(reading.version_id)
    [outcome] = outcomes([reading])
    spans: dict[tuple[str, ...], tuple[int, int]] = {}
    for start, end in outcome.lookups:
        spans.setdefault(tuple(token.lemma for token in document.tokens[start:end]), (start, end))
    words = [
        word_at(reading, range(*span)) for span in list(spans.values())[:MOST_WORDS_IN_SUMMARY]
    ]
    context = {"article": reading.article, "words": words, "count": len(spans)}
    return render(request, "reading/summary.html", context)
