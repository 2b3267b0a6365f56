"""The first page: a welcome for strangers, the library for learners."""

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from readassist.accounts.access import signed_in
from readassist.aids.serving import with_rough_level
from readassist.library.models import Article
from readassist.reading.models import Reading

PAGE_SIZE = 18


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "reading/welcome.html")
    learner = signed_in(request)
    articles = with_rough_level(Article.objects.visible_to(learner).on_shelf().for_cards())
    news = Paginator(articles.news(), PAGE_SIZE).get_page(request.GET.get("page"))
    samples = list(articles.samples()) if news.number == 1 else []
    finished = Reading.objects.filter(learner=learner).progress(a.pk for a in [*news, *samples])
    context = {
        "page": news,
        "news": [(article, finished.get(article.pk)) for article in news],
        "samples": [(article, finished.get(article.pk)) for article in samples],
    }
    return render(request, "reading/library.html", context)
