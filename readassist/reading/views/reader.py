"""The reader page, and the page after it."""

import uuid

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET

from readassist.accounts.access import signed_in
from readassist.dictionary.explain import explain
from readassist.library.models import Article, document_of
from readassist.reading import markup
from readassist.reading.log import outcomes
from readassist.reading.models import Reading
from readassist.reading.opening import open_article

MOST_WORDS_IN_SUMMARY = 60


@require_GET
def read(request: HttpRequest, article_id: int) -> HttpResponse:
    learner = signed_in(request)
    articles = Article.objects.visible_to(learner).on_shelf().for_cards()
    article = get_object_or_404(articles, pk=article_id)
    reading, looked_up = open_article(learner, article)
    paragraphs = markup.paragraphs(document_of(reading.version_id), set(reading.shown), looked_up)
    context = {
        "article": article,
        "reading": reading,
        "paragraphs": paragraphs,
        "finish_id": uuid.uuid4(),
    }
    return render(request, "reading/reader.html", context)


@require_GET
def summary(request: HttpRequest, reading_id: int) -> HttpResponse:
    readings = Reading.objects.open_to(signed_in(request)).exclude(finished_at=None)
    reading = get_object_or_404(readings.select_related("article"), pk=reading_id)
    document = document_of(reading.version_id)
    [outcome] = outcomes([reading])
    spans: dict[tuple[str, ...], tuple[int, int]] = {}
    for start, end in outcome.lookups:
        spans.setdefault(tuple(token.lemma for token in document.tokens[start:end]), (start, end))
    words = [explain(document, *span) for span in list(spans.values())[:MOST_WORDS_IN_SUMMARY]]
    context = {"article": reading.article, "words": words, "count": len(spans)}
    return render(request, "reading/summary.html", context)
