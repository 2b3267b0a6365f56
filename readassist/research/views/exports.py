from django.contrib import messages
from django.core.files.storage import default_storage
from django.db.models import F
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from predictors.errors import InputError
from readassist.accounts.access import require_researcher, signed_in
from readassist.forms import page_of
from readassist.limits import rates
from readassist.reading.log import consistent_view
from readassist.research import exports as jobs
from readassist.research import exports as stored
from readassist.research.forms import SelectionForm
from readassist.research.models import Export, Status, Way
from readassist.research.records import Release


@require_http_methods(["GET", "HEAD", "POST"])
def exports(request: HttpRequest) -> HttpResponse:
    require_researcher(request)
    user, form = (
        signed_in(request),
        SelectionForm(request.POST if request.method == "POST" else None),
    )
    if form.is_valid():
        try:
            _ask(request, form)
            return redirect("exports")
        except InputError as error:
            form.add_error(None, str(error))
    stored.tidy()
    unfinished = user.exports.unfinished().first()
    context = {
        "form": form,
        "bundles": user.exports.filter(way=Way.PAGE).order_by("-pk")[:10],
        "is_busy": unfinished is not None,
        "progress": unfinished and jobs.WriteBundle.progress_of(unfinished.pk),
    }
    page = "research/bundles.html" if "HX-Request" in request.headers else "research/exports.html"
    return render(request, page, context)


@require_safe
def download(request: HttpRequest, export_id: int) -> HttpResponseBase:
    require_researcher(request)
    own = signed_in(request).exports.filter(way=Way.PAGE)
    stored.tidy()
    export = get_object_or_404(own, pk=export_id)
    if export.status != Status.READY or not default_storage.exists(export.file):
        messages.error(request, _("This bundle is not available. Please make a new one."))
        return redirect("exports")
    rates.DOWNLOADS.spend(request.user.pk)
    own.filter(pk=export.pk).update(downloads=F("downloads") + 1)
    file = default_storage.open(export.file)
    return FileResponse(file, as_attachment=True, filename=f"dlu-export-{export.pk}.zip")


@require_safe
def log(request: HttpRequest) -> HttpResponse:
    """List the user's exports. An administrator sees everyone's."""
    require_researcher(request)
    user = signed_in(request)
    rows = Export.objects.all() if user.is_administrator else user.exports.all()
    page = page_of(request, rows.select_related("by").order_by("-pk"))
    return render(request, "research/log.html", {"page": page})


@require_POST
def cancel(request: HttpRequest, export_id: int) -> HttpResponse:
    require_researcher(request)
    jobs.cancel(get_object_or_404(signed_in(request).exports, pk=export_id))
    return redirect("exports")


@require_POST
def confirm_replaced(request: HttpRequest) -> HttpResponse:
    """Take down the notice of the exports that it listed, and not of any withdrawn since."""
    require_researcher(request)
    listed = request.POST.get("exports", "").split()
    due = Export.objects.to_replace_by(signed_in(request)).values_list("pk", flat=True)
    Export.objects.filter(pk__in={pk for pk in due if str(pk) in listed}).update(is_replaced=True)
    return redirect("exports")


def _ask(request: HttpRequest, form: SelectionForm) -> None:
    user, selection = signed_in(request), form.selection()
    if user.exports.unfinished().exists():
        raise InputError(_("Please wait until your last bundle is written."))
    rates.BUNDLES.spend(user.pk)
    with consistent_view():
        Release(selection).refuse_if_few()
    query = request.POST.copy()
    for name in query.keys() - form.fields.keys():
        del query[name]
    export = user.exports.create(
        way=Way.PAGE, status=Status.WAITING, query=query.urlencode(), description=str(selection)
    )
    jobs.WriteBundle.submit(export.pk, user.pk)
