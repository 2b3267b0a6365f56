"""Taking words out, and bringing them in."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from readassist.accounts.access import signed_in
from readassist.downloads import download
from readassist.limits import rates
from readassist.limits.middleware import takes_a_file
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
    if not form.is_valid():
        return _page(request, form=form)
    rows, unused = form.cleaned_data["file"]
    upload = learner.word_imports.create(rows=rows, unused_columns=unused[:20])
    transfer.ImportWords.submit(upload.pk, learner.pk)
    return redirect("word-import", upload.pk)


@require_safe
def show_import(request: HttpRequest, import_id: int) -> HttpResponse:
    """Show how far a list has come, and then what was added. The page polls its own address."""
    upload = get_object_or_404(signed_in(request).word_imports.defer("rows"), pk=import_id)
    progress = transfer.ImportWords.progress_of(upload.pk)
    if upload.result is not None and "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    return _page(request, form=ImportForm(), upload=upload, result=upload.result, progress=progress)


def _page(request: HttpRequest, **context: object) -> HttpResponse:
    context["has_words"] = signed_in(request).items.exists()
    return render(request, "vocabulary/files.html", context)
