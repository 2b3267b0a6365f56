"""Taking data out: bundles, the log of exports, the read-only API and its tokens."""

import secrets
from bisect import bisect_right

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.files.storage import default_storage
from django.db.models import F
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import (
    require_GET,
    require_http_methods,
    require_POST,
    require_safe,
)

from predictors.errors import InputError
from readassist.accounts import codes
from readassist.accounts.access import require_researcher, signed_in
from readassist.forms import page_of
from readassist.limits import rates
from readassist.limits.rates import TooOftenError
from readassist.reading.log import consistent_view
from readassist.research.exports import WriteBundle, call_off, publish, tidy
from readassist.research.forms import SelectionForm, TokenForm, problems_of
from readassist.research.models import Export, Status, Token, Way
from readassist.research.records import Release

PAGE_SIZE, LARGEST_PAGE = 200, 1000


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
    tidy()
    unfinished = user.exports.unfinished().first()
    context = {
        "form": form,
        "bundles": user.exports.filter(way=Way.PAGE).order_by("-pk")[:10],
        "is_busy": unfinished is not None,
        "progress": unfinished and WriteBundle.progress_of(unfinished.pk),
    }
    page = "research/bundles.html" if "HX-Request" in request.headers else "research/exports.html"
    return render(request, page, context)


@require_safe
def download(request: HttpRequest, export_id: int) -> HttpResponseBase:
    require_researcher(request)
    own = signed_in(request).exports.filter(way=Way.PAGE)
    tidy()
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
    call_off(get_object_or_404(signed_in(request).exports, pk=export_id))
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
    WriteBundle.submit(export.pk, user.pk)


class PagingForm(forms.Form):
    limit = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_PAGE)
    # The article and the id of the last record, so that new readings shift no page.
    after = forms.RegexField(r"^\d{1,18}-[0-9a-f]{16}$", required=False)


@csrf_exempt
@login_not_required
@require_GET
def readings(request: HttpRequest) -> HttpResponse:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    token = (
        Token.objects.valid().filter(digest=codes.digest(secret)).select_related("owner").first()
    )
    if token is None or scheme.lower() != "bearer":
        response = _error("Send a researcher's token as `Authorization: Bearer TOKEN`.", 401)
        response["WWW-Authenticate"] = "Bearer"
        return response
    try:
        rates.API.spend(token.owner_id)
    except TooOftenError as error:
        response = _error(str(error), 429)
        response["Retry-After"] = error.seconds
        return response
    filters, paging = SelectionForm(request.GET), PagingForm(request.GET)
    if unknown := sorted(set(request.GET) - {*filters.fields, *paging.fields}):
        known = ", ".join([*filters.fields, *paging.fields])
        return _error(f"Unknown parameter {unknown[0]!r}. There are: {known}.", 400)
    if not (filters.is_valid() and paging.is_valid()):
        return _error(problems_of(filters) or problems_of(paging), 400)
    try:
        return _page(request, token, filters, **paging.cleaned_data)
    except InputError as error:
        return _error(str(error), 422)


@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    require_researcher(request)
    user, form = signed_in(request), TokenForm(request.POST or None)
    if form.is_valid():
        request.session["token"] = secret = secrets.token_hex(24)
        user.tokens.create(name=form.cleaned_data["name"], digest=codes.digest(secret))
        return redirect("tokens")
    context = {
        "form": form,
        "secret": request.session.pop("token", None),
        "tokens": user.tokens.order_by("-pk"),
        "api": request.build_absolute_uri(reverse("api-readings")),
    }
    return render(request, "research/tokens.html", context)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    require_researcher(request)
    get_object_or_404(signed_in(request).tokens, pk=token_id).delete()
    return redirect("tokens")


def _page(
    request: HttpRequest, token: Token, filters: SelectionForm, limit: int | None, after: str
) -> HttpResponse:
    article, _, user_id = (after or "0-").partition("-")
    with consistent_view():
        release = Release(filters.selection())
        release.refuse_if_few()
        start = bisect_right(release.entries, (int(article), user_id), key=lambda entry: entry[:2])
        entries = release.entries[start : start + (limit or PAGE_SIZE)]
        results = [record.to_json() for record in release.records(entries)]
    description = str(release.selection)
    logged = Export(by=token.owner, way=Way.API, description=description, readings=len(entries))
    publish(logged, {entry.learner for entry in entries}, Status.DELIVERED)
    following = None
    if start + len(entries) < len(release.entries):
        query = request.GET.copy()
        query["after"] = f"{entries[-1].article}-{entries[-1].user_id}"
        following = request.build_absolute_uri(f"?{query.urlencode()}")
    return JsonResponse({"count": len(release.entries), "next": following, "results": results})


def _error(message: str, status: int) -> JsonResponse:
    return JsonResponse({"error": message}, status=status)
