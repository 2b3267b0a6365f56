"""The page for strangers, with a paragraph of a sample to try. Nothing is logged."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from readassist.aids import serving
from readassist.dictionary.explain import explain
from readassist.library.models import Article, document_of
from readassist.limits import rates
from readassist.limits.visitors import address_of, browser_of
from readassist.reading import markup
from readassist.reading.highlights import candidates_in
from readassist.scoring.serving import shipped_scores

_LEVEL, _PARAGRAPH, _HIGHLIGHTS = "B2", 1, 3


def _sample() -> tuple[int, int | None] | None:
    """The ids of its version and its aids."""
    samples = Article.objects.visible_to(None).on_shelf().samples().filter(level=_LEVEL, flags=[])
    return samples.values_list("current_version", "current_version__aids").last()


def welcome(request: HttpRequest) -> HttpResponse:
    paragraph = ""
    if sample := _sample():
        document, logits = document_of(sample[0]), shipped_scores(sample[0])
        places = candidates_in(document).tokens.tolist()
        own = (place for place in places if document.tokens[place].paragraph == _PARAGRAPH)
        hardest = set(sorted(own, key=logits.__getitem__)[-_HIGHLIGHTS:])
        paragraph = markup.paragraphs(markup.plain_version(sample[0]), hardest, set())[_PARAGRAPH]
    return render(request, "shelf/welcome.html", {"paragraph": paragraph})


@login_not_required
@require_safe
def try_word(request: HttpRequest, token: int) -> HttpResponse:
    rates.TRIED_WORDS_IN_BROWSER.spend(browser_of(request).id)
    rates.TRIED_WORDS_AT_ADDRESS.spend(address_of(request))
    sample = _sample()
    if sample is None or token >= len((document := document_of(sample[0])).tokens):
        raise Http404
    span = range(token, token + 1)
    word = serving.in_context(explain(document, token, token + 1), serving.stored(sample[1]), span)
    return render(request, "reading/panel.html", {"word": word.for_children()})
