"""Lists of a learner's words: all of them, and those of a finished reading."""

from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from readassist.accounts.access import signed_in
from readassist.filtering import filtered
from readassist.forms import search_text
from readassist.reading.models import Reading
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
