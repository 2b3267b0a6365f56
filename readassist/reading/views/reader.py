"""The reader page."""

import uuid

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from readassist.accounts.access import signed_in
from readassist.accounts.models import User
from readassist.aids.serving import with_rough_level
from readassist.library.models import Article
from readassist.reading import markup, seams
from readassist.reading.models import Reading
from readassist.reading.opening import SoFar, open_article
from readassist.runtime.compiled import Compiled


@Compiled
def _readable_article(user_id: int, article_id: int) -> QuerySet[Article]:
    shelf = Article.objects.visible_to(user_id).on_shelf()
    detours = {name: argument(user_id) for name, argument in seams.detours.items()}
    policies = {name: policy.key(user_id) for name, policy in seams.policies.items()}
    return with_rough_level(shelf.for_cards()).filter(pk=article_id).annotate(**detours, **policies)


@require_GET
def read(request: HttpRequest, article_id: int) -> HttpResponse:
    learner = signed_in(request)
    article = _readable_article.first(learner.pk, article_id)
    if article is None:
        raise Http404
    for name in seams.detours:
        if (argument := getattr(article, name)) is not None:
            return redirect(name, argument)
    terms = _terms(learner, article)
    context = reader_context(article, *open_article(learner, article, terms))
    context["has_no_highlights"] = is_plain = terms is not None and terms.has_highlights is False
    context["highlights_on"] = learner.highlights_on and not is_plain
    return render(request, "reading/reader.html", context)


def reader_context(article: Article, reading: Reading, so_far: SoFar) -> dict[str, object]:
    plain = markup.plain_version(reading.version_id)
    paragraphs = markup.paragraphs(plain, set(reading.shown) - so_far.known, so_far.looked_up)
    return {
        "article": article,
        "reading": reading,
        "paragraphs": paragraphs,
        "resume": so_far.paragraph,
        "finish_id": uuid.uuid4(),
    }


def _terms(learner: User, article: Article) -> seams.Terms | None:
    for name, policy in seams.policies.items():
        if (key := getattr(article, name)) is not None:
            return policy.terms(learner, article, key)
    return None
