"""Taking words out, and bringing them in."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe

from readassist.accounts.access import signed_in
from readassist.downloads import download
from readassist.limits import rates
from readassist.limits.sizes import takes_a_file
from readassist.vocabulary import anki, transfer, word_lists
from readassist.vocabulary.forms import ImportForm


@require_safe
def export_csv(request: HttpRequest) -> HttpResponse:
    learner = signed_in(request)
    rates.DOWNLOADS.spend(learner.pk)
    words = transfer.with_sentences(learner, learner.items.all())
    data = word_lists.write_csv(transfer.as_row(item, gap) for item, gap in words)
    return download(data, "readassist-words.csv")


@require_safe
def export_anki(request: HttpRequest) -> HttpResponse:
    learner = signed_in(request)
    rates.DOWNLOADS.spend(learner.pk)
    data = anki.package(transfer.with_sentences(learner, learner.items.reviewable()))
    return download(data, "readassist-words.apkg")


@takes_a_file(word_lists.MOST_BYTES)
@require_http_methods(["GET", "HEAD", "POST"])
def import_list(request: HttpRequest) -> HttpResponse:
    learner = signed_in(request)
    if request.method == "POST":
        rates.LISTS.spend(learner.pk)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        rows, context["unused_columns"] = form.cleaned_data["file"]
        context["result"] = transfer.import_rows(learner, rows)
    context["has_words"] = learner.items.exists()
    return render(request, "vocabulary/files.html", context)
