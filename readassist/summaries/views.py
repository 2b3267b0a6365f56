"""Writing a summary, and reading its feedback."""

from django import forms
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from readassist.accounts.access import signed_in
from readassist.forms import LimitedText, StoredForm, page_of
from readassist.limits import rates
from readassist.reading.models import Reading
from readassist.summaries.feedback import ReviewSummary, looked_up
from readassist.summaries.models import Summary

MOST_CHARACTERS, FEWEST_WORDS = 2000, 5


class SummaryForm(StoredForm):
    text = LimitedText(
        MOST_CHARACTERS,
        rows=7,
        label=_("Your summary"),
        help_text=_("Write 3 to 5 sentences in English. Use your own words."),
        error_messages={"required": _("Please write your summary first.")},
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if sum(any(map(str.isalpha, word)) for word in text.split()) < FEWEST_WORDS:
            raise forms.ValidationError(_("Please write at least one whole sentence in English."))
        return text


@require_safe
def summaries(request: HttpRequest) -> HttpResponse:
    own = Summary.objects.open_to(signed_in(request)).annotate(title=F("reading__version__title"))
    page = page_of(request, own.order_by("-written_at"))
    return render(request, "summaries/summaries.html", {"page": page})


@require_http_methods(["GET", "HEAD", "POST"])
def summarise(request: HttpRequest, reading_id: int) -> HttpResponse:
    readings = Reading.objects.open_to(signed_in(request)).exclude(finished_at=None)
    reading = get_object_or_404(readings.select_related("version"), pk=reading_id)
    summary = Summary.objects.filter(reading=reading).first()
    data = request.POST if request.method == "POST" else None
    form = SummaryForm(data, initial={"text": summary.text if summary else ""})
    if form.is_valid():
        rates.SUMMARIES.spend(reading.learner_id)
        fields = {"text": form.cleaned_data["text"], "feedback": None, "written_at": timezone.now()}
        summary, _ = Summary.objects.update_or_create(reading=reading, defaults=fields)
        ReviewSummary.submit(reading.pk, reading.learner_id)
        form = SummaryForm(initial={"text": summary.text})
    context = {
        "reading": reading,
        "form": form,
        "was_sent": data is not None,
        "summary": None if form.errors else summary,
        "words": looked_up(reading),
    }
    return render(request, "summaries/summary.html", context)


@require_safe
def feedback(request: HttpRequest, reading_id: int) -> HttpResponse:
    """Answer the page's polling until a summary has its feedback."""
    summary = get_object_or_404(Summary.objects.open_to(signed_in(request)), reading=reading_id)
    if summary.feedback is None:
        return HttpResponse(status=204)
    return render(request, "summaries/feedback.html", {"found": summary.feedback})
