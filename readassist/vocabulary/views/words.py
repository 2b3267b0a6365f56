"""Pages about all of a learner's words: the list, those of one reading, and their progress."""

from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from readassist import charts
from readassist.accounts.access import signed_in
from readassist.accounts.models import Level
from readassist.forms import filtered, search_text
from readassist.reading.models import Reading
from readassist.vocabulary.progress import articles_finished, periods, series_of
from readassist.vocabulary.reviewing import queue_of


@require_safe
def word_list(request: HttpRequest) -> HttpResponse:
    learner = signed_in(request)
    items = learner.items.matching(search_text(request)).order_by("-met_at", "pk")
    groups = {
        "": (_("All"), items),
        "learning": (_("Learning"), items.learning()),
        "learned": (_("Learned"), items.learned()),
        "known": (_("I know"), items.known()),
    }
    context = filtered(request, groups) | {
        "has_words": learner.items.exists(),
        "to_review": queue_of(learner, timezone.now()).size(),
    }
    return render(request, "vocabulary/words.html", context)


@require_safe
def finished(request: HttpRequest, reading_id: int) -> HttpResponse:
    learner = signed_in(request)
    readings = Reading.objects.open_to(learner).exclude(finished_at=None).select_related("version")
    reading = get_object_or_404(readings, pk=reading_id)
    met = learner.items.filter(meetings__reading=reading).alias(first=Min("meetings"))
    context = {
        "reading": reading,
        "items": met.order_by("first"),
        "to_review": queue_of(learner, timezone.now()).size(),
    }
    return render(request, "vocabulary/finished.html", context)


@require_safe
def progress(request: HttpRequest) -> HttpResponse:
    learner = signed_in(request)
    time = periods(learner.joined_at.date(), timezone.now().date())
    labels = [date_format(start, "M Y" if time.unit == "month" else "j M") for start in time.starts]
    series = series_of(learner, time)
    context = {
        "unit": time.unit,
        "articles": articles_finished(learner),
        "words_read": series.all_words_read,
        "words_learned": series.words_learned[-1],
        "read": charts.amounts(labels, series.words_read),
        "rate": charts.amounts(labels, series.lookups_a_hundred, decimals=1),
        "learned": charts.amounts(labels, series.words_learned),
        "level": charts.bands(labels, series.level, Level.values),
    }
    return render(request, "progress/progress.html", context)
