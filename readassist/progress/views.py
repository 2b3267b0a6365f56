from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.formats import date_format
from django.views.decorators.http import require_safe

from readassist.accounts.access import signed_in
from readassist.accounts.models import Level
from readassist.progress import charts
from readassist.progress.periods import periods
from readassist.progress.series import articles_finished, series_of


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
