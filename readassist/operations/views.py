import sys

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from django.views import defaults
from django.views.decorators.http import require_safe

from readassist.accounts.access import require_administrator
from readassist.operations.findings import findings
from readassist.operations.metrics import exposition


@require_safe
def status(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    found = list(findings())
    context = {"findings": found, "troubles": sum(each.state != "fine" for each in found)}
    return render(request, "operations/status.html", context)


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(exposition(), "text/plain; version=0.0.4; charset=utf-8")


def server_error(request: HttpRequest) -> HttpResponse:
    """Show the error page. A database that is down or full is worth trying again."""
    response = defaults.server_error(request)
    if isinstance(sys.exception(), OperationalError):
        response.status_code, response["Retry-After"] = 503, "3"
    return response
